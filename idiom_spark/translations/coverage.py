"""Which expressions get translations and examples. The settings bound their number."""

from collections.abc import Collection

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, expression_id, first_of_class
from idiom_spark.schemas.packed import class_of

# Links miss the translations of verbal idioms most, and a rare one has no others to fall back on. So the strongest of
# these are read in their whole target sentences. The two limits bound the cost on any corpus.
MAX_READ_WHOLE = 3_000
MAX_FREQUENCY_READ_WHOLE = 150


def best_ranked(rankings: DataFrame, most: int) -> list[int]:
    """The ids of the best-ranked expressions, in an order that says nothing of their ranks."""
    top = rankings.where(F.col("rank") <= most).orderBy("rank", "pattern").limit(most).select(expression_id())
    return sorted(row[0] for row in top.collect())


def among(rows: DataFrame, column: str, ids: Collection[int]) -> DataFrame:
    # As text, since `isin` makes several calls to the JVM for each value.
    wanted = F.explode(F.from_json(F.lit(str(sorted(ids))), "array<long>")).alias(column)
    return rows.join(F.broadcast(rows.sparkSession.range(0, 1, 1, 1).select(wanted)), column, "left_semi")


def covered(candidates: DataFrame, ids: list[int]) -> DataFrame:
    """What the search for translations needs to know of these candidates."""
    verbal = class_of(F.col("head")) == "V"
    is_rare = verbal & (F.col("evidence") <= MAX_FREQUENCY_READ_WHOLE)
    strength = F.row_number().over(Window.partitionBy(is_rare).orderBy(F.desc("log_likelihood"), *EXPRESSION))
    columns = {
        "size": F.size("words"),
        "verbal": verbal,
        "nominal": first_of_class("words", "N").isNotNull(),
        "is_whole": is_rare & (strength <= MAX_READ_WHOLE),
    }
    rows = among(candidates, "id", ids).withColumns(columns)
    return rows.withColumn("expression", F.col("id").bitwiseXOR(F.col("is_whole").cast("long")))


def named(rows: DataFrame, covered: DataFrame) -> DataFrame:
    """The rows of the covered expressions, each with its pattern and lemmas."""
    return rows.join(F.broadcast(covered.select("expression", *EXPRESSION)), "expression", "inner")


def translations(shortlist: DataFrame, covered: DataFrame) -> DataFrame:
    return named(shortlist.where(F.col("count").isNotNull()), covered)
