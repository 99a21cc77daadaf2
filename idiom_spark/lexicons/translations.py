"""Translations of a list's entries: from a table or from the Ding dictionary."""

from collections.abc import Iterator
from pathlib import Path

from idiom_spark.errors import InputError
from idiom_spark.lexicons.ding import SIDES, read_ding
from idiom_spark.store.sheet_reader import column_name, is_workbook, read_lines, read_table

MAX_ROWS, MAX_MEGABYTES = 2_000_000, 200

Pair = tuple[str, str]  # an entry and a translation, which may be empty


def read_translations(path: Path, source: str, target: str, encoding: str = "utf-8") -> list[Pair]:
    """The pairs of a table or of the Ding dictionary, from the language `source` into `target`."""
    lines = [] if is_workbook(path) else read_lines(path, encoding, MAX_MEGABYTES)
    if SIDES in next((line for line in lines if line.strip() and not line.startswith("#")), ""):
        return list(_ding_pairs(lines, path, source, target))
    groups = [("source", column_name(source)), ("translation", "target", column_name(target))]
    rows = read_table(path, groups, encoding=encoding, max_rows=MAX_ROWS)
    names = [next(name for name in group if name in rows[0].cells) for group in groups] if rows else []
    return [(row.cells[names[0]].replace("_", " "), row.cells[names[1]]) for row in rows]


def _ding_pairs(lines: list[str], path: Path, source: str, target: str) -> Iterator[Pair]:
    """Each German noun, which Ding has on the left with its gender, paired with each of its translations."""
    if "de" not in (source, target):
        raise InputError(f"{path} is in Ding's format, which has German on one side, not `{source}` and `{target}`.")
    for subentry in read_ding(lines, str(path)):
        german = [term.bare for term in subentry.left if term.is_noun] if "{" in subentry.left_text else []
        others = [term.bare for term in subentry.right] if german else []
        # A slash or an ellipsis makes a term a pattern, which no text has as it stands.
        german, others = ([text for text in side if "/" not in text and "…" not in text] for side in (german, others))
        yield from ((one, other) if source == "de" else (other, one) for one in german for other in others)
