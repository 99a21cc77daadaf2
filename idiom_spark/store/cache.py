"""Tables kept between runs, under a key that hashes everything they were computed from."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.execution.batches import Batches
from idiom_spark.execution.frames import union
from idiom_spark.execution.settings import has_one_partition
from idiom_spark.schemas.table import SortedTable, Table
from idiom_spark.store.cache_folders import CacheFolders
from idiom_spark.store.files import Files, LocalFiles, escape
from idiom_spark.store.keys import key_of, stage_key

First = TypeVar("First")
Second = TypeVar("Second")
Announce = Callable[[str], AbstractContextManager[object]]
Stage = Callable[..., DataFrame]

MAX_STAGES_AT_ONCE = 64
# Dictionaries, statistics and a tighter packing cost more time than they save.
WRITE_OPTIONS = {
    "compression": "snappy",
    "parquet.block.size": str(2**25),
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
    "parquet.size.statistics.enabled": "false",
}
SORTED_WRITE_OPTIONS = {"compression": "zstd", "parquet.block.size": str(2**20)}


@dataclass(frozen=True)
class Stored:
    """A table's rows, and the key that stands for them in the keys of later tables."""

    table: Table
    key: str
    source: DataFrame | Callable[[], DataFrame]  # most cached tables of a run are never opened
    locate: Callable[[], Sequence[str]] = tuple
    batches: tuple["Stored", ...] = ()  # of a table that was built by parts: the rows that each run added
    parts: Collection[int] = ()  # of such a batch
    _opened: list[DataFrame] = field(default_factory=list)

    @property
    def frame(self) -> DataFrame:
        """The rows, once they are stored."""
        # Python 3.11's `cached_property` has one lock for all instances, and stages that wait under it deadlock.
        if not self._opened:
            self._opened.append(self.source if isinstance(self.source, DataFrame) else self.source())
        return self._opened[0]

    @property
    def folders(self) -> Sequence[str]:
        """The folders that hold just these rows, if there are such."""
        return self.locate()

    def of_parts(self, parts: Collection[int]) -> DataFrame:
        """The rows of some parts. Spark would start a task for each stored file, however few hold them."""
        batches = [batch for batch in self.batches if not set(parts).isdisjoint(batch.parts)] or [self]
        rows = union(batch.frame for batch in batches)
        return rows if all(batch.parts and set(batch.parts) <= set(parts) for batch in batches) else _among(rows, parts)


def _among(rows: DataFrame, parts: Collection[int]) -> DataFrame:
    # As text, since `isin` makes several calls to the JVM for each value.
    return rows.where(F.expr(f"part in ({','.join(map(str, sorted(parts))) or 'null'})"))


