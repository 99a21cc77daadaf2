"""From a stored table of entries to what finds them while the parses are read."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.dictionary.finder import EntryFinder
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.queries import Queries, queries_of
from idiom_spark.dictionary.tables import ENTRIES
from idiom_spark.execution.cells import Batches, concatenated, from_cell, to_cell
from idiom_spark.schemas import BINARY
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import key_of
from idiom_spark.store.files import escape

_READ = ("entry", "variant", "frame", "tags")
_CELLS = Table("cells", 1, rows=(BINARY, "rows of ENTRIES"))


@contextmanager
def without_collection() -> Iterator[None]:
    """A large dictionary is millions of tuples without cycles. Looking for garbage among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def entry_files(release: str) -> str:
    return f"{release.rstrip('/')}/{ENTRIES.name}/*.parquet"


def entry_parts(corpus: Corpus, config: Config) -> list[Part]:
    """The files of the release that `candidates.entries` names."""
    release = config.candidates.entries
    return corpus.parts({"entries": [entry_files(release)]}, None) if release else []


def published_finder(spark: SparkSession, parts: Sequence[Part], language: str) -> EntryFinder | None:
    if not parts:
        return None
    entries = spark.read.parquet(*(escape(part.inputs["entries"].file.uri) for part in parts))
    return EntryFinder(stored_queries(entries, language), key_of([part.inputs["entries"].digest for part in parts]))


@without_collection()
def stored_queries(entries: DataFrame, language: str) -> Queries:
    def packed(batches: Batches) -> Iterator[pa.RecordBatch]:
        return (_CELLS.batch(1, rows=[to_cell(batch)]) for batch in batches)

    cells = entries.select(*_READ).transform(_CELLS.from_batches, packed).collect()
    rows = concatenated([from_cell(pa.scalar(bytes(row.rows))) for row in cells] or [ENTRIES.batch(0)])
    return queries_of(rows, load_lexicon(language))
