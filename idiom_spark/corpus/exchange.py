"""Regroup many small rows without the JVM ever seeing them.

`scatter` cuts the rows into buckets by a hash, Spark shuffles the pieces as cells, and `gather` hands each bucket to a
function.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import groupby
from math import isqrt
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array, first_by, offsets_by
from idiom_spark.execution.cells import Batches, cells_of, concatenated, from_cell, in_chunks, to_cell
from idiom_spark.schemas import BINARY, INT, STRING
from idiom_spark.schemas.table import Table

SENTENCES_PER_BUCKET = 150_000
MIN_BUCKETS = 4
BUCKETS_PER_LIGHT_TASK = 5
# With more buckets, a chunk's pieces would hold only a few rows each. It is cut into bundles of buckets instead, and
# each bundle is cut again once it has gathered rows from many chunks.
MAX_PIECES = 500
_BUNDLED = "bundled_bucket"

PIECES = Table(
    "pieces",
    1,
    bucket=(INT, "the hash of the rows' key, modulo the number of buckets; negative for a bundle of buckets"),
    side=(STRING, "which of the function's arguments the rows belong to"),
    data=(BINARY, "the rows"),
)


def bucket_count(sentences: int, per_bucket: int = SENTENCES_PER_BUCKET) -> int:
    """Results never depend on it. It bounds the memory of a task."""
    return max(MIN_BUCKETS, sentences // per_bucket)


def pieces(side: str, rows: pa.RecordBatch, hashes: Array, buckets: int) -> Iterator[pa.RecordBatch]:
    """The rows as PIECES. Rows with the same hash end up in the same bucket."""
    bucket = hashes % buckets
    if buckets > MAX_PIECES:
        rows, bucket = rows.append_column(_BUNDLED, pa.array(bucket, pa.int32())), -1 - bucket // isqrt(buckets)
    yield _cut(side, rows, bucket)


def _cut(side: str, rows: pa.RecordBatch, bucket: Array) -> pa.RecordBatch:
    lowest = int(bucket.min()) if len(bucket) else 0
    small = (bucket - lowest).astype(np.uint16)
    rows, offsets = rows.take(np.argsort(small, kind="stable")), offsets_by(small, 0)
    filled = np.flatnonzero(np.diff(offsets))
    cells = [to_cell(rows[offsets[each] : offsets[each + 1]]) for each in filled.tolist()]
    return PIECES.batch(len(cells), bucket=filled + lowest, side=side, data=cells)


def scatter(rows: DataFrame, cut: Callable[[pa.RecordBatch], Batches], columns: Sequence[str] = ()) -> DataFrame:
    """`cut` turns a chunk of rows into `pieces`. Rows in blocks or files need their `columns` named."""
    return PIECES.from_rows(
        rows, columns or rows.columns, lambda batches: (piece for chunk in in_chunks(batches) for piece in cut(chunk))
    )


def scatter_cells(rows: DataFrame, column: str, cut: Callable[[pa.RecordBatch], Batches]) -> DataFrame:
    """The same for the tables in a column of cells."""

    def unpack_and_cut(batches: Batches) -> Iterator[pa.RecordBatch]:
        return (piece for chunk in in_chunks(cells_of(batches)) for piece in cut(chunk))

    return rows.select(column).transform(PIECES.from_batches, unpack_and_cut)


def few_tasks(rows: DataFrame, buckets: int = 0) -> DataFrame:
    """For a light step that adds rows up: the more of them a task sees, the fewer it passes on."""
    return rows.coalesce(max(rows.sparkSession.sparkContext.defaultParallelism, buckets // BUCKETS_PER_LIGHT_TASK))


def start_workers(spark: SparkSession) -> None:
    """Python's workers take seconds to start, which they can do while the driver plans the first stage."""
    cores = spark.sparkContext.defaultParallelism
    PIECES.from_batches(spark.range(0, cores, 1, cores), lambda batches: (PIECES.batch(0) for _ in batches)).collect()


def _by_bucket(batches: Batches) -> Iterator[tuple[int, Iterator[tuple[str, Iterator[Any]]]]]:
    """Sorted pieces, by their bucket and then by their side."""
    rows = (row for batch in batches for row in zip(batch[0].to_pylist(), batch[1].to_pylist(), batch[2], strict=True))
    return ((bucket, groupby(own, lambda row: row[1])) for bucket, own in groupby(rows, lambda row: row[0]))


def _unbundle(batches: Batches) -> Iterator[pa.RecordBatch]:
    for bucket, sides in _by_bucket(batches):
        for side, rows in sides:
            if bucket >= 0:  # it was cut without `pieces`
                yield from (PIECES.batch(1, bucket=bucket, side=side, data=row[2].as_py()) for row in rows)
                continue
            for chunk in in_chunks(from_cell(row[2]) for row in rows):
                yield _cut(side, chunk.drop_columns([_BUNDLED]), chunk[_BUNDLED].to_numpy())


def gather(
    scattered: Sequence[DataFrame],
    function: Callable[..., Batches],
    table: Table,
    buckets: int,
    streamed: str | None = None,
) -> DataFrame:
    """Call `function` for each bucket, with a keyword argument for each side that has rows there.

    A side may be `streamed` if it comes last by the alphabet. Then `function` is called for each of its chunks.
    """

    def call(batches: Batches) -> Iterator[pa.RecordBatch]:
        for _, sides in _by_bucket(batches):
            whole: dict[str, pa.RecordBatch] = {}
            for side, rows in sides:
                tables = (from_cell(row[2]) for row in rows)
                if side != streamed:
                    whole[side] = concatenated(list(tables))
                    continue
                for chunk in in_chunks(tables):
                    yield from function(**whole, **{side: chunk})
            if streamed is None:
                yield from function(**whole)

    together = reduce(DataFrame.unionByName, scattered)
    if buckets > MAX_PIECES:
        shared = together.withColumn("share", F.spark_partition_id() % isqrt(buckets))
        bundles = shared.repartition(buckets, "bucket", "share").drop("share").sortWithinPartitions("bucket", "side")
        together = bundles.transform(PIECES.from_batches, _unbundle)
    together = together.repartition(buckets, _evenly(buckets))
    return together.sortWithinPartitions("bucket", "side").transform(table.from_batches, call)


def in_one_task(
    rows: DataFrame,
    columns: Sequence[str],
    keep: Callable[[pa.RecordBatch], pa.RecordBatch],
    finish: Callable[[pa.RecordBatch], pa.RecordBatch],
    table: Table,
) -> DataFrame:
    """`finish` of the few rows that `keep` leaves of each chunk."""

    def cut(chunk: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        kept = keep(chunk)
        return pieces("kept", kept, np.zeros(len(kept), np.int64), 1)

    return gather([scatter(rows, cut, columns)], lambda kept: [finish(kept)], table, 1)


def _evenly(buckets: int) -> Column:
    """A number for each bucket that Spark's Murmur3 sends to a task of its own. Results do not depend on it."""

    def rotated(bits: Array, by: int) -> Array:
        return bits << by | bits >> 32 - by

    numbers = np.arange(40 * buckets, dtype=np.uint32)
    bits = (rotated(42 ^ rotated(numbers * 0xCC9E2D51, 15) * 0x1B873593, 13) * 5 + 0xE6546B64) ^ 4
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        bits = (bits ^ bits >> shift) * factor
    chosen = first_by(bits.view(np.int32) % buckets, numbers, buckets)
    return F.expr(f"array({','.join(map(str, chosen))})[bucket]")
