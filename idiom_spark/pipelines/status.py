"""Whether the latest release is still what `rank` would publish, and if not, why."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus
from idiom_spark.pipelines.ingest import find_parts
from idiom_spark.pipelines.job import inputs_of, release_key
from idiom_spark.pipelines.rank import JOB
from idiom_spark.store.files import Files, is_link
from idiom_spark.store.keys import code_digest
from idiom_spark.store.leases import leases
from idiom_spark.store.releases import Releases

# What a changed setting makes stale, by the start of its name. The first match counts.
STALE_STEPS = {
    "ranking": "the ranking",
    "candidates.patterns": "the reading of the parses, and all that follows",
    "candidates.split_compounds": "the reading of the parses, and all that follows",
    "candidates.wordings": "the reading of the parses, and all that follows",
    "candidates.entries": "the reading of the parses, and all that follows",
    "candidates": "the candidates, their links and their measures",
    "translation.default_translations": "the translation measures",
    "translation": "the reading of the alignments, and all that follows",
    "alignments": "the reading of the alignments, and all that follows",
    "dictionary": "translations, examples and the report",
    "vectors": "the vector signals and the ranking",
    "": "the reading of the corpus, and all that follows",
}


@dataclass(frozen=True)
class Status:
    release: str | None
    is_stale: bool
    reasons: list[str]
    running: int


def status(files: Files, config: Config, folder: Path, out: str) -> Status:
    releases, running = Releases(files, out, JOB), sum(leases(files, out).values())
    latest, link = max(releases.all(), default=None), f"{releases.folder}/latest"
    # In a copy of the folder, `latest` may be a copy of the release too.
    for release in filter(None, (latest, link if is_link(link) or files.exists(link) else None)):
        if problem := releases.damage(release):
            return Status(latest, True, [f"the release is damaged: {problem}"], running)
    if latest is None:
        return Status(None, True, ["there is no release yet"], running)
    manifest = releases.manifest(latest)
    parts = find_parts(Corpus(files, folder, manifest["inputs"]), config)
    if manifest["key"] == release_key(config, parts.all):
        return Status(latest, False, [], running)
    reasons = [
        *_input_changes(manifest["inputs"], inputs_of(parts.all)),
        *_setting_changes(manifest["settings"], config.model_dump(mode="json", by_alias=True)),
    ]
    if manifest["versions"]["code"] != code_digest():
        reasons.append("idiom-spark or its dictionary changed; stale: the stages that the upgrade changed")
    return Status(latest, True, reasons, running)


def _input_changes(before: list[dict[str, Any]], now: list[dict[str, Any]]) -> Iterator[str]:
    old, new = ({each["file"]: each["digest"] for each in inputs} for inputs in (before, now))
    for file in sorted(old.keys() | new.keys()):
        if file not in new:
            yield f"{file} was removed; stale: the counts and measures"
        elif old.get(file) != new[file]:
            yield f"{file} {'changed' if file in old else 'was added'}; stale: its part, and the counts and measures"


def _setting_changes(before: Any, now: Any, name: str = "") -> Iterator[str]:
    if isinstance(before, dict) and isinstance(now, dict):
        for key in sorted(before.keys() | now.keys()):
            yield from _setting_changes(before.get(key), now.get(key), f"{name}.{key}".lstrip("."))
    elif before != now:
        steps = next(steps for start, steps in STALE_STEPS.items() if name.startswith(start))
        values = "" if isinstance(now, list) else f" from {before} to {now}"
        yield f"{name} changed{values}; stale: {steps}"
