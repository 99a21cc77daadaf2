"""Run a NumPy function over many small groups of rows at once. `applyInPandas` would call it once per group."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.exchange import concatenated
from idiom_spark.tables import Table

ROWS_AT_ONCE = 200_000


def map_groups(
    rows: DataFrame, key: str, function: Callable[[pa.RecordBatch], pa.RecordBatch], table: Table
) -> DataFrame:
    """`function` gets batches of whole groups, sorted by the integer column `key`, and gives rows of `table`."""

    def apply(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return map(function, whole_groups(batches, key))

    return rows.repartition(key).sortWithinPartitions(key).transform(table.from_batches, apply)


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
