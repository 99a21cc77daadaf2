"""A table's declaration: its columns for Spark and for the kernels that fill them."""

import gc
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from idiom_spark.execution.batches import Batches, whole_groups

_SPARK_TYPES: dict[pa.DataType, T.DataType] = {
    pa.string(): T.StringType(),
    pa.binary(): T.BinaryType(),
    pa.bool_(): T.BooleanType(),
    pa.float64(): T.DoubleType(),
    pa.int8(): T.ByteType(),
    pa.int16(): T.ShortType(),
    pa.int32(): T.IntegerType(),
    pa.int64(): T.LongType(),
}


def _spark_type(kind: pa.DataType) -> T.DataType:
    if pa.types.is_list(kind):
        return T.ArrayType(_spark_type(kind.value_type))
    if pa.types.is_struct(kind):
        return T.StructType([T.StructField(field.name, _spark_type(field.type)) for field in kind])
    return _SPARK_TYPES[kind]


class Table:
    """A name, the version of its columns, and each column's type and comment."""

    def __init__(self, table: str, version: int, /, **columns: tuple[pa.DataType, str]) -> None:
        self.name, self.version, self.columns = table, version, columns

    @cached_property
    def arrow(self) -> pa.Schema:
        return pa.schema([(name, kind) for name, (kind, _) in self.columns.items()])

    @property
    def schema(self) -> T.StructType:
        return T.StructType(
            [
                T.StructField(name, _spark_type(kind), metadata={"comment": comment})
                for name, (kind, comment) in self.columns.items()
            ]
        )

    def only(self, *names: str) -> "Table":
        return Table(self.name, self.version, **{name: self.columns[name] for name in names})

    def null_but(self, *names: str) -> dict[str, None]:
        """Null for every other column, for a row that by its nature has only these."""
        return {name: None for name in self.columns if name not in names}

    def batch(self, size: int, /, **columns: Any) -> pa.RecordBatch:
        """A kernel's rows. A single value or None fills its column. Unless there are no rows, each must be given."""
        if (size or columns) and (wrong := columns.keys() ^ self.columns.keys()):
            raise TypeError(f"{self.name}: the columns {sorted(wrong)} are missing or unknown")

        def array(values: Any, kind: pa.DataType) -> pa.Array:
            if isinstance(values, pa.Array):
                return values.cast(kind)
            if isinstance(values, np.ndarray | list):
                return pa.array(values, kind)
            return pa.nulls(size, kind) if values is None else pa.repeat(pa.scalar(values, kind), size)

        return pa.record_batch([array(columns.get(field.name), field.type) for field in self.arrow], schema=self.arrow)

    def taken(self, rows: pa.RecordBatch, /, **columns: Any) -> pa.RecordBatch:
        """A batch of this table, of the given columns and otherwise those of `rows`."""
        return self.batch(
            len(rows), **{name: rows[name] for name in rows.schema.names if name in self.columns} | columns
        )

    def from_batches(self, rows: DataFrame, kernel: Callable[[Batches], Batches]) -> DataFrame:
        """Run a kernel that turns batches of `rows` into batches of this table."""

        def run(batches: Batches) -> Iterator[pa.RecordBatch]:
            yield from kernel(batches)
            # A worker looks through all its objects for garbage after each task, which takes longer than most tasks
            # once it holds a dictionary. Frozen objects are passed over.
            gc.collect()
            gc.freeze()

        return rows.mapInArrow(run, self.schema)

    def from_groups(
        self,
        rows: DataFrame,
        key: str,
        kernel: Callable[[pa.RecordBatch], Batches],
        order: Sequence[str] = (),
        rows_at_once: int = 30_000,
    ) -> DataFrame:
        """Run a kernel on batches that hold all rows of some values of the integer `key`, sorted by it and `order`."""

        def run(batches: Batches) -> Iterator[pa.RecordBatch]:
            return (found for groups in whole_groups(batches, key, rows_at_once) for found in kernel(groups))

        return self.from_batches(rows.repartition(key).sortWithinPartitions(key, *order), run)

    def conform(self, rows: DataFrame) -> DataFrame:
        """These columns of `rows`, in this order and with these types and comments. A missing column is an error."""
        if missing := self.columns.keys() - set(rows.columns):
            raise TypeError(f"{self.name}: the columns {sorted(missing)} are missing")
        return rows.to(self.schema)

    def empty(self, spark: SparkSession) -> DataFrame:
        """No rows, which Spark's optimiser knows, so that it drops the joins and unions with them."""
        return spark.range(0).limit(0).to(self.schema)


class SortedTable(Table):
    """A large table that readers search by its order, so that its files need small row groups with statistics."""
