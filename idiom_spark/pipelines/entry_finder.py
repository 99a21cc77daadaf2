"""From a stored table of entries to what finds them while the parses are read."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.dictionary.finder import EntryFinder
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.queries import Queries, queries_of, stored_variants
from idiom_spark.dictionary.tables import ENTRIES
from idiom_spark.store.files import escape
from idiom_spark.store.keys import key_of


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
    """The driver holds them, as their number is the dictionary's."""
    read = ENTRIES.only("entry", "variant", "frame", "tags")
    columns = entries.agg(F.collect_list(F.struct(*read.columns)).alias("rows")).select(
        *(f"rows.{name}" for name in read.columns)
    )
    return queries_of(
        stored_variants(pa.record_batch(list(columns.collect()[0]), schema=read.arrow)), load_lexicon(language)
    )
