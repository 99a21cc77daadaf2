"""What an expression's occurrences have in common: its citation form, and what it owes to its surroundings."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.languages import load_language
from idiom_spark.measures.fixedness import EXPRESSION, fixedness, has_bit, of_candidates, printed
from idiom_spark.packed import SEPARATOR, Variant

# A word outside the pattern is cited if the expression hardly occurs without it: `grünes Licht geben`.
OBLIGATORY_SHARE, OBLIGATORY_COUNT = 0.7, 3
# Dictionaries cite the singular unless the plural is the rule.
SINGULAR_VOTES = 3
BORROWED_FROM = 3


def _repetition(sentences: DataFrame, candidates: DataFrame) -> DataFrame:
    """The first use of a sentence opening is no repetition."""
    keys = candidates.select(*EXPRESSION, "frequency", F.explode("keys").alias("key"))
    openings = sentences.select("opening", F.explode("occurrences.key").alias("key"))
    counts = openings.groupBy(F.xxhash64("key").alias("hash"), "opening").count().where(F.col("count") > 1)
    named = (
        counts.groupBy("hash")
        .agg(F.max("count").alias("count"))
        .join(keys.withColumn("hash", F.xxhash64("key")), "hash", "inner")
    )
    return named.groupBy(*EXPRESSION).agg((F.sum(F.col("count") - 1) / F.max("frequency")).alias("repetition"))


def _votes(usages: DataFrame, candidates: DataFrame) -> DataFrame:
    """Each expression's commonest citation, phrase and companion, and what its nouns and verbs have around them."""
    count, votes = F.col("count"), F.when(has_bit(Variant.PLURAL), 1).otherwise(SINGULAR_VOTES)
    flags = {"modified": Variant.MODIFIED, "attributed": Variant.ATTRIBUTE, "reflexive": Variant.REFLEXIVE}
    ballots = F.array(
        *(
            F.struct(F.lit(name).alias("aspect"), F.col(name).alias("value"))
            for name in ("citation", "phrase", "companion")
        )
    )
    tallies = (
        of_candidates(usages, candidates)
        .repartition(*EXPRESSION)
        .select(*EXPRESSION, "frequency", "verb", "variant", "count", F.inline(ballots))
        .where(F.col("value").isNotNull())
        .groupBy(*EXPRESSION, "frequency", "verb", "aspect", "value")
        .agg(
            F.sum(count).alias("count"),
            F.sum(F.when(has_bit(Variant.UNCITABLE), 0).otherwise(count * votes)).alias("citable"),
            *(F.sum(count * has_bit(bit).cast("int")).alias(name) for name, bit in flags.items()),
        )
    )

    def winner(aspect: str, *order: Column) -> Column:
        return F.min(F.when(F.col("aspect") == aspect, F.struct(*order, "value", "count"))).alias(aspect)

    def per_occurrence(column: str) -> Column:
        return F.sum(F.when(F.col("aspect") == "citation", F.col(column))) / F.col("frequency")

    return tallies.groupBy(*EXPRESSION, "frequency", "verb").agg(
        winner("citation", -F.col("citable"), -count),
        winner("phrase", -count),
        winner("companion", -count),
        *(per_occurrence(name).alias(f"{name}_share") for name in flags),
    )


def _is_obligatory(count: Column) -> Column:
    return (count >= OBLIGATORY_COUNT) & (count >= OBLIGATORY_SHARE * F.col("frequency"))


def profiles(
    usages: DataFrame, sentences: DataFrame, candidates: DataFrame, variants: DataFrame, language: str
) -> DataFrame:
    # `Abscheu bringen` only occurs with `zum Ausdruck`, but `zum Ausdruck bringen` has many other objects.
    pattern, verb = F.substring_index("key", SEPARATOR, 1), F.regexp_extract("key", "\t([^\t]*)/V(\t|$)", 1)
    elsewhere = usages.where(F.col("companion").isNotNull()).groupBy(
        pattern.alias("pattern"), verb.alias("verb"), F.col("companion").alias("partner")
    )
    votes = _votes(usages, candidates).withColumn("partner", F.col("companion.value"))
    votes = votes.join(elsewhere.agg(F.sum("count").alias("partner_count")), ["pattern", "verb", "partner"], "left")
    is_borrowed = F.col("partner_count") >= BORROWED_FROM * F.col("frequency")

    # What the noun always has is no variation: the `grün` of `grünes Licht`, the genitive of `in den Genuss kommen`.
    fixed_phrase = F.when(
        _is_obligatory(F.col("phrase.count")) & (F.col("verb") != ""), F.col("phrase.count") / F.col("frequency")
    )
    adjectives = F.greatest(F.col("modified_share") - F.ifnull(fixed_phrase, F.lit(0.0)), F.lit(0.0))
    attributes = F.least("attributed_share", 1 - F.col("attributed_share"))

    grammar = load_language(language)
    citation = F.when(_is_obligatory(F.col("phrase.count")), F.col("phrase.value")).otherwise(F.col("citation.value"))
    companion = F.when(_is_obligatory(F.col("companion.count")), F.col("partner")).otherwise("")
    reflexive = F.when(
        _is_obligatory(F.col("reflexive_share") * F.col("frequency")), grammar.cited_reflexive
    ).otherwise("")
    if grammar.verb_last:
        expression = printed(F.concat_ws(" ", reflexive, citation), F.col("verb"), companion)
    else:
        expression = printed(citation, F.concat_ws(" ", "verb", reflexive), companion)
    return (
        votes.join(fixedness(variants), EXPRESSION, "inner")
        .join(_repetition(sentences, candidates), EXPRESSION, "left")
        .withColumns(
            {
                "expression": expression,
                "modifiability": adjectives + attributes,
                "repetition": F.ifnull("repetition", F.lit(0.0)),
                "borrowed_share": F.when(is_borrowed, F.col("companion.count") / F.col("frequency")).otherwise(0.0),
            }
        )
    )
