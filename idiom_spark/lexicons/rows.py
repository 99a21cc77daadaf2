"""Where Python works row by row: its rows as Arrow batches, and its functions on Spark's columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.schemas.table import Table

ROWS_AT_ONCE = 5_000

Row = Mapping[str, Any]


def batches_of(table: Table, rows: Iterable[Row]) -> Iterator[pa.RecordBatch]:
    """Each row must have all of the table's columns."""
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        yield table.batch(len(some), **{name: [row[name] for row in some] for name in table.columns})


def text_udf(function: Callable[..., str | None], **settings: Any) -> Callable[..., Column]:
    """A Python function of strings as a function of columns, run the same way by Spark 3.5 and 4."""
    return F.udf(partial(function, **settings), "string", useArrow=False)
