"""Storage for `prepare`, whose results take hours: they are added in batches, and outlast changes to other jobs."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import IO, Any, cast

import xxhash
from pyspark.sql import DataFrame

from idiom_spark.corpus.parts import Input
from idiom_spark.errors import InputError
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, key_of
from idiom_spark.store.files import Files, escape

# Long work is stored in waves of a few minutes for each core, but no more than this many.
MAX_WAVES = 20


@cache
def _code_digest() -> str:
    entries = sorted(files("idiom_spark.prepare").iterdir(), key=lambda entry: entry.name)
    return key_of(
        [xxhash.xxh3_128_hexdigest(each.read_bytes()) for each in entries if each.name.endswith((".py", ".toml"))]
    )


class Store(Cache):
    """Batches under one key add up. A run that is killed loses only the batch under way."""

    @staticmethod
    def _key(table: Table, *ingredients: Any) -> str:
        return key_of(_code_digest(), table.name, table.version, ingredients)

    def batches(self, table: Table, settings: Any) -> dict[str, dict[str, Any]]:
        """The folders and their manifests, oldest first."""
        return dict(self._finished(table, self._key(table, settings)))

    def add(self, table: Table, settings: Any, rows: DataFrame, **manifest: Any) -> str:
        return self._write(table, self._key(table, settings), lambda: rows, manifest)

    def rows(self, table: Table, folders: list[str]) -> DataFrame:
        return self._read(table, folders)

    def add_files(self, table: Table, settings: Any, rows: DataFrame) -> None:
        """Write each row's `text` as a gzipped file."""
        folder = self._attempt(table, self._key(table, settings))
        with self.announce(table.name):
            table.conform(rows).write.partitionBy("file").text(folder, compression="gzip")
            written = [file.uri.removeprefix(f"{folder}/") for file in self.files.glob(f"{escape(folder)}/*/*.gz")]
            self._finish(table, folder, {"files": {path.split("/")[0].removeprefix("file="): path for path in written}})

    def stored_files(self, table: Table, settings: Any, wanted: list[str]) -> dict[str, str]:
        """The URIs of those that there are. Where runs overlapped, all take the oldest."""
        found: dict[str, str] = {}
        missing = set(wanted)
        for folder, manifest in self.batches(table, settings).items():
            if held := missing & manifest["files"].keys():
                found |= {name: f"{folder}/{manifest['files'][name]}" for name in held}
                missing -= held
                self.used.add(folder)
        return found

    @contextmanager
    def scratch(self) -> Iterator[str]:
        """A folder that executors can read. If the run is killed, `prune` removes it."""
        folder = self._attempt(Table("unpacked", 1), "scratch")
        try:
            yield folder
        finally:
            self.files.delete(folder)


@contextmanager
def decompressed(files: Files, source: Input) -> Iterator[IO[bytes]]:
    """A file's bytes on the driver, decompressed as they are read."""
    opener: Any = {"gz": gzip.open, "bz2": bz2.open}.get(source.name.rpartition(".")[2], lambda stream: stream)
    with files.stream(source.file.uri) as stream:
        try:
            yield cast(IO[bytes], opener(stream))
        except (OSError, EOFError, zlib.error) as error:
            if getattr(error, "errno", None):  # the machine's fault, and not the file's
                raise
            raise InputError(f"{source.name}: the compressed file is damaged ({error}).") from None
