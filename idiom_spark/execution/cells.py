"""Many rows as one binary value, which costs Spark no more than its bytes."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

Batches = Iterable[pa.RecordBatch]

CHUNK_BYTES = 64 * 2**20


def to_cell(rows: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(
        sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    ) as writer:
        writer.write_batch(rows)
    return sink.getvalue().to_pybytes()


def from_cell(cell: pa.Scalar) -> pa.RecordBatch:
    return pa.ipc.open_stream(cell.as_buffer(), options=pa.ipc.IpcReadOptions(use_threads=False)).read_next_batch()


def cells_of(batches: Batches) -> Iterator[pa.RecordBatch]:
    """The tables in a column of cells."""
    return (from_cell(cell) for batch in batches for cell in batch[0] if cell.is_valid)


def to_file(rows: pa.RecordBatch, spark_schema: str) -> bytes:
    """A whole Parquet file. Spark finds the columns' comments in `spark_schema`."""
    sink, metadata = pa.BufferOutputStream(), {"org.apache.spark.sql.parquet.row.metadata": spark_schema}
    with pq.ParquetWriter(sink, rows.schema, compression="zstd", use_dictionary=False, store_schema=False) as writer:
        writer.write_batch(rows)
        writer.add_key_value_metadata(metadata)
    return sink.getvalue().to_pybytes()


def from_file(cell: pa.Scalar, columns: Sequence[str]) -> pa.RecordBatch:
    table = pq.ParquetFile(pa.BufferReader(cell.as_buffer())).read(columns, use_threads=False)
    return _as_batch(table.select(list(columns)))


def _as_batch(table: pa.Table) -> pa.RecordBatch:
    columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
    return pa.record_batch(columns, names=table.column_names)


def concatenated(batches: Batches) -> pa.RecordBatch:
    return _as_batch(pa.Table.from_batches(batches))


def in_groups(batches: Batches, most_bytes: int) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in filter(len, batches):
        held.append(batch)
        size += batch.nbytes
        if size >= most_bytes:
            yield pa.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held)


def in_chunks(batches: Batches) -> Iterator[pa.RecordBatch]:
    return map(_as_batch, in_groups(batches, CHUNK_BYTES))


def sliced(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    """In slices that stay far below the 2 GB that a binary value can hold."""
    size = -(-len(rows) // max(rows.nbytes // CHUNK_BYTES, 1))
    return (rows[start : start + size] for start in range(0, len(rows), max(size, 1)))


def summed(rows: pa.RecordBatch | pa.Table, keys: Sequence[str]) -> pa.RecordBatch:
    """The rows' different keys, with the sum of their `count`, or with their number if they have none."""
    total = ("count", "sum") if "count" in rows.schema.names else ([], "count_all")
    sums = pa.table(rows).group_by(list(keys), use_threads=False).aggregate([total])
    return _as_batch(sums.rename_columns([*keys, "count"]))
