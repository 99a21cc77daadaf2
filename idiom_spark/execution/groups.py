"""Cut sorted rows into batches of whole groups, for a NumPy function that takes many groups at once."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from idiom_spark.execution.cells import concatenated

ROWS_AT_ONCE = 200_000


def whole_groups(
    batches: Iterable[pa.RecordBatch], key: str, rows_at_once: int = ROWS_AT_ONCE
) -> Iterator[pa.RecordBatch]:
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
