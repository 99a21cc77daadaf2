"""What entered, left and moved between two rankings."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION

KINDS = ("entered", "left", "moved")


def changes(current: DataFrame, previous: DataFrame) -> DataFrame:
    rank, previous_rank = F.col("rank"), F.col("previous_rank")
    before = previous.select(*EXPRESSION, F.col("expression").alias("previous_expression"), rank.alias("previous_rank"))
    change = F.when(previous_rank.isNull(), "entered").when(rank.isNull(), "left").otherwise("moved")
    return (
        current.join(before, EXPRESSION, "full")
        .where(~rank.eqNullSafe(previous_rank))
        .withColumns({"change": change, "expression": F.coalesce("expression", "previous_expression")})
    )


def release_counts(rankings: DataFrame, changes: DataFrame) -> dict[str, dict[str, int]]:
    """The candidates of each pattern, and the changes of each kind."""
    rows = rankings.select("pattern").unionByName(changes.select("change"), allowMissingColumns=True)
    counts = rows.groupBy("pattern", "change").count().collect()
    by_kind = {change: count for _, change, count in counts}
    return {
        "candidates": dict(sorted((pattern, count) for pattern, _, count in counts if pattern)),
        "changes": {kind: by_kind.get(kind, 0) for kind in KINDS},
    }
