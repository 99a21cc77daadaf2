"""Ranks and counts for the jobs other than `rank`."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.ranks import with_row_number


def with_rank(rows: DataFrame) -> DataFrame:
    """Add each row's `rank` in its pattern, by falling `score`."""
    return with_row_number(rows, "rank", ["pattern"], -F.col("score"), F.desc("frequency"), "lemmas")


def counts_by(rows: DataFrame, column: str) -> dict[str, int]:
    """For a column with a few different values. Nulls are left out."""
    return dict(sorted((str(value), count) for value, count in rows.groupBy(column).count().dropna().collect()))
