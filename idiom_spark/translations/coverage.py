"""Which expressions get translations and examples. The settings bound their number."""

from collections.abc import Collection

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION
from idiom_spark.measures.idiomaticity import has_noun_function, is_usual
from idiom_spark.translations.entries import DOUBT_POWER
from idiom_spark.translations.headwords import ADVERBIAL, PLURAL

IDIOMATIC = ("idiom", "svc")
# The patterns whose own rankings users read from the top, and their share of the covered expressions.
LISTED_PATTERNS = ("NP-V", "PP-V", "A-N", "N-N", "V-Prt", "Entry-V", "Entry")
LISTED_SHARE = 0.15
SOME_PLURALS = 0.25


def _appeal() -> Column:
    """A dictionary lists what is idiomatic, and what is less so if it is common and short."""
    return F.col("idiom_score") + F.ln("frequency") - F.size(F.split("lemmas", " "))


def _depth() -> Column:
    """How many uses to read closely for each doubling of an expression's uses."""
    is_appealing = (F.col("idiom_score") >= 0) | (_appeal() >= 0)
    return F.when(F.col("kind").isin(*IDIOMATIC), 6).when(is_appealing, 4).otherwise(2)


def _usage() -> Column:
    """What a headword without a verb does not show: `meiner Meinung nach` is an adverbial, unlike `Beleg für`."""
    is_adverbial = (is_usual("prepositional") | ~has_noun_function()) & ~is_usual("dangling")
    return F.when(is_adverbial, ADVERBIAL).when(is_usual("plural", SOME_PLURALS), PLURAL).otherwise("")


def _coverage_id() -> Column:
    return F.xxhash64(*EXPRESSION, "expression", "kind", _depth(), _usage())


def best_ranked(rankings: DataFrame, most: int) -> list[int]:
    """The ids of the expressions to cover, in an order that says nothing of their ranks."""

    def top(rows: DataFrame, share: float, *order: Column) -> DataFrame:
        return rows.orderBy(*order, *EXPRESSION).limit(int(share * most)).select(_coverage_id().alias("id"))

    worth = F.col("kind").isin(*IDIOMATIC).desc(), _appeal().desc()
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
        _usage().alias("usage"),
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
