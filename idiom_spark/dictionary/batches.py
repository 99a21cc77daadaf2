"""Arrow batches cut between expressions rather than after a number of rows."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

MIN_ROWS = 30_000


def whole_groups(batches: Iterable[pa.RecordBatch], min_rows: int = MIN_ROWS) -> Iterator[pa.RecordBatch]:
    """The same rows, which are sorted by `expression`, with no expression in two batches."""
    held: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        expression = batch["expression"].to_numpy()
        cut = int(np.searchsorted(expression, expression[-1]))
        opens = cut > 0 or bool(held and held[-1]["expression"][-1].as_py() != expression[-1])
        if opens and sum(map(len, held)) + cut >= min_rows:
            yield _joined([*held, batch.slice(0, cut)])
            held, batch = [], batch.slice(cut)
        held.append(batch)
    if held:
        yield _joined(held)


def _joined(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    columns = pa.Table.from_batches(batches).columns
    return pa.record_batch([pa.concat_arrays(column.chunks) for column in columns], schema=batches[0].schema)
