"""How fixed an expression's wording is."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, expression_id
from idiom_spark.measures.information import entropy, kl_divergence
from idiom_spark.schemas.packed import DETERMINERS, POSSIBLE_VARIANTS, Variant, pattern_of

# A longer expression may have a variant that no match of its pattern has.
UNSEEN_SHARE = 1e-3


def has(bit: int) -> Column:
    """Whether the `variant` has this bit."""
    return F.col("variant").bitwiseAND(bit) != 0


def variants(wordings: DataFrame, use_counts: DataFrame, candidates: DataFrame) -> DataFrame:
    """Each candidate's syntactic variants, beside their shares in the whole pattern."""
    count = F.col("count")
    wordings, use_counts = (
        rows.withColumn("variant", F.col("variant").bitwiseAND(Variant.SYNTAX))
        for rows in (wordings, use_counts.where(count > 0))
    )
    usual = (
        wordings.groupBy(pattern_of(F.col("key")).alias("pattern"), "variant")
        .agg(F.sum(count).alias("count"))
        .where(count > 0)
        .select("pattern", "variant", (count / F.sum(count).over(Window.partitionBy("pattern"))).alias("usual_share"))
    )
    counted = (
        use_counts.where(F.col("form").isNotNull())
        .repartition("id")
        .groupBy("id", "variant", "form")
        .agg(F.sum(count).alias("count"))
        .groupBy("id", "variant")
        .agg(F.sum(count).alias("count"), F.min_by("form", F.struct(-count, "form")).alias("form"))
        .join(candidates.select("id", *EXPRESSION, "evidence"), "id", "inner")
    )
    share = count / F.col("evidence")
    columns = {
        "determiner": F.get(F.lit(list(DETERMINERS)), F.col("variant").bitwiseAND(Variant.DETERMINER)),
        "plural": has(Variant.PLURAL),
        "modified": has(Variant.MODIFIED),
        "passive": has(Variant.PASSIVE),
        "share": share,
        "canonical": is_canonical(count, F.col("evidence"), F.sum(count * count).over(Window.partitionBy("id"))),
    }
    return (
        counted.withColumns(columns)
        .join(F.broadcast(usual), ["pattern", "variant"], "left")
        .fillna(UNSEEN_SHARE, "usual_share")
    )


def is_canonical(count: Column, total: Column, sum_of_squares: Column) -> Column:
    """A standard deviation above the mean of all possible variants (Fazly, Cook and Stevenson 2009)."""
    # Multiplied out, so that a count right on the threshold is not left to rounding.
    excess = POSSIBLE_VARIANTS * count - total
    return (excess > 0) & (excess**2 > POSSIBLE_VARIANTS * sum_of_squares.cast("double") - total**2)


def fixedness(variants: DataFrame, use_counts: DataFrame) -> DataFrame:
    """The measures of each expression's variants, and the wordings of the canonical ones, the commonest first."""
    share, count = F.col("share"), F.col("count")
    determiner = F.find_in_set(F.col("determiner"), F.lit(",".join(DETERMINERS)))
    canonical = F.when(F.col("canonical"), F.struct(-count, "passive", "modified", "plural", determiner, "form"))
    scores = variants.groupBy(expression_id().alias("id")).agg(
        kl_divergence(share, F.col("usual_share")).alias("syntactic_fixedness"),
        entropy(share).alias("variant_entropy"),
        (F.sum(F.when(F.col("determiner") == "definite", count).otherwise(0)) / F.sum(count)).alias("definite_share"),
        F.array_join(F.array_distinct(F.sort_array(F.collect_list(canonical))["form"]), " | ").alias("canonical_forms"),
    )
    return scores.join(use_counts.groupBy("id").agg(modifiability().alias("modifiability")), "id", "inner")


def modifiability() -> Column:
    """How freely the noun takes modifiers. An attribute that it always has is no variation."""
    count = F.col("count")
    adjectives, attributes = (F.sum(count * has(bit).cast("long")) for bit in (Variant.MODIFIED, Variant.ATTRIBUTE))
    return F.try_divide(adjectives + F.least(attributes, F.sum(count) - attributes), F.sum(count))
