"""The reviewed dictionary in the formats of publishers', translators' and learners' tools."""

from collections.abc import Callable
from pathlib import Path

from idiom_spark.workbench.formats.anki import as_anki
from idiom_spark.workbench.formats.articles import Dictionary
from idiom_spark.workbench.formats.lift import as_lift
from idiom_spark.workbench.formats.tbx import as_tbx
from idiom_spark.workbench.formats.tei import as_tei

FORMATS: dict[str, Callable[[Dictionary], bytes]] = {
    ".tbx": as_tbx,
    ".lift": as_lift,
    ".tei.xml": as_tei,
    ".anki.txt": as_anki,
}


def format_of(path: Path) -> Callable[[Dictionary], bytes] | None:
    return next((write for ending, write in FORMATS.items() if path.name.lower().endswith(ending)), None)
