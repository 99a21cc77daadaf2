"""Tables kept between runs, under a key that hashes everything they were computed from."""

import json
import uuid
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, cached_property, reduce
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

import xxhash
from pydantic_core import to_jsonable_python
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.execution.cells import Batches
from idiom_spark.schemas import BINARY
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import Files, escape
from idiom_spark.store.published import MANIFEST

First = TypeVar("First")
Second = TypeVar("Second")
Announce = Callable[[str], AbstractContextManager[object]]


def key_of(*ingredients: Any) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(to_jsonable_python(ingredients), sort_keys=True).encode())


def id_of(*ingredients: Any) -> int:
    return int.from_bytes(bytes.fromhex(key_of(*ingredients))[:8], signed=True)


@cache
def code_digest() -> str:
    """Stands for this program and its dictionaries, so that no upgrade reuses what other code computed."""

    def contents(folder: Traversable) -> Iterator[str]:
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
            if entry.is_dir():
                yield from contents(entry)
            elif entry.name.endswith((".py", ".toml", ".js", ".css", ".html")):
                yield xxhash.xxh3_128_hexdigest(entry.read_bytes())

    return key_of(list(contents(files("idiom_spark"))), version("simplemma"))


def unique_name() -> str:
    """A folder name that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{uuid.uuid4().hex[:8]}"


@dataclass(frozen=True)
class Stored:
    """A table's rows, and the key that stands for them in the keys of later tables."""

    table: Table
    key: str
    source: DataFrame | Callable[[], DataFrame]  # most cached tables of a run are never opened
    folders: tuple[str, ...] = ()
    batches: tuple["Stored", ...] = ()  # of a table that was built by parts: the rows that each run added
    parts: Collection[int] = ()  # of such a batch

    @cached_property
    def frame(self) -> DataFrame:
        return self.source if isinstance(self.source, DataFrame) else self.source()

    def rows(self, *columns: str) -> "Stored":
        """As ordinary rows, for a stage that is written in Spark's SQL."""
        return replace(self, source=lambda: self.table.rows(self.frame, *columns))


