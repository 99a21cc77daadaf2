"""Ranks and counts for the jobs other than `rank`."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F


def with_rank(rows: DataFrame) -> DataFrame:
    order = Window.partitionBy("pattern").orderBy(F.desc("score"), F.desc("frequency"), "lemmas")
    return rows.withColumn("rank", F.row_number().over(order))


def counts_by(rows: DataFrame, column: str) -> dict[str, int]:
    """For a column with a few different values. Nulls are left out."""
    return dict(sorted((str(value), count) for value, count in rows.groupBy(column).count().dropna().collect()))
