"""From occurrences to expressions."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.config import Pattern
from idiom_spark.packed import SEPARATOR, lemma_of, words_of

# The dictionary also splits `Verbraucher` into `Verb` and `Raucher`. True parts of compounds occur alone too.
MIN_USES_OF_PART = 3


def usages(sentences: DataFrame) -> DataFrame:
    """How often each expression is worded in each way."""
    wording = ("key", "inner", "forms", "citation", "phrase", "companion", "variant")
    return sentences.select(F.inline("occurrences")).groupBy(*wording).count()


def types(usages: DataFrame, vocabulary: DataFrame, patterns: Sequence[Pattern]) -> DataFrame:
    """Every expression, however rare, since the margins count them all."""
    counts = usages.groupBy("key").agg(F.sum("count").alias("frequency"), F.min("inner").alias("inner"))
    counts = counts.select(
        "*", F.substring_index("key", SEPARATOR, 1).alias("pattern"), words_of(F.col("key")).alias("raw")
    )
    slots = range(max(len(pattern.words) for pattern in patterns))
    for slot in slots:
        known = vocabulary.toDF(f"raw{slot}", f"repaired{slot}", f"uses{slot}")
        counts = counts.withColumn(f"raw{slot}", F.get("raw", slot)).join(known, f"raw{slot}", "left")

    compounds = [pattern.name for pattern in patterns if any("compound" in word.relation for word in pattern.words)]
    is_split = F.col("pattern").isin(compounds) & (F.col("inner") > 0)
    parts_occur = reduce(
        and_, (F.col(f"raw{slot}").isNull() | (F.ifnull(f"uses{slot}", F.lit(0)) >= MIN_USES_OF_PART) for slot in slots)
    )
    words = [F.coalesce(f"repaired{slot}", f"raw{slot}") for slot in slots]
    merged = (
        counts.where(~is_split | parts_occur)
        .groupBy("pattern", F.concat_ws(" ", *map(lemma_of, words)).alias("lemmas"))
        .agg(
            F.sort_array(F.collect_list("key")).alias("keys"),
            F.split(F.array_min(F.collect_list(F.concat_ws(SEPARATOR, *words))), SEPARATOR).alias("words"),
            F.sum("frequency").alias("frequency"),
        )
    )
    root = F.coalesce(*(F.when(F.col("pattern") == pattern.name, pattern.root) for pattern in patterns))
    others = [F.when(root != slot, F.get("words", slot)) for slot in slots]
    return merged.select("*", F.get("words", root).alias("head"), F.concat_ws(SEPARATOR, *others).alias("dependent"))
