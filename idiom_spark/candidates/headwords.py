"""An expression's citation form: the wording that most of its occurrences have."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key, first_of_class
from idiom_spark.schemas.packed import COMPANION_PLACE, VERB_PLACE, Variant, class_of, lemma_of
from idiom_spark.text.languages import Language

# A word outside the pattern is cited if the expression hardly occurs without it: `grünes Licht geben`.
OBLIGATORY_SHARE, OBLIGATORY_COUNT = 0.7, 3
# Dictionaries cite the singular unless the plural is the rule.
SINGULAR_VOTES = 3


def has(bit: int) -> Column:
    """Whether the `variant` has this bit."""
    return F.col("variant").bitwiseAND(bit) != 0


def verb() -> Column:
    """The lemma of the expression's head if that is a verb, or else of its first verb, or nothing."""
    word = F.when(class_of(F.col("head")) == "V", F.col("head")).otherwise(first_of_class("words", "V"))
    return F.coalesce(lemma_of(word), F.lit(""))


def commonest_wordings(wordings: DataFrame, candidates: DataFrame) -> DataFrame:
    """For each candidate and each side of its wording: the `value` with the most votes, and its `count`."""
    count, mark = F.col("count"), F.lit("")
    citation_votes = F.when(has(Variant.UNCITABLE), 0).when(has(Variant.PLURAL), 1).otherwise(SINGULAR_VOTES)
    sides = {
        **{name: F.col(name) for name in ("citation", "phrase", "companion", "partner")},
        "opening": F.col("opening").cast("string"),
        "reflexive": F.when(has(Variant.REFLEXIVE), mark),
        "modified": F.when(has(Variant.MODIFIED), mark),
        "attribute": F.when(has(Variant.ATTRIBUTE), mark),
    }
    side = F.col("side")
    ballots = (
        wordings.where(count > 0)
        .join(by_key(candidates, "id"), "key", "inner")
        .select(
            "id",
            count,
            (count * citation_votes).alias("votes"),
            F.posexplode(F.array(*sides.values())).alias("side", "value"),
        )
        .where(F.col("value").isNotNull())
        .repartition("id")
        .groupBy("id", "side", "value")
        .agg(F.sum(F.when(side == 0, F.col("votes")).otherwise(0)).alias("votes"), F.sum(count).alias("count"))
    )
    standing = F.struct((-F.col("votes")).alias("fewer_votes"), (-count).alias("rarer"), "value", count)
    return ballots.groupBy("id").agg(
        *(F.min(F.when(side == number, standing)).alias(name) for number, name in enumerate(sides))
    )


def count_of(side: str) -> Column:
    """How many occurrences have the commonest value on this side of `commonest_wordings`."""
    return F.coalesce(f"{side}.count", F.lit(0))


def is_obligatory(side: str) -> Column:
    return count_of(side) >= F.greatest(F.lit(OBLIGATORY_COUNT), OBLIGATORY_SHARE * F.col("evidence"))


def printed(citation: Column, verb: Column, companion: Column) -> Column:
    """A citation with its places filled."""
    text = F.replace(F.replace(citation, F.lit(VERB_PLACE), verb), F.lit(COMPANION_PLACE), companion)
    return F.trim(F.regexp_replace(text, "  +", " "))


def headword(language: Language) -> Column:
    """The citation form, from a candidate's columns and its `commonest_wordings`."""
    nothing = F.lit("")
    citation = F.when(is_obligatory("phrase"), F.col("phrase.value")).otherwise(F.col("citation.value"))
    companion = F.when(is_obligatory("companion"), printed(F.col("companion.value"), nothing, nothing)).otherwise("")
    reflexive = F.when(is_obligatory("reflexive"), language.cited_reflexive).otherwise("")
    if language.verb_last:
        return printed(F.concat_ws(" ", reflexive, citation), verb(), companion)
    return printed(citation, F.concat_ws(" ", verb(), reflexive), companion)