def together(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """Build two independent things at once, so that one uses the cores while the other is planned or finishing."""
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()


class Cache:
    def __init__(self, spark: SparkSession | None, out: str, announce: Announce = nullcontext) -> None:
        self.files = Files(spark) if spark else LocalFiles()
        self.spark, self.announce = self.files.spark, announce
        self.out = self.files.qualify(out)
        self.folders = CacheFolders(self.files, self.out)
        self.used: set[str] = set()
        self.stored: dict[str, Stored] = {}  # the last of each name
        self._start: Callable[[Callable[[], str]], Callable[[], str]] | None = None

    @contextmanager
    def concurrently(self) -> Iterator[None]:
        """In this block `build` returns at once, and each stage starts as soon as its inputs are stored."""
        if self._start:
            yield
            return
        builds: list[Future[str]] = []

        def start(build: Callable[[], str]) -> Callable[[], str]:
            builds.append(future := pool.submit(build))
            return future.result

        pool, self._start = ThreadPoolExecutor(MAX_STAGES_AT_ONCE), start
        try:
            yield
            for build in builds:
                build.result()
        except Exception:
            wait(builds)  # no stage may write once the run has given up its lease
            raise
        finally:
            self._start = None
            pool.shutdown(wait=False)

    def build(self, table: Table, stage: Stage, *inputs: Stored, **settings: Any) -> Stored:
        """`stage` of the inputs' rows and the settings, computed unless an earlier run did."""
        key = self.key(table.name, [stored.key for stored in inputs], settings)

        def find_or_write() -> str:
            folder = next((folder for folder, _ in self.folders.finished(table.name, key)), None)
            if folder is None:
                frames = [stored.frame for stored in inputs]
                folder = self.write(table, key, lambda: stage(*frames, **settings))
            self.used.add(folder)
            return folder

        if self._start:
            folder = self._start(find_or_write)
            return self._stored(table, key, lambda: [folder()])
        folders = [find_or_write()]
        return self._stored(table, key, lambda: folders)

    def view(self, table: Table, stage: Stage, *inputs: Stored, **settings: Any) -> Stored:
        """Like `build` for rows that are cheap or read only once: the stages that read them compute them."""
        key = self.key(table.name, [stored.key for stored in inputs], settings)
        self.stored[table.name] = Stored(
            table, key, lambda: table.conform(stage(*(stored.frame for stored in inputs), **settings))
        )
        return self.stored[table.name]

    def keep(self, table: Table, rows: Callable[[], Batches], key: Any) -> Stored:
        """Rows that the driver makes, unless an earlier run did. `key` stands for all that they depend on."""

        def stage(key: Any) -> DataFrame:
            batches = list(rows())
            return table.from_batches(self.spark.range(0, 1, 1, 1), lambda _: batches)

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
        key = self.key(table.name, settings)
        missing, taken = set(parts), set[int]()
        batches: list[Stored] = []
        whole: list[str] = []
        partly: list[Stored] = []

        def use(folder: str, held: set[int]) -> None:
            wanted, is_whole = sorted(held & missing), held <= missing or surplus

            def rows() -> DataFrame:
                return self.read(table, [folder]) if is_whole else _among(self.read(table, [folder]), wanted)

            batches.append(batch := Stored(table, key_of(key, wanted), rows, parts=wanted))
            whole.append(folder) if is_whole else partly.append(batch)
            self.used.add(folder)
            missing.difference_update(held)
            taken.update(held)

        def all_rows() -> DataFrame:
            return union([self.read(table, whole), *(batch.frame for batch in partly)])

        earlier = [(folder, set(manifest["parts"])) for folder, manifest in self.folders.finished(table.name, key)]
        for folder, held in sorted(earlier, key=lambda batch: -len(batch[1] & missing)):
            serves = held.isdisjoint(taken) if surplus else separable or held <= missing
            if serves and held & missing:
                use(folder, held)
        if new := sorted(missing):
            use(self.write(table, key, lambda: stage(new), lambda: confirm(new), parts=new), set(new))
        self.stored[table.name] = Stored(table, key_of(key, sorted(parts)), all_rows, batches=tuple(batches))
        return self.stored[table.name]

    def build_by_batches(self, table: Table, stage: Stage, rows: Stored) -> Stored:
        """`stage` of each batch of `rows`. What is made of the result must not depend on how they are batched."""
        built = [self.build(table, stage, batch) for batch in rows.batches]
        return self._stored(table, self.key(table.name, rows.key), lambda: [each.folders[0] for each in built])

    def empty(self, table: Table) -> Stored:
        """Stands in for a stage that the settings turn off."""
        stored = Stored(table, key_of(table.name), lambda: table.empty(self.spark))
        self.stored.setdefault(table.name, stored)
        return stored

    def remember(self, name: str, compute: Callable[..., Any], *inputs: Stored, **settings: Any) -> Any:
        """A small result that JSON can hold, computed from the inputs' rows unless an earlier run did."""
        key = self.key(name, [stored.key for stored in inputs], settings)
        for folder, manifest in self.folders.finished(name, key):
            self.used.add(folder)
            return manifest["value"]
        frames = [stored.frame for stored in inputs]
        with self.announce(name), self.folders.dropping_unreadable():
            value = json.loads(json.dumps(compute(*frames, **settings)))
        self.used.add(self.folders.add(name, key, lambda _: {"value": value}))
        return value

    @staticmethod
    def key(table: str, *ingredients: Any) -> str:
        return key_of(stage_key(table), ingredients)

    def write(
        self,
        table: Table,
        key: str,
        rows: Callable[[], DataFrame],
        confirm: Callable[[], None] = lambda: None,
        **manifest: Any,
    ) -> str:
        """Store the rows in a new folder under the key, unless `confirm` refuses them."""

        def fill(folder: str) -> dict[str, Any]:
            with self.announce(table.name), self.folders.dropping_unreadable():
                try:
                    options = SORTED_WRITE_OPTIONS if isinstance(table, SortedTable) else WRITE_OPTIONS
                    table.conform(rows()).write.options(**options).parquet(folder)
                except Exception:
                    confirm()  # a file that changed explains the failure better than its symptom does
                    raise
                confirm()
            return manifest

        return self.folders.add(table.name, key, fill)

    def read(self, table: Table, folders: Sequence[str]) -> DataFrame:
        if not folders:
            return table.empty(self.spark)
        rows = self.spark.read.schema(table.schema).parquet(*map(escape, folders))
        return rows.coalesce(1) if has_one_partition(self.spark) else rows

    def _stored(self, table: Table, key: str, locate: Callable[[], Sequence[str]]) -> Stored:
        self.stored[table.name] = Stored(table, key, lambda: self.read(table, locate()), locate)
        return self.stored[table.name]
