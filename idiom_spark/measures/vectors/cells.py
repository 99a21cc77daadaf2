"""Counts of contexts as rows for Spark, and as sparse matrices for the kernels."""

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy import sparse

from idiom_spark.execution.arrays import Array, flatten, lists
from idiom_spark.schemas import INT, LONG, STRING
from idiom_spark.schemas.table import Table

CELL = pa.struct([("context", INT), ("count", LONG)])
CONTEXT_COUNTS = Table(
    "context_counts",
    2,
    name=(STRING, "a repaired word, or an expression's pattern and lemmas, packed"),
    cells=(pa.list_(CELL), "its contexts; an expression's are followed by those of each of its words inside it"),
)


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """1 in each cell that is named, however often."""
    return sparse.csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape).sign()


def named_rows(names: list[str], counts: sparse.csr_array) -> pa.RecordBatch:
    """Rows of CONTEXT_COUNTS, without the empty ones."""
    counts.sum_duplicates()
    cells = pa.StructArray.from_arrays([pa.array(counts.indices, INT), pa.array(counts.data, LONG)], fields=list(CELL))
    batch = CONTEXT_COUNTS.batch(len(names), name=names, cells=lists(cells, counts.indptr))
    return batch.filter(pa.array(np.diff(counts.indptr) > 0))


def matrix_of(cells: pa.Array, width: int) -> sparse.csr_array:
    """A row for each list of cells."""
    items, offsets = flatten(cells)
    parts = items.field("count").to_numpy().copy(), items.field("context").to_numpy().copy(), offsets
    return sparse.csr_array(parts, (len(cells), width))


def summed(rows: DataFrame) -> DataFrame:
    """One row for each name, with the sums of its cells."""
    cells = rows.repartition("name").select("name", F.inline("cells"))
    sums = cells.groupBy("name", "context").agg(F.sum("count").alias("count"))
    return sums.groupBy("name").agg(F.sort_array(F.collect_list(F.struct("context", "count"))).alias("cells"))
