"""The syntactic variants in which an expression occurs, and how fixed that makes it."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.measures.sums import entropy_term, exact_sum
from idiom_spark.packed import COMPANION_PLACE, DETERMINERS, SEPARATOR, VERB_PLACE, Variant, class_of, lemma_of

EXPRESSION = ["pattern", "lemmas"]
# Fazly, Cook and Stevenson (2009) call a variant canonical if its count is a standard deviation above the mean of
# all possible variants: six determiners, and singular or plural, modified or not, active or passive.
POSSIBLE_VARIANTS = len(DETERMINERS) * 8


def has_bit(bit: int) -> Column:
    return F.col("variant").bitwiseAND(bit) > 0


def of_candidates(rows: DataFrame, candidates: DataFrame) -> DataFrame:
    verbs = F.filter(F.concat(F.array("head"), "words"), lambda word: class_of(word) == "V")
    verb = F.ifnull(lemma_of(F.get(verbs, 0)), F.lit(""))
    return rows.join(
        candidates.select(*EXPRESSION, "frequency", verb.alias("verb"), F.explode("keys").alias("key")), "key", "inner"
    )


def printed(citation: Column, verb: Column, companion: Column | None = None) -> Column:
    filled = F.replace(
        F.replace(citation, F.lit(VERB_PLACE), verb),
        F.lit(COMPANION_PLACE),
        companion if companion is not None else F.lit(""),
    )
    return F.trim(F.regexp_replace(filled, " +", " "))


def variants(usages: DataFrame, candidates: DataFrame) -> DataFrame:
    syntax = F.col("variant").bitwiseAND(Variant.SYNTAX).alias("variant")
    usual = usages.groupBy(F.substring_index("key", SEPARATOR, 1).alias("pattern"), syntax).agg(
        F.sum("count").alias("count")
    )
    usual = usual.select(
        "pattern", "variant", (F.col("count") / F.sum("count").over(Window.partitionBy("pattern"))).alias("usual_share")
    )

    wordings = (
        of_candidates(usages, candidates)
        .repartition(*EXPRESSION)
        .groupBy(*EXPRESSION, "frequency", "verb", syntax, F.coalesce("phrase", "citation").alias("wording"))
        .agg(F.sum("count").alias("count"))
    )
    commonest = F.min(F.struct(-F.col("count"), "wording"))["wording"]
    counts = wordings.groupBy(*EXPRESSION, "frequency", "verb", "variant").agg(
        F.sum("count").alias("count"), commonest.alias("wording")
    )
    share = F.col("count") / F.col("frequency")
    mean = 1 / POSSIBLE_VARIANTS
    deviation = F.sqrt(exact_sum(share**2, Window.partitionBy(*EXPRESSION)) * mean - mean**2)
    return counts.join(F.broadcast(usual), ["pattern", "variant"], "inner").withColumns(
        {
            "determiner": F.get(F.array(*map(F.lit, DETERMINERS)), F.col("variant").bitwiseAND(Variant.DETERMINER)),
            "plural": has_bit(Variant.PLURAL),
            "modified": has_bit(Variant.MODIFIED),
            "passive": has_bit(Variant.PASSIVE),
            "share": share,
            "canonical": share > mean + deviation,
            "form": printed(F.col("wording"), F.col("verb")),
        }
    )


def fixedness(variants: DataFrame) -> DataFrame:
    share = F.col("share")
    canonical = F.sort_array(F.collect_list(F.when(F.col("canonical"), F.struct(-share, "form"))))
    return variants.groupBy(*EXPRESSION).agg(
        exact_sum(share * F.log(share / F.col("usual_share"))).alias("syntactic_fixedness"),
        exact_sum(entropy_term(share)).alias("variant_entropy"),
        exact_sum(F.when(F.col("determiner") == "definite", share).otherwise(0.0)).alias("definite_share"),
        F.array_join(F.array_distinct(canonical["form"]), " | ").alias("canonical_forms"),
    )
