"""Reading a published release, without Spark."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from idiom_spark.errors import InputError
from idiom_spark.store.manifests import MANIFEST, RUN_NAME, Manifest, damage, parse_manifest

PARQUET_END = b"PAR1"


def damaged(release: str | Path, problem: str) -> InputError:
    return InputError(f"the release {release} is damaged: {problem}. Run its job again to publish a sound one.")


def local_damage(folder: Path, only_tables: bool = False) -> str | None:
    """What is wrong with the release in a local folder, or None if nothing is."""

    def sizes_in(name: str) -> dict[str, int]:
        return {path.name: path.stat().st_size for path in (folder / name).glob("*") if path.exists()}

    if not (folder / MANIFEST).is_file():
        return f"{MANIFEST} is missing"
    manifest = parse_manifest((folder / MANIFEST).read_bytes())
    if problem := damage(manifest, sizes_in, only_tables):
        return problem
    # This finds a part that is cut short in format 1 too, which lists no sizes.
    for part in (part for table in (manifest or {}).get("tables", ()) for part in (folder / table).glob("*.parquet")):
        with part.open("rb") as file:
            file.seek(max(part.stat().st_size - len(PARQUET_END), 0))
            if file.read() != PARQUET_END:
                return f"{part.relative_to(folder)} is cut short"
    return None


@dataclass(frozen=True)
class Release:
    """The tables of one run, in a local folder. `draft_manifest` serves while the manifest's file is unwritten."""

    folder: Path
    draft_manifest: Manifest | None = field(default=None, compare=False, repr=False)

    @cached_property
    def manifest(self) -> Manifest:
        """The run's inputs, settings, versions and counts."""
        if manifest := self.draft_manifest or parse_manifest((self.folder / MANIFEST).read_bytes()):
            return manifest
        raise damaged(self.folder, f"{MANIFEST} cannot be read")

    @property
    def language(self) -> str:
        return self.manifest["settings"]["language"]

    def table(self, name: str, columns: list[str] | None = None, filters: list[Any] | None = None) -> pd.DataFrame:
        """One table. `columns` and `filters` are those of `pandas.read_parquet`."""
        if not (self.folder / name).is_dir():
            raise InputError(f"{self.folder} has no table `{name}`.")
        try:
            return pd.read_parquet(self.folder / name, columns=columns, filters=filters)
        except (OSError, pa.ArrowInvalid) as error:
            if getattr(error, "errno", None) or "FieldRef" in str(error):  # the machine's fault, or the caller's
                raise
            raise damaged(self.folder, f"the table `{name}` cannot be read") from error


def open_release(out: str | Path, job: str | None = None) -> Release:
    """The latest release under `out`, or `out` itself if it is a release's folder. A damaged one is an InputError.

    Without a `job` it is that of `rank`, or else of the only job that has published a ranking.
    """
    folder = _release_folder(Path(out), job).resolve()
    if problem := local_damage(folder, only_tables=True):
        raise damaged(folder, problem)
    return Release(folder)


def _release_folder(out: Path, job: str | None) -> Path:
    for latest in (out / (job or "rank") / "latest", out / "latest"):
        if latest.is_symlink() or (latest / MANIFEST).is_file():
            return latest
    if (out / MANIFEST).is_file() or re.fullmatch(RUN_NAME, out.resolve().name):
        return out
    others = [] if job else sorted(rankings.parent for rankings in out.glob("*/latest/rankings"))
    if len(others) == 1:
        return others[0]
    if others:
        raise InputError(f"{out} holds several rankings. Name one: {', '.join(str(each.parent) for each in others)}.")
    job = job or "rank"
    raise InputError(f"{out} holds no result of `{job}`. Run `idiom-spark {job} CONFIG --out {out}` first.")
