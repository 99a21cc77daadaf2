"""How fixed an expression's wording is, and whether its occurrences can be trusted."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.headwords import commonest_wordings, count_of, has, headword, is_obligatory, printed, verb
from idiom_spark.candidates.types import EXPRESSION, by_key, expression_id
from idiom_spark.config.signals import FIXEDNESS
from idiom_spark.measures.information import entropy, kl_divergence
from idiom_spark.schemas.packed import DETERMINERS, POSSIBLE_VARIANTS, Variant, pattern_of
from idiom_spark.text.languages import load_language

# `Abscheu bringen` only occurs with `zum Ausdruck`, and `zum Ausdruck bringen` is this many times as frequent.
BORROWED_FROM = 3


def variants(wordings: DataFrame, candidates: DataFrame) -> DataFrame:
    """Each candidate's syntactic variants, beside their shares in the whole pattern."""
    count = F.col("count")
    wordings = wordings.where(count > 0).withColumn("variant", F.col("variant").bitwiseAND(Variant.SYNTAX))
    usual = (
        wordings.groupBy(pattern_of(F.col("key")).alias("pattern"), "variant")
        .agg(F.sum(count).alias("count"))
        .select("pattern", "variant", (count / F.sum(count).over(Window.partitionBy("pattern"))).alias("usual_share"))
    )
    variant = [*EXPRESSION, "evidence", "verb", "variant"]
    counted = (
        wordings.join(by_key(candidates, *EXPRESSION, "evidence", verb().alias("verb")), "key", "inner")
        .repartition(*EXPRESSION)
        .groupBy(*variant, F.coalesce("phrase", "citation").alias("wording"))
        .agg(F.sum(count).alias("count"))
        .groupBy(variant)
        .agg(F.sum(count).alias("count"), F.min_by("wording", F.struct(-count, "wording")).alias("wording"))
    )
    share = count / F.col("evidence")
    columns = {
        "determiner": F.get(F.lit(list(DETERMINERS)), F.col("variant").bitwiseAND(Variant.DETERMINER)),
        "plural": has(Variant.PLURAL),
        "modified": has(Variant.MODIFIED),
        "passive": has(Variant.PASSIVE),
        "share": share,
        "canonical": is_canonical(count, F.col("evidence"), F.sum(count * count).over(Window.partitionBy(EXPRESSION))),
        "form": printed(F.col("wording"), F.col("verb"), F.lit("")),
    }
    return counted.withColumns(columns).join(F.broadcast(usual), ["pattern", "variant"], "inner")


def is_canonical(count: Column, total: Column, sum_of_squares: Column) -> Column:
    """A standard deviation above the mean of all possible variants (Fazly, Cook and Stevenson 2009)."""
    # Multiplied out, so that a count right on the threshold is not left to rounding.
    excess = POSSIBLE_VARIANTS * count - total
    return (excess > 0) & (excess**2 > POSSIBLE_VARIANTS * sum_of_squares.cast("double") - total**2)


def fixedness(variants: DataFrame) -> DataFrame:
    """The measures of each expression's variants, and the wordings of the canonical ones, the commonest first."""
    share, count = F.col("share"), F.col("count")
    determiner = F.find_in_set(F.col("determiner"), F.lit(",".join(DETERMINERS)))
    canonical = F.when(F.col("canonical"), F.struct(-count, "passive", "modified", "plural", determiner, "form"))
    return variants.groupBy(expression_id().alias("id")).agg(
        kl_divergence(share, F.col("usual_share")).alias("syntactic_fixedness"),
        entropy(share).alias("variant_entropy"),
        (F.sum(F.when(F.col("determiner") == "definite", count).otherwise(0)) / F.sum(count)).alias("definite_share"),
        F.array_join(F.array_distinct(F.sort_array(F.collect_list(canonical))["form"]), " | ").alias("canonical_forms"),
    )


def modifiability() -> Column:
    """How freely the noun takes modifiers. What it always has is no variation: the `grün` of `grünes Licht`."""
    cited = F.when(is_obligatory("phrase") & (verb() != ""), count_of("phrase")).otherwise(0)
    adjectives, attributes, evidence = (
        F.greatest(count_of("modified") - cited, F.lit(0)),
        count_of("attribute"),
        F.col("evidence"),
    )
    return (adjectives + F.least(attributes, evidence - attributes)) / evidence


def profiles(
    wordings: DataFrame, candidates: DataFrame, variants: DataFrame, types: DataFrame, language: str
) -> DataFrame:
    """Each candidate's citation form, fixedness and doubts."""
    evidence = F.col("evidence")
    partners = by_key(types, evidence.alias("partner_evidence"))
    rows = candidates.join(commonest_wordings(wordings, candidates), "id", "inner").join(
        fixedness(variants), "id", "inner"
    )
    is_piece = F.col("partner_evidence") >= BORROWED_FROM * evidence
    columns = {
        "expression": headword(load_language(language)),
        "modifiability": modifiability(),
        "repetition": (count_of("opening") - 1) / evidence,
        "borrowed_share": F.when(is_piece, count_of("partner") / evidence).otherwise(0.0),
    }
    return rows.join(partners, F.col("partner.value") == F.col("key"), "left").withColumns(columns)


def plain_profiles(candidates: DataFrame) -> DataFrame:
    """The profiles where wordings were not read: an expression is cited as its lemmas."""
    unknown = dict.fromkeys([*FIXEDNESS, "canonical_forms"], F.lit(None))
    return candidates.withColumns(
        {"expression": F.col("lemmas"), "repetition": F.lit(0.0), "borrowed_share": F.lit(0.0), **unknown}
    )
