"""What entered, left and moved between two rankings."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

KINDS = ("entered", "left", "moved")


def changes(current: DataFrame, previous: DataFrame) -> DataFrame:
    before = previous.select(
        "pattern", "lemmas", F.col("expression").alias("previous_expression"), F.col("rank").alias("previous_rank")
    )
    rank, previous_rank = F.col("rank"), F.col("previous_rank")
    change = F.when(previous_rank.isNull(), "entered").when(rank.isNull(), "left").when(rank != previous_rank, "moved")
    return (
        current.select("pattern", "lemmas", "expression", "rank")
        .join(before, ["pattern", "lemmas"], "full")
        .withColumns({"change": change, "expression": F.coalesce("expression", "previous_expression")})
        .where(F.col("change").isNotNull())
    )
