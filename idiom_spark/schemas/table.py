"""A table's declaration, and the three forms that its rows take in a DataFrame.

Spark pays a microsecond or more for each row in each step, so only small tables have ordinary rows. The corpus is in
*blocks*: thousands of rows in one, with a cell for each column, so that Spark reads only the columns that a stage
needs. What is counted from it is in *files*: each row holds a whole Parquet file, ready to be published.
"""

import gc
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructField, StructType

from idiom_spark.execution.cells import Batches, concatenated, from_cell, from_file, in_chunks, sliced, to_cell, to_file

CELL = "_cell"  # ends the name of a block's packed column
FILE = "parquet_file"


class Table:
    """A name, a version, and each column's type and comment."""

    def __init__(self, table: str, version: int, /, **columns: tuple[pa.DataType, str]) -> None:
        self.name, self.version, self.columns = table, version, columns
        self.is_in_files = False
        self._of_rows: Table | None = None

    @property
    def row_table(self) -> "Table":
        """For blocks, the table of the rows in them."""
        return self._of_rows or self

    @cached_property
    def arrow(self) -> pa.Schema:
        return pa.schema([(name, kind) for name, (kind, _) in self.columns.items()])

    @property
    def schema(self) -> StructType:
        fields = from_arrow_schema(self.arrow)
        return StructType(
            [StructField(each.name, each.dataType, metadata={"comment": self.columns[each.name][1]}) for each in fields]
        )

    @property
    def stored(self) -> "Table":
        """The columns that Spark sees."""
        return Table(self.name, self.version, **{FILE: (pa.binary(), "the rows")}) if self.is_in_files else self

    def only(self, *names: str) -> "Table":
        return Table(self.name, self.version, **{name: self.columns[name] for name in names})

    def in_files(self) -> Self:
        self.is_in_files = True
        return self

    def in_blocks(self, *shared: str, **more: tuple[pa.DataType, str]) -> "Table":
        """`shared` are the columns that are the same throughout a block, and `more` describe a block as a whole."""
        packed = {name: comment for name, (_, comment) in self.columns.items() if name not in shared}
        cells = {name + CELL: (pa.binary(), f"a cell: {comment}") for name, comment in packed.items()}
        size = {"rows": (pa.int64(), "how many rows the cells hold")}
        blocks = Table(self.name, self.version, **self.only(*shared).columns, **more, **size, **cells)
        blocks._of_rows = self
        return blocks

    def batch(self, size: int, /, **columns: Any) -> pa.RecordBatch:
        """Rows for `mapInArrow`, which binds by position. A single value fills its column, and null a missing one."""
        if unknown := columns.keys() - self.columns.keys():
            raise TypeError(f"{self.name} has no columns {sorted(unknown)}")

        def array(values: Any, kind: pa.DataType) -> pa.Array:
            if isinstance(values, pa.Array):
                return values.cast(kind)
            if isinstance(values, np.ndarray | list):
                return pa.array(values, kind)
            return pa.nulls(size, kind) if values is None else pa.repeat(pa.scalar(values, kind), size)

        return pa.record_batch([array(columns.get(field.name), field.type) for field in self.arrow], schema=self.arrow)

    def taken(self, rows: pa.RecordBatch, /, **columns: Any) -> pa.RecordBatch:
        """Like `batch`, with those columns of `rows` that the table has and `columns` lack."""
        return self.batch(
            len(rows), **{name: rows[name] for name in rows.schema.names if name in self.columns} | columns
        )

    def block(self, rows: pa.RecordBatch, /, **plain: Any) -> pa.RecordBatch:
        """The one block that holds these rows."""
        names = [name.removesuffix(CELL) for name in self.columns if name.endswith(CELL)]
        return self.batch(1, rows=len(rows), **{name + CELL: [to_cell(rows.select([name]))] for name in names}, **plain)

    def file(self, rows: pa.RecordBatch) -> bytes:
        return to_file(rows, self.schema.json())

    def from_batches(self, rows: DataFrame, function: Callable[[Batches], Batches]) -> DataFrame:
        """`mapInArrow` into this table, in its form."""

        def run(batches: Batches) -> Iterator[pa.RecordBatch]:
            if self.is_in_files:
                chunks = (each for chunk in in_chunks(function(batches)) for each in sliced(chunk))
                yield from (self.stored.batch(1, **{FILE: [self.file(each)]}) for each in chunks)
            else:
                yield from function(batches)
            # A worker looks through all its objects for garbage after each task, which takes longer than most tasks
            # once it holds a dictionary. Frozen objects are passed over.
            gc.collect()
            gc.freeze()

        return rows.mapInArrow(run, self.stored.schema)

    def from_rows(self, frame: DataFrame, columns: Sequence[str], function: Callable[[Batches], Batches]) -> DataFrame:
        """The same, where `function` gets these columns of the rows that `frame` holds in any form."""
        if FILE in frame.columns:
            return self.from_batches(
                frame, lambda batches: function(from_file(cell, columns) for each in batches for cell in each[0])
            )
        if not _is_in_blocks(frame):
            return self.from_batches(frame.select(*columns), function)
        stored = [name + CELL if name + CELL in frame.columns else name for name in columns]
        filled = frame.where(F.col("rows") > 0).select("rows", *stored)
        return self.from_batches(
            filled, lambda batches: function(rows.select(list(columns)) for rows in unblocked(batches))
        )

    def rows(self, frame: DataFrame, *columns: str) -> DataFrame:
        """These columns of `frame`, or all, as ordinary rows. Malformed ones come only along with `problem`."""
        wanted = self.row_table.only(*columns or self.row_table.columns)
        if FILE not in frame.columns and not _is_in_blocks(frame):
            return frame.select(*columns) if columns else frame
        sound = wanted.from_rows(frame, list(wanted.columns), lambda batches: map(wanted.taken, batches))
        if "problem" not in wanted.columns:
            return sound
        malformed = frame.where(F.col("problem").isNotNull()).withColumnRenamed("problem_line", "line")
        known = [name for name in wanted.columns if name in malformed.columns]
        return sound.unionByName(malformed.select(*known), allowMissingColumns=True)

    def collect(self, frame: DataFrame) -> pa.RecordBatch:
        """This table's columns of `frame`, on the driver."""
        if FILE in frame.columns:
            found = [from_file(cell, list(self.columns)) for each in _collected(frame) for cell in each[0]]
        else:
            found = _collected(self.rows(frame, *self.columns))
        return concatenated([self.batch(0), *map(self.taken, found)])

    def conform(self, frame: DataFrame) -> DataFrame:
        """`frame` with this table's form, order, types and comments. A missing column is an error."""
        if self.is_in_files and FILE in frame.columns:
            return frame
        schema = self.schema
        if [(each.name, each.dataType, each.metadata) for each in frame.schema] != [
            (each.name, each.dataType, each.metadata) for each in schema
        ]:
            frame = frame.select(
                [F.col(each.name).cast(each.dataType).alias(each.name, metadata=each.metadata) for each in schema]
            )
        return self.from_batches(frame, lambda batches: map(self.taken, batches)) if self.is_in_files else frame


def _is_in_blocks(frame: DataFrame) -> bool:
    return any(name.endswith(CELL) for name in frame.columns)


def _collected(frame: Any) -> list[pa.RecordBatch]:
    return frame._collect_as_arrow()  # Spark 3.5 has no `toArrow`


def unblocked(blocks: Batches) -> Iterator[pa.RecordBatch]:
    """The rows of each block."""
    for batch in blocks:
        for row, size in enumerate(batch["rows"].to_pylist()):
            yield pa.record_batch(
                {
                    name.removesuffix(CELL): from_cell(column[row])[0]
                    if name.endswith(CELL)
                    else pa.repeat(column[row], size)
                    for name, column in zip(batch.schema.names, batch.columns, strict=True)
                }
            )
