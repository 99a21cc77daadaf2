"""Lexical fixedness (Fazly, Cook and Stevenson 2009; Villavicencio and Idiart, section 6)."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, slot_of
from idiom_spark.execution.sums import exact_sum
from idiom_spark.schemas.packed import SEPARATOR

MIN_VARIANTS = 3


def smoothed_pmi(observed: Column, expected: Column) -> Column:
    """Most variants never occur. This gives them a PMI as far below 0 as they were to be expected."""
    return F.log2((observed + 0.5) / (expected + 0.5))


def lexical_fixedness(substitutes: DataFrame, types: DataFrame, candidates: DataFrame) -> DataFrame:
    """The z-score of each expression's PMI among itself and its variants, which have one word exchanged.

    A variant counts if its head and its dependent part each occur in the pattern, if not together.
    """
    itself = F.array(F.struct(F.lit(-1).alias("slot"), F.lit("").alias("word")))
    exchanged = F.transform("words", lambda word, at: F.when(at == F.col("slot"), F.col("word")).otherwise(word))
    variants = (
        substitutes.join(candidates.select(*EXPRESSION, "words", "head"), EXPRESSION, "inner")
        .select(*EXPRESSION, "words", slot_of(F.col("head")).alias("root"), F.inline(F.concat(itself, "substitutes")))
        .select(*EXPRESSION, "root", (F.col("slot") < 0).alias("is_itself"), exchanged.alias("words"))
        .withColumn("head", F.get("words", F.col("root")))
        .withColumn("dependent", F.concat_ws(SEPARATOR, F.filter("words", lambda _, at: at != F.col("root"))))
    )
    for name, parts, how in (
        ("total", [], "inner"),
        ("first", ["head"], "inner"),
        ("second", ["dependent"], "inner"),
        ("observed", ["head", "dependent"], "left"),
    ):
        margin = types.groupBy("pattern", *parts).agg(F.sum("evidence").alias(name))
        variants = variants.join(margin, ["pattern", *parts], how)
    pmi = smoothed_pmi(F.col("observed"), F.col("first").cast("double") * F.col("second") / F.col("total"))
    moments = (
        variants.fillna({"observed": 0})
        .groupBy(*EXPRESSION)
        .agg(
            F.count("*").alias("size"),
            F.max(F.when(F.col("is_itself"), pmi)).alias("own"),
            (exact_sum(pmi) / F.count("*")).alias("mean"),
            (exact_sum(pmi * pmi) / F.count("*")).alias("square"),
        )
    )
    variance = F.col("square") - F.col("mean") ** 2
    is_defined = (F.col("size") > MIN_VARIANTS) & (variance > 1e-9)
    z_score = F.when(is_defined, (F.col("own") - F.col("mean")) / F.sqrt(variance))
    return moments.select(*EXPRESSION, z_score.alias("lexical_fixedness"))


def vector_scores(compositions: DataFrame, types: DataFrame, candidates: DataFrame) -> DataFrame:
    fixedness = lexical_fixedness(compositions.select(*EXPRESSION, "substitutes"), types, candidates)
    return compositions.join(fixedness, EXPRESSION, "left")
