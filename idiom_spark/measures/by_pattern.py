"""Candidates are ranked within their pattern, so one task takes a whole pattern."""

from collections.abc import Iterator

import pyarrow as pa

from idiom_spark.config.signals import SIGNALS
from idiom_spark.corpus.exchange import pieces
from idiom_spark.execution.arrays import hashes_of

PATTERN_BUCKETS = 8


def by_pattern(side: str, rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    return pieces(side, rows, hashes_of(rows["pattern"]), PATTERN_BUCKETS)


def best_first(measure: str) -> tuple[str, str]:
    """A key for Arrow's sorting, which puts nulls last."""
    is_low_good = measure in SIGNALS and SIGNALS[measure].direction < 0
    return measure, "ascending" if is_low_good else "descending"