def together(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """Build two independent things at once, so that one uses the cores while the other is planned or finishing."""
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()


def _write_options(table: Table) -> dict[str, str]:
    """Cells are compressed already. For other values, dictionaries cost more time than they save."""
    options = {"compression": "zstd", "parquet.enable.dictionary": "false"}
    if any(kind == BINARY for kind, _ in table.stored.columns.values()):
        options |= {
            "compression": "none",
            "parquet.block.size": str(2**25),
            "parquet.page.size.row.check.min": "1",
            "parquet.page.write-checksum.enabled": "false",  # the file system has its own
        }
    return options


class Cache:
    def __init__(self, spark: SparkSession, out: str, announce: Announce = nullcontext) -> None:
        self.spark, self.files, self.announce = spark, Files(spark), announce
        self.out = self.files.qualify(out)
        self.used: set[str] = set()
        self.stored: dict[str, Stored] = {}  # the last of each name

    def build(self, table: Table, stage: Callable[..., DataFrame], *inputs: Stored, **settings: Any) -> Stored:
        """`stage` of the inputs' rows and the settings, computed unless an earlier run did."""
        key = self._key(table, [stored.key for stored in inputs], settings)
        folder = next((folder for folder, _ in self._finished(table, key)), None)
        if folder is None:
            folder = self._write(table, key, lambda: stage(*(stored.frame for stored in inputs), **settings), {})
        self.stored[table.name] = Stored(table, key, self._reader(table, [folder]), (folder,))
        return self.stored[table.name]

    def keep(self, table: Table, rows: Callable[[], Batches], key: Any) -> Stored:
        """Like `build`, for rows that the driver makes. `key` stands for all that they depend on."""

        def stage(key: Any) -> DataFrame:
            batches = list(rows())
            return self.spark.range(0, 1, 1, 1).transform(table.from_batches, lambda _: batches)

        return self.build(table, stage, key=key)

    def build_by_parts(
        self,
        table: Table,
        stage: Callable[[Collection[int]], DataFrame],
        parts: Collection[int],
        settings: Any,
        confirm: Callable[[Collection[int]], None] = lambda _: None,
        separable: bool = True,
        surplus: bool = False,
    ) -> Stored:
        """The rows of all `parts`. `stage` is called once, for those that no earlier run computed.

        Rows that name their part are `separable`: a stored batch serves even if only some of it is wanted. With
        `surplus` it serves too, and the rows of its other parts come along.
        `confirm` may refuse the new rows before they count as stored.
        """
        key = self._key(table, settings)
        missing, taken = set(parts), set[int]()
        batches: list[Stored] = []
        whole: list[str] = []
        partly: list[Stored] = []

        def use(folder: str, held: set[int]) -> None:
            wanted, read = sorted(held & missing), self._reader(table, [folder])
            if held <= missing or surplus:
                whole.append(folder)
                batches.append(Stored(table, key_of(key, wanted), read, parts=wanted))
            else:
                partly.append(
                    Stored(table, key_of(key, wanted), lambda: read().where(F.col("part").isin(wanted)), parts=wanted)
                )
            missing.difference_update(held)
            taken.update(held)

        def rows() -> DataFrame:
            return reduce(DataFrame.unionByName, (batch.frame for batch in partly), self._read(table, whole))

        earlier = [(folder, set(manifest["parts"])) for folder, manifest in self._finished(table, key)]
        for folder, held in sorted(earlier, key=lambda batch: -len(batch[1] & missing)):
            serves = held.isdisjoint(taken) if surplus else separable or held <= missing
            if serves and held & missing:
                use(folder, held)
        if missing:
            manifest = {"parts": sorted(missing)}
            use(self._write(table, key, lambda: stage(missing), manifest, lambda: confirm(missing)), set(missing))
        self.stored[table.name] = Stored(table, key_of(key, sorted(parts)), rows, batches=(*batches, *partly))
        return self.stored[table.name]

    def build_by_batches(self, table: Table, stage: Callable[[DataFrame], DataFrame], rows: Stored) -> Stored:
        """`stage` of each batch of `rows`. What is made of the result must not depend on how they are batched."""
        folders = [self.build(table, stage, batch).folders[0] for batch in rows.batches]
        self.stored[table.name] = Stored(table, self._key(table, rows.key), self._reader(table, folders))
        return self.stored[table.name]

    def empty(self, table: Table) -> Stored:
        """Stands in for a stage that the settings turn off."""
        return Stored(table, key_of(table.name), self._reader(table, []))

    def remember(self, name: str, compute: Callable[..., Any], *inputs: Stored, **settings: Any) -> Any:
        """Like `build`, for a small result that JSON can hold."""
        table = Table(name, 1)
        key = self._key(table, [stored.key for stored in inputs], settings)
        for folder, manifest in self._finished(table, key):
            self.used.add(folder)
            return manifest["value"]
        with self.announce(name):
            value = json.loads(json.dumps(compute(*(stored.frame for stored in inputs), **settings)))
        folder = self._attempt(table, key)
        self._finish(table, folder, {"value": value})
        self.used.add(folder)
        return value

    @staticmethod
    def _key(table: Table, *ingredients: Any) -> str:
        return key_of(code_digest(), table.name, table.version, ingredients)

    def _attempt(self, table: Table, key: str) -> str:
        return f"{self.out}/cache/{table.name}/{key}/{unique_name()}"

    def _finished(self, table: Table, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for file in self.files.glob(f"{escape(self.out)}/cache/{table.name}/{key}/*/{MANIFEST}"):
            yield file.uri.removesuffix(f"/{MANIFEST}"), json.loads(self.files.read_text(file.uri))

    def _write(
        self,
        table: Table,
        key: str,
        compute: Callable[[], DataFrame],
        manifest: dict[str, Any],
        confirm: Callable[[], None] = lambda: None,
    ) -> str:
        folder = self._attempt(table, key)
        try:
            with self.announce(table.name):
                table.conform(compute()).write.options(**_write_options(table)).parquet(folder)
                confirm()
        except Exception:
            self.files.delete(folder)
            confirm()  # a file that changed explains the failure better than its symptom does
            raise
        self._finish(table, folder, manifest)
        return folder

    def _finish(self, table: Table, folder: str, manifest: dict[str, Any]) -> None:
        self.files.write_text(
            f"{folder}/{MANIFEST}", json.dumps({"table": table.name, "version": table.version, **manifest})
        )

    def _reader(self, table: Table, folders: list[str]) -> Callable[[], DataFrame]:
        self.used.update(folders)
        return lambda: self._read(table, folders)

    def _read(self, table: Table, folders: list[str]) -> DataFrame:
        if not folders:
            return self.spark.range(0).selectExpr(
                *(f"cast(null as {each.dataType.simpleString()}) as `{each.name}`" for each in table.schema)
            )
        return self.spark.read.schema(table.stored.schema).parquet(*map(escape, folders))
