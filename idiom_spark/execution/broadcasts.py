"""A table of bounded size that every kernel can look things up in."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema

from idiom_spark.execution.arrays import Array
from idiom_spark.execution.batches import Batches


class Lookup:
    """Rows that are found by the integer in their first column."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table.combine_chunks()
        self.column = cache(self._column)

    def _column(self, name: str, missing: Any) -> Array:
        """The column, followed by the value that -1 looks up."""
        return np.append(self.table[name].to_numpy(), missing)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.table[0].to_numpy())

    def rows(self, keys: Array) -> Array:
        """The row of each key, or -1."""
        return self._index.get_indexer(keys)

    def array(self, name: str) -> pa.Array:
        return self.table[name].combine_chunks()

    def __reduce__(self) -> tuple[type, tuple[pa.Table]]:
        return Lookup, (self.table,)


def broadcast(rows: DataFrame) -> Callable[[], Lookup]:
    """Send the rows to the executors. They pass the driver as Arrow's bytes, which Spark 3.5 has no call for."""

    def serialise(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            schema, data = batch.schema.serialize().to_pybytes(), batch.serialize().to_pybytes()
            yield pa.record_batch({"stream": pa.array([schema + data], pa.binary())})

    schema = to_arrow_schema(rows.schema)
    tables = [
        pa.ipc.open_stream(bytes(row[0])).read_all() for row in rows.mapInArrow(serialise, "stream binary").collect()
    ]
    shared = rows.sparkSession.sparkContext.broadcast(
        Lookup(pa.concat_tables(tables) if tables else schema.empty_table())
    )
    return lambda: shared.value
