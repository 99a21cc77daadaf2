"""Which expressions get translations and examples. The settings bound their number."""

from collections.abc import Collection

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION

# The patterns whose own rankings users read from the top, and their share of the covered expressions.
LISTED_PATTERNS = ("NP-V", "PP-V", "A-N", "N-N", "V-Prt", "Entry-V", "Entry")
LISTED_SHARE = 0.25


def _coverage_id() -> Column:
    return F.xxhash64(*EXPRESSION, "expression", "kind")


def best_ranked(rankings: DataFrame, most: int) -> list[int]:
    """The ids of the expressions to cover, in an order that says nothing of their ranks."""

    def top(rows: DataFrame, order: Column, size: int) -> list[int]:
        return [row[0] for row in rows.orderBy(order, *EXPRESSION).limit(size).select(_coverage_id()).collect()]

    listed = top(rankings.where(F.col("pattern").isin(*LISTED_PATTERNS)), F.col("rank"), int(LISTED_SHARE * most))
    return sorted(list(dict.fromkeys(listed + top(rankings, F.desc("idiom_score"), most)))[:most])


def among(rows: DataFrame, column: str, ids: Collection[int]) -> DataFrame:
    # As text, since `isin` makes several calls to the JVM for each value.
    wanted = F.explode(F.from_json(F.lit(str(sorted(ids))), "array<long>")).alias(column)
    return rows.join(F.broadcast(rows.sparkSession.range(0, 1, 1, 1).select(wanted)), column, "left_semi")


def covered(candidates: DataFrame, rankings: DataFrame, ids: list[int]) -> DataFrame:
    """What the search for translations needs to know of these expressions."""
    described = rankings.select(
        *EXPRESSION,
        F.col("expression").alias("headword"),
        "kind",
        _coverage_id().alias("expression"),
    )
    return candidates.join(F.broadcast(among(described, "expression", ids)), EXPRESSION, "inner")


def named(rows: DataFrame, covered: DataFrame) -> DataFrame:
    """The rows of the covered expressions, each with its pattern and lemmas."""
    return rows.join(F.broadcast(covered.select("expression", *EXPRESSION)), "expression", "inner")


def translations(uses: DataFrame, covered: DataFrame) -> DataFrame:
    return named(uses.where(F.col("count").isNotNull()), covered)
