"""Regroup many small rows without the JVM ever seeing them.

Spark pays about a microsecond for each row in each step. So tables with a row per link or per occurrence travel as
compressed Arrow tables in binary cells: `scatter` cuts them into buckets by a hash, Spark shuffles the pieces, and
`gather` hands each bucket to a function.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import groupby

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.arrays import Array, offsets_by
from idiom_spark.tables import BINARY, INT, STRING, Batches, Table

CHUNK_ROWS = 500_000
SENTENCES_PER_BUCKET = 50_000
MIN_BUCKETS = 8

PIECES = Table(
    "pieces",
    1,
    bucket=(INT, "the hash of the rows' key, modulo the number of buckets"),
    side=(STRING, "which of the function's arguments the rows belong to"),
    data=(BINARY, "the rows"),
)


def bucket_count(sentences: int) -> int:
    """Results never depend on it. It bounds the memory of a task."""
    return max(MIN_BUCKETS, sentences // SENTENCES_PER_BUCKET)


def to_cell(rows: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(
        sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    ) as writer:
        writer.write_batch(rows)
    return sink.getvalue().to_pybytes()


def from_cell(cell: pa.Scalar, columns: Sequence[str] | None = None) -> pa.RecordBatch:
    names = pa.ipc.open_stream(cell.as_buffer()).schema.names
    options = pa.ipc.IpcReadOptions(included_fields=sorted(map(names.index, columns or names)), use_threads=False)
    return pa.ipc.open_stream(cell.as_buffer(), options=options).read_next_batch()


def cells_of(batches: Batches, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    """The tables in a column of cells."""
    return (from_cell(cell, columns) for batch in batches for cell in batch[0] if cell.is_valid)


def concatenated(batches: Batches) -> pa.RecordBatch:
    table = pa.Table.from_batches(batches)
    return pa.record_batch([column.combine_chunks() for column in table.columns], names=table.column_names)


def in_chunks(batches: Batches) -> Iterator[pa.RecordBatch]:
    held: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        held.append(batch)
        if sum(map(len, held)) >= CHUNK_ROWS:
            yield concatenated(held)
            held = []
    if held:
        yield concatenated(held)


def summed(rows: pa.RecordBatch, keys: Sequence[str]) -> pa.RecordBatch:
    """The rows' different keys, with the sum of their `count`, or with their number if they have none."""
    total = ("count", "sum") if "count" in rows.schema.names else ([], "count_all")
    sums = pa.Table.from_batches([rows]).group_by(list(keys), use_threads=False).aggregate([total])
    return pa.record_batch([column.combine_chunks() for column in sums.columns], names=[*keys, "count"])


def pieces(side: str, rows: pa.RecordBatch, hashes: Array, buckets: int) -> Iterator[pa.RecordBatch]:
    """The rows as PIECES. Rows with the same hash end up in the same bucket."""
    bucket = (hashes % buckets).astype(np.uint16 if buckets < 2**16 else np.uint32)
    rows, offsets = rows.take(np.argsort(bucket, kind="stable")), offsets_by(bucket, buckets)
    filled = np.flatnonzero(np.diff(offsets))
    cells = [to_cell(rows[offsets[each] : offsets[each + 1]]) for each in filled.tolist()]
    yield PIECES.batch(len(cells), bucket=filled, side=side, data=cells)


def scatter(rows: DataFrame, cut: Callable[[pa.RecordBatch], Batches]) -> DataFrame:
    """`cut` turns a chunk of ordinary rows into `pieces`."""
    return rows.transform(
        PIECES.from_batches, lambda batches: (piece for chunk in in_chunks(batches) for piece in cut(chunk))
    )


def scatter_cells(
    rows: DataFrame, column: str, cut: Callable[[pa.RecordBatch], Batches], columns: Sequence[str] | None = None
) -> DataFrame:
    """The same for the tables in a column of cells, of which only `columns` are unpacked."""

    def unpack_and_cut(batches: Batches) -> Iterator[pa.RecordBatch]:
        return (piece for chunk in in_chunks(cells_of(batches, columns)) for piece in cut(chunk))

    return rows.select(column).dropna().transform(PIECES.from_batches, unpack_and_cut)


def gather(scattered: Sequence[DataFrame], function: Callable[..., Batches], table: Table, buckets: int) -> DataFrame:
    """Call `function` for each bucket, with a keyword argument for each side that has rows there."""

    def call(batches: Batches) -> Iterator[pa.RecordBatch]:
        found = (
            row for batch in batches for row in zip(batch[0].to_pylist(), batch[1].to_pylist(), batch[2], strict=True)
        )
        for _, bucket in groupby(found, lambda row: row[0]):
            sides = groupby(bucket, lambda row: row[1])
            yield from function(**{side: concatenated([from_cell(row[2]) for row in rows]) for side, rows in sides})

    together = reduce(DataFrame.unionByName, scattered).repartition(max(buckets // 2, 1), "bucket")
    return together.sortWithinPartitions("bucket", "side").transform(table.from_batches, call)
