"""What all jobs do around their stages: hold a lease, skip work that is published, and publish a release."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pyspark.sql import SparkSession

from idiom_spark import __version__
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.store.cache import Announce, Cache, Stored, code_digest, key_of, unique_name
from idiom_spark.store.files import local_path
from idiom_spark.store.leases import lease
from idiom_spark.store.published import Release
from idiom_spark.store.releases import Releases

RELEASE_FORMAT = 1


@dataclass(frozen=True)
class Outcome:
    release: str
    manifest: dict[str, Any]
    is_new: bool


def release_key(settings: BaseModel, parts: Sequence[Part], *more: Any) -> str:
    return key_of(code_digest(), settings, [part.id for part in parts], more)


def inputs_of(parts: Sequence[Part]) -> list[dict[str, Any]]:
    return [
        {"file": each.name, "bytes": each.file.size, "modified": each.file.modified, "digest": each.digest}
        for part in parts
        for each in part.inputs.values()
    ]


class Run:
    """One run of a job."""

    def __init__(self, cache: Cache, job: str) -> None:
        self.cache, self.job, self.name = cache, job, unique_name()
        self.releases = Releases(cache.files, cache.out, job)
        self.latest = self.releases.latest()
        self.previous = self.releases.manifest(self.latest) if self.latest else {"key": None, "inputs": []}

    def corpus(self, folder: Path) -> Corpus:
        """The input files under `folder`. Those that the latest release lists unchanged are not hashed again."""
        return Corpus(self.cache.files, folder, self.previous["inputs"])

    def unchanged(self, key: str) -> Outcome | None:
        """The latest release, if it has this `release_key`."""
        if not self.latest or self.previous["key"] != key:
            return None
        self.releases.point_to_latest()
        return Outcome(self.latest, self.previous, is_new=False)

    def publish(
        self,
        key: str,
        settings: BaseModel,
        parts: Sequence[Part],
        tables: Sequence[Stored],
        counts: dict[str, Any],
        write_files: Callable[[Release], None] | None = None,
        **details: Any,
    ) -> Outcome:
        """`write_files` may add files to the unfinished release, in a local folder. `details` join the manifest."""
        manifest = {
            "job": self.job,
            "format": RELEASE_FORMAT,
            "key": key,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "previous": self.latest and self.latest.rpartition("/")[2],
            "versions": {
                "idiom-spark": __version__,
                "code": code_digest(),
                "spark": self.cache.spark.version,
                "simplemma": version("simplemma"),
            },
            "inputs": inputs_of(parts),
            "settings": settings.model_dump(mode="json", by_alias=True),
            **details,
            "tables": {stored.table.name: stored.table.version for stored in tables},
            "counts": counts,
            "cache": sorted(used.removeprefix(f"{self.cache.out}/") for used in self.cache.used),
        }
        add_files = partial(self._add_files, write_files, manifest) if write_files else lambda _: None
        with self.cache.announce("release"):
            return Outcome(self.releases.publish(self.name, tables, manifest, add_files), manifest, is_new=True)

    def _add_files(self, write_files: Callable[[Release], None], manifest: dict[str, Any], release: str) -> None:
        with self.cache.files.on_disk(release) as folder:
            tables = set(folder.iterdir())
            write_files(Release(folder, manifest))
            if not local_path(release):
                for added in set(folder.iterdir()) - tables:
                    self.cache.files.copy(f"file:{added}", f"{release}/{added.name}")


@contextmanager
def running(spark: SparkSession, job: str, out: str, announce: Announce = nullcontext) -> Iterator[Run]:
    cache = Cache(spark, out, announce)
    with lease(cache.files, out):
        yield Run(cache, job)
