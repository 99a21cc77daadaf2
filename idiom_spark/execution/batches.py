"""Arrow batches as a kernel gets them from Spark, put together into larger ones."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

Batches = Iterable[pa.RecordBatch]

CHUNK_BYTES = 64 * 2**20


def concatenated(batches: Batches) -> pa.RecordBatch:
    table = pa.Table.from_batches(batches)
    columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
    return pa.record_batch(columns, names=table.column_names)


def in_chunks(batches: Batches, chunk_bytes: int = CHUNK_BYTES) -> Iterator[pa.RecordBatch]:
    """The more rows a kernel sees at once, the more of its counts it can add up."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in filter(len, batches):
        held.append(batch)
        size += batch.nbytes
        if size >= chunk_bytes:
            chunk, held, size = concatenated(held), [], 0
            yield chunk
    if held:
        yield concatenated(held)


def whole_groups(batches: Batches, key: str, rows_at_once: int) -> Iterator[pa.RecordBatch]:
    """Rows that are sorted by the integer `key`, in batches that never divide the rows of one key."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in filter(len, batches):
        keys = batch[key].to_numpy()
        last_group = int(np.searchsorted(keys, keys[-1]))
        starts_a_group = last_group > 0 or (held and held[-1][key][-1].as_py() != keys[0])
        if size >= rows_at_once and starts_a_group:
            yield concatenated([*held, batch[:last_group]])
            held, size, batch = [], 0, batch[last_group:]
        held.append(batch)
        size += len(batch)
    if held:
        yield concatenated(held)
