"""Cached work that takes hours, and so is stored piece by piece. A run that is killed loses only one piece."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame

from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.manifests import Manifest

# Long work is stored in waves of a few minutes for each core, but no more than this many.
MAX_WAVES = 20


@dataclass(frozen=True)
class Additions:
    """A table in the cache whose folders, for the same settings, add up."""

    cache: Cache
    table: Table
    settings: Any

    @property
    def _key(self) -> str:
        return self.cache.key(self.table.name, self.settings)

    def folders(self) -> dict[str, Manifest]:
        """The folders and their manifests, oldest first."""
        return dict(self.cache.folders.finished(self.table.name, self._key))

    def rows(self) -> DataFrame:
        return self.cache.read(self.table, list(self.folders()))

    def add(self, rows: DataFrame, **manifest: Any) -> str:
        return self.cache.write(self.table, self._key, lambda: rows, **manifest)

    def add_files(self, rows: DataFrame) -> None:
        """Write each row's `text` as a gzipped file that is named after its `file`."""

        def fill(folder: str) -> dict[str, Any]:
            self.table.conform(rows).write.partitionBy("file").text(folder, compression="gzip")
            return {}

        with self.cache.announce(self.table.name):
            self.cache.folders.add(self.table.name, self._key, fill)

    def files(self, wanted: list[str]) -> dict[str, str]:
        """The URIs of those wanted files that there are. Where runs overlapped, all take the oldest."""
        found: dict[str, str] = {}
        missing = set(wanted)
        for folder, manifest in self.folders().items():
            paths = {path.partition("/")[0].removeprefix("file="): path for path in manifest["contents"]}
            if held := missing & paths.keys():
                found |= {name: f"{folder}/{paths[name]}" for name in held}
                missing -= held
                self.cache.used.add(folder)
        return found


def waves(cache: Cache, count: int) -> Iterator[int]:
    """The numbers of a step's waves. Each is announced with its place among them, as in `parses 2/7`."""
    announce = cache.announce
    for number in range(count):
        place = f" {number + 1}/{count}" if count > 1 else ""
        cache.announce = lambda stage, place=place: announce(stage + place)  # type: ignore[misc]
        try:
            yield number
        finally:
            cache.announce = announce


def by_batches(cache: Cache, name: str, compute: Callable[[DataFrame], list[Any]], rows: Stored) -> list[Any]:
    """The items that `compute` finds in each batch of the rows, so that only a new batch is read."""
    return [item for batch in rows.batches for item in cache.remember(name, compute, batch)]


@contextmanager
def scratch_folder(cache: Cache) -> Iterator[str]:
    """A folder that executors can read. If the run is killed, `prune` removes it."""
    folder = cache.folders.new("unpacked", "scratch")
    try:
        yield folder
    finally:
        cache.files.delete(folder)
