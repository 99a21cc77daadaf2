"""Which expressions get translations and examples. The settings bound their number."""

from collections.abc import Collection

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION
from idiom_spark.translations.entries import DOUBT_POWER

IDIOMATIC = ("idiom", "svc")
# The patterns whose own rankings users read from the top, and their share of the covered expressions.
LISTED_PATTERNS = ("NP-V", "PP-V", "A-N", "N-N", "V-Prt", "Entry-V", "Entry")
LISTED_SHARE = 0.15
FULL_SAMPLE = 30  # the most uses that are read closely in each language


def _depth() -> Column:
    """How many uses to read closely for each doubling of an expression's uses."""
    return F.when(F.col("kind").isin(*IDIOMATIC), FULL_SAMPLE).when(F.col("idiom_score") >= 0, 3).otherwise(2)


def _coverage_id() -> Column:
    return F.xxhash64(*EXPRESSION, "expression", "kind", _depth())


def best_ranked(rankings: DataFrame, most: int) -> list[int]:
    """The ids of the expressions to cover, in an order that says nothing of their ranks."""

    def top(rows: DataFrame, share: float, *order: Column) -> DataFrame:
        return rows.orderBy(*order, *EXPRESSION).limit(int(share * most)).select(_coverage_id().alias("id"))

    # A dictionary lists what is idiomatic, and what is less so if it is common and short.
    appeal = F.col("idiom_score") + F.ln("frequency") - F.size(F.split("lemmas", " "))
    worth = F.col("kind").isin(*IDIOMATIC).desc(), appeal.desc()
    lists = [
        top(rankings.where(F.col("pattern").isin(*LISTED_PATTERNS)), LISTED_SHARE, F.col("rank")),
        top(rankings, 1, *worth),
    ]
    return sorted(list(dict.fromkeys(row.id for rows in lists for row in rows.collect()))[:most])


def among(rows: DataFrame, column: str, ids: Collection[int]) -> DataFrame:
    # As text, since `isin` makes several calls to the JVM for each value.
    wanted = F.explode(F.from_json(F.lit(str(sorted(ids))), "array<long>")).alias(column)
    return rows.join(F.broadcast(rows.sparkSession.range(0, 1, 1, 1).select(wanted)), column, "left_semi")


def covered(candidates: DataFrame, alignment_scores: DataFrame, rankings: DataFrame, ids: list[int]) -> DataFrame:
    """What the search for translations needs to know of these expressions."""
    described = rankings.select(
        *EXPRESSION,
        F.col("expression").alias("headword"),
        "kind",
        _depth().alias("depth"),
        _coverage_id().alias("expression"),
    )
    counts = alignment_scores.groupBy(EXPRESSION).agg(F.collect_list(F.struct("language", "aligned")).alias("aligned"))
    chosen = candidates.join(F.broadcast(among(described, "expression", ids)), EXPRESSION, "inner")
    return chosen.join(counts, EXPRESSION, "left")


def named(rows: DataFrame, covered: DataFrame) -> DataFrame:
    """The rows of the covered expressions, each with its pattern and lemmas."""
    return rows.join(F.broadcast(covered.select("expression", *EXPRESSION)), "expression", "inner")


def translations(uses: DataFrame, covered: DataFrame, occurrences: DataFrame | None = None) -> DataFrame:
    """With the `occurrences` they are counted and ranked by all uses, and otherwise by those that were read."""
    found, key = named(uses.where(F.col("count").isNotNull()), covered), [*EXPRESSION, "language", "translation"]
    if occurrences is None:
        return found
    counts = occurrences.where(F.col("translation").isNotNull()).groupBy(key).count()
    worth = F.col("count") * F.col("confidence") ** DOUBT_POWER
    rank = F.row_number().over(Window.partitionBy(*EXPRESSION, "language").orderBy(worth.desc(), "rank"))
    return counts.join(F.broadcast(found.drop("count")), key, "inner").withColumn("rank", rank)
