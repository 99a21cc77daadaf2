"""Reading a published release, without Spark."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from idiom_spark.errors import InputError

MANIFEST = "_manifest.json"


@dataclass(frozen=True)
class Release:
    """The tables of one run, in a local folder. `draft_manifest` serves while the manifest's file is unwritten."""

    folder: Path
    draft_manifest: dict[str, Any] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The run's inputs, settings, versions and counts."""
        if self.draft_manifest is not None:
            return self.draft_manifest
        return json.loads((self.folder / MANIFEST).read_text(encoding="utf-8"))

    @property
    def language(self) -> str:
        return self.manifest["settings"]["language"]

    def table(self, name: str, columns: list[str] | None = None, filters: list[Any] | None = None) -> pd.DataFrame:
        """One table. `columns` and `filters` are those of `pandas.read_parquet`."""
        if not (self.folder / name).is_dir():
            raise InputError(f"{self.folder} has no table `{name}`.")
        return pd.read_parquet(self.folder / name, columns=columns, filters=filters)


def open_release(out: str | Path, job: str | None = None) -> Release:
    """The latest release under `out`, or `out` itself if it is a release's folder.

    Without a `job` it is that of `rank`, or else of the only job that has published a ranking.
    """
    for folder in (Path(out) / (job or "rank") / "latest", Path(out) / "latest", Path(out)):
        if (folder / MANIFEST).is_file():
            return Release(folder.resolve())
    others = [] if job else sorted(rankings.parent for rankings in Path(out).glob("*/latest/rankings"))
    if len(others) == 1:
        return Release(others[0].resolve())
    if others:
        raise InputError(f"{out} holds several rankings. Name one: {', '.join(str(each.parent) for each in others)}.")
    job = job or "rank"
    raise InputError(f"{out} holds no result of `{job}`. Run `idiom-spark {job} CONFIG --out {out}` first.")
