"""Rows of a sparse matrix of counts as one binary value each, and their sums across Spark's partitions."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from scipy import sparse

from idiom_spark.execution.arrays import Array, Coded, pack_records, rows_of, unpack_records
from idiom_spark.schemas import BINARY, STRING
from idiom_spark.schemas.table import Table

CELL_RECORD = np.dtype([("column", "<u2"), ("count", "<u4")])
_MAX_WIDTH = 2**16

CONTEXT_COUNTS = Table(
    "context_counts",
    1,
    name=(STRING, "a repaired word, or an expression's pattern and lemmas, packed"),
    cells=(BINARY, "a CELL_RECORD per context; an expression's are followed by those of each of its words inside it"),
)


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """1 in each cell that is named, however often."""
    return sparse.csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape).sign()


def named_rows(names: list[str], counts: sparse.csr_array) -> pa.RecordBatch:
    """Rows of CONTEXT_COUNTS, without the empty ones."""
    counts.sum_duplicates()
    records = np.empty(counts.nnz, CELL_RECORD)
    records["column"], records["count"] = counts.indices, counts.data
    batch = CONTEXT_COUNTS.batch(len(names), name=names, cells=pack_records(records, counts.indptr.astype(np.int64)))
    return batch.filter(pa.array(np.diff(counts.indptr) > 0))


def matrix_of(cells: pa.Array, width: int) -> sparse.csr_array:
    records, offsets = unpack_records(cells.fill_null(b""), CELL_RECORD)
    parts = records["count"].astype(np.int64), records["column"].astype(np.int32), offsets
    return sparse.csr_array(parts, (len(cells), width))


def summed(rows: DataFrame) -> DataFrame:
    """One row for each name. Unlike `collect_list`, this never holds all rows of a frequent name."""
    ordered = rows.select("name", "cells").repartition("name").sortWithinPartitions("name")
    return ordered.transform(CONTEXT_COUNTS.from_batches, sum_sorted)


def sum_sorted(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    unfinished = CONTEXT_COUNTS.batch(0)
    for batch in batches:
        names, cells = (pa.concat_arrays([old, batch[at].cast(old.type)]) for at, old in enumerate(unfinished.columns))
        coded, counts = Coded.of(names), matrix_of(cells, _MAX_WIDTH)
        places = coded.codes[rows_of(counts.indptr)], counts.indices
        sums = named_rows(coded.values, sparse.csr_array((counts.data, places), (len(coded.values), _MAX_WIDTH)))
        # The last name may go on in the next batch.
        yield sums[:-1]
        unfinished = sums[-1:]
    yield unfinished
