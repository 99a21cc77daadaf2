"""Fetch a few of the corpus's sentences. The settings bound their number, so every task can hold the list."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.corpus.exchange import PIECES, pieces
from idiom_spark.execution.arrays import Array, Sought, best, distinct, mixed
from idiom_spark.execution.cells import Batches, in_chunks
from idiom_spark.schemas import LONG
from idiom_spark.schemas.table import Table
from idiom_spark.translations.tables import SHORTLIST

WANTED = Table(
    "wanted", 1, **SHORTLIST.only("expression").columns, id=(LONG, "a parse, or one of `pair_ids`")
).in_files()


def pair_ids(rows: pa.RecordBatch) -> Array:
    return mixed(rows["part"].to_numpy(), rows["line"].to_numpy())


def scatter_targets(pairs: DataFrame, wanted: pa.RecordBatch, columns: Sequence[str], buckets: int) -> DataFrame:
    """The side `targets`: each wanted pair's `id` and columns, in the bucket of each expression that wants it."""
    return _scatter("targets", pairs.where(~F.col("reverse")), pair_ids, wanted, columns, buckets)


def scatter_sources(sentences: DataFrame, wanted: pa.RecordBatch, buckets: int) -> DataFrame:
    """The side `sources`: the same for parses."""
    columns = ["parse_id", "text", "tokens"]
    return _scatter("sources", sentences, lambda rows: rows["parse_id"].to_numpy(), wanted, columns, buckets)


def first_of_each(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Each `id` once, however often the corpus repeats it."""
    return rows.take(best(*(rows[name].to_numpy() for name in ("id", "part", "line"))))


def _scatter(
    side: str,
    blocks: DataFrame,
    ids_of: Callable[[pa.RecordBatch], Array],
    wanted: pa.RecordBatch,
    columns: Sequence[str],
    buckets: int,
) -> DataFrame:
    ids, bucket = wanted["id"].to_numpy(), wanted["expression"].to_numpy() % buckets
    order = np.lexsort((bucket, ids))
    order = order[(np.diff(ids[order], prepend=0) != 0) | (np.diff(bucket[order], prepend=-1) != 0)]
    sought, bucket = Sought(ids[order]), bucket[order]

    def keep(rows: pa.RecordBatch) -> pa.RecordBatch:
        own = ids_of(rows)
        found = distinct(sought.among(own)[0])
        return first_of_each(rows.take(found).append_column("id", pa.array(own[found])))

    def cut(batches: Batches) -> Iterator[pa.RecordBatch]:
        for rows in in_chunks(map(keep, batches)):
            row, place = sought.among(rows["id"].to_numpy())
            yield from pieces(side, rows.take(row), bucket[place], buckets)

    return PIECES.from_rows(blocks, ["part", "line", *columns], cut)
