"""Rankings from many measures. Each signal is standardised among its pattern's candidates."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add, and_

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, expression_id
from idiom_spark.config import Ranking
from idiom_spark.config.signals import (
    HEAD_IDIOMATICITY,
    KIN,
    OF_WORDS,
    SIGNALS,
    TRANSLATION,
    UNUSUAL_TRANSLATION,
)
from idiom_spark.execution.ranks import with_row_number, with_tied_ranks
from idiom_spark.execution.sums import exact_sum, in_fixed_point, weighted_mean, weighted_sum
from idiom_spark.measures.idiomaticity import idiom_score
from idiom_spark.measures.kinds import kind
from idiom_spark.measures.margins import best_first
from idiom_spark.schemas import DESCRIPTION
from idiom_spark.schemas.packed import class_of

# With this many occurrences, a signal counts half.
HALF_EVIDENCE = 5
# The thesis averages these over the languages. The others weigh each language by its occurrences.
PLAIN_MEANS = ("entropy", "entropy_no_link_one", "entropy_no_link_many", "pda")
PIECE_CUES = ("overshadowed", "one_word", "lacks_head", "lacks_end")
OWN_SIGNALS = [name for name in SIGNALS if name not in TRANSLATION | KIN]


def measurements(
    candidates: DataFrame,
    expressions: DataFrame,
    fixedness: DataFrame,
    alignment_scores: DataFrame,
    vector_scores: DataFrame,
) -> DataFrame:
    """Every measure of every candidate, with the translation measures averaged over the languages."""
    aligned = F.col("aligned")
    means = (
        weighted_mean(F.col(name), F.lit(1) if name in PLAIN_MEANS else aligned).alias(name)
        for name in (*TRANSLATION, *OF_WORDS)
    )
    translated = alignment_scores.groupBy(expression_id().alias("id")).agg(F.sum(aligned).alias("aligned"), *means)
    return (
        candidates.join(expressions.select("id", *DESCRIPTION), "id", "inner")
        .join(fixedness, "id", "left")
        .join(translated, "id", "left")
        .join(vector_scores.withColumn("id", expression_id()).drop(*EXPRESSION), "id", "left")
        .withColumn("aligned", F.coalesce(aligned, F.lit(0)))
    )


def standard_rank() -> Column:
    """The middle of a row's `with_tied_ranks`, on a scale with mean 0 and variance 1."""
    return ((F.col("first_rank") + F.col("last_rank") - 1) / 2 / F.col("group_size") - 0.5) * 12**0.5


def signal_ranks(measurements: DataFrame, alignment_scores: DataFrame) -> DataFrame:
    """Each measure by its rank in the pattern: high is idiomatic, and 0 is average or unknown.

    Languages differ in how freely they link, so each is ranked by itself, and then counts by its occurrences.
    """
    names = [*OWN_SIGNALS, *TRANSLATION]

    def by_signal(rows: DataFrame, signals: Sequence[str], group: Column, weight: str) -> DataFrame:
        values = F.posexplode(F.array(*signals)).alias("place", "value")
        long = rows.select(expression_id().alias("id"), group.alias("group"), F.col(weight).alias("weight"), values)
        return long.withColumn("signal", F.col("place") + names.index(signals[0])).dropna(subset="value")

    values = by_signal(measurements, OWN_SIGNALS, F.xxhash64("pattern"), "evidence").unionByName(
        by_signal(alignment_scores, list(TRANSLATION), F.xxhash64("pattern", "language"), "aligned")
    )
    signal, weight = F.col("signal"), F.col("weight")
    direction = F.lit([SIGNALS[name].direction for name in names])[signal]
    prior_weight = F.lit([HALF_EVIDENCE * SIGNALS[name].noisy for name in names])[signal]
    shrunk = (
        with_tied_ranks(values, ["group", "signal"], "value")
        .select("id", "signal", "weight", standard_rank().alias("rank"))
        .repartition("id")
        .groupBy("id", "signal")
        .agg((direction * weighted_sum(F.col("rank"), weight) / (F.sum(weight) + prior_weight)).alias("rank"))
    )
    wide = shrunk.groupBy("id").pivot("signal", list(range(len(names)))).max("rank").toDF("id", *names).fillna(0.0)
    trust = (1 - F.col("repetition") ** 2) * (1 - F.col("borrowed_share") ** 2)
    described = measurements.select("id", *EXPRESSION, "head", trust.alias("trust"))
    return described.join(wide, "id", "inner").withColumn(HEAD_IDIOMATICITY, head_idiomaticity())


def head_idiomaticity() -> Column:
    """How unusually the verb's other expressions are translated. It is nearer to 0 the fewer they are."""
    unusual = reduce(add, map(F.col, UNUSUAL_TRANSLATION)) / len(UNUSUAL_TRANSLATION)
    same_head = Window.partitionBy(F.xxhash64("pattern", "head"))
    others = exact_sum(unusual, same_head) - in_fixed_point(unusual)
    return F.when(class_of(F.col("head")) == "V", others / (F.count("*").over(same_head) - 1 + HALF_EVIDENCE))


def standard_signals(signal_ranks: DataFrame) -> DataFrame:
    """The ranks that the scores add up. Doubts weaken only what speaks for an expression."""
    has_verb = signal_ranks.select("id", "pattern", HEAD_IDIOMATICITY).dropna()
    kin = with_tied_ranks(has_verb, ["pattern"], HEAD_IDIOMATICITY).select(
        "id", standard_rank().alias(HEAD_IDIOMATICITY)
    )
    ranks = signal_ranks.drop(HEAD_IDIOMATICITY).join(kin, "id", "left").fillna(0.0, HEAD_IDIOMATICITY)
    trust = F.col("trust")
    return ranks.withColumns({name: F.least(F.col(name), F.col(name) * trust) for name in SIGNALS})


def weighted_signals(weights: Mapping[str, float]) -> Column:
    return reduce(add, (weight * F.col(name) for name, weight in sorted(weights.items())))


def scored(
    measurements: DataFrame,
    signal_ranks: DataFrame,
    signals: DataFrame,
    weights: Mapping[str, float],
    figurative_weights: Mapping[str, float],
) -> DataFrame:
    """The measurements with the two scores that compare an expression with the others of its pattern."""
    scores = signals.select(
        expression_id().alias("id"),
        weighted_signals(weights).alias("score"),
        weighted_signals(figurative_weights).alias("figurativeness"),
    )
    return measurements.join(scores, "id", "inner").join(signal_ranks.select("id", HEAD_IDIOMATICITY), "id", "inner")


def rankings(scored: DataFrame, idiom_signals: DataFrame, settings: Ranking) -> DataFrame:
    doubts = (F.abs(name) <= abs(settings.idiom_weights.get(name, 0.0)) / 2 for name in PIECE_CUES)
    is_whole = reduce(and_, doubts)
    sums = idiom_signals.select(
        expression_id().alias("id"), idiom_score().alias("idiom_score"), is_whole.alias("is_whole")
    )
    rows = scored.join(sums, "id", "inner").withColumn("kind", kind(settings))
    return with_row_number(rows, "rank", ["pattern"], best_first(settings.by), F.desc("frequency"), "lemmas")
