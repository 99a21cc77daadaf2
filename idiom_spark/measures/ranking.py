"""One ranking from many measures. It needs no labels: each signal is standardised among its pattern's candidates."""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import Ranking
from idiom_spark.groups import map_groups
from idiom_spark.measures.association import best_first
from idiom_spark.measures.sums import exact_sum, weighted_mean
from idiom_spark.signals import DOUBTS, SCORE_IN_IDIOM_SCORE, SIGNALS, TRANSLATION
from idiom_spark.tables import STANDARD_SIGNALS

EXPRESSION = ["pattern", "lemmas"]
# With this many occurrences, a signal counts half.
HALF_EVIDENCE = 5
# The thesis averages these over the languages. The others weigh each language by its occurrences.
PLAIN_MEANS = ("entropy", "entropy_no_link_one", "entropy_no_link_many", "pda")


def measurements(candidates: DataFrame, alignment_scores: DataFrame, vector_scores: DataFrame) -> DataFrame:
    """Every measure of every candidate, with the languages combined."""

    def combined(name: str) -> Column:
        plain = F.try_divide(exact_sum(F.col(name)), F.count(name))
        return (plain if name in PLAIN_MEANS else weighted_mean(F.col(name), F.col("aligned"))).alias(name)

    translated = alignment_scores.groupBy(*EXPRESSION).agg(
        F.sum("aligned").alias("aligned"), *map(combined, TRANSLATION)
    )
    measured = candidates.join(translated, EXPRESSION, "left")
    return measured.join(vector_scores, EXPRESSION, "left").fillna({"aligned": 0})


def standard_signals(measurements: DataFrame, alignment_scores: DataFrame) -> DataFrame:
    """Each signal on one scale, and drawn towards the pattern's middle as far as the evidence is thin or doubtful."""
    own = measurements.select(*EXPRESSION, "frequency", *DOUBTS, *(name for name in SIGNALS if name not in TRANSLATION))
    rows = own.unionByName(alignment_scores, allowMissingColumns=True)
    return map_groups(rows.withColumn("group", F.xxhash64("pattern")), "group", _standardise, STANDARD_SIGNALS)


def _standardise(batch: pa.RecordBatch) -> pa.RecordBatch:
    rows = batch.to_pandas().sort_values([*EXPRESSION, "language"]).set_index(EXPRESSION)
    own, translated = rows[rows["language"].isna()], rows[rows["language"].notna()]
    signals = _by_rank(own, [name for name in SIGNALS if name not in TRANSLATION], ["pattern"])
    weight = own["frequency"] / (own["frequency"] + HALF_EVIDENCE)
    signals = signals.apply(lambda column: column * weight if SIGNALS[column.name].noisy else column)

    # Languages differ in how freely they link, so each is ranked by itself, and then counts by its occurrences.
    ranks = _by_rank(translated, list(TRANSLATION), ["pattern", "language"])
    evidence = ranks.notna().mul(translated["aligned"], axis=0).groupby(EXPRESSION).sum()
    signals = signals.join(
        ranks.mul(translated["aligned"], axis=0).groupby(EXPRESSION).sum() / (evidence + HALF_EVIDENCE)
    )

    trust = (1 - own["repetition"] ** 2) * (1 - own["borrowed_share"] ** 2)
    signals = signals.fillna(0.0).astype(float)
    signals = signals.where(signals <= 0, signals.mul(trust, axis=0)).reset_index()
    return STANDARD_SIGNALS.batch(len(signals), **{name: signals[name].to_numpy() for name in signals})


def _by_rank(rows: pd.DataFrame, names: list[str], group: list[str]) -> pd.DataFrame:
    """Ranks within the group, as scores with mean 0 and variance 1 that are high for idioms. Outliers count as ranks."""
    grouped = rows.groupby(group)[names]
    middle = (grouped.rank() - 0.5) / grouped.transform("count") - 0.5
    return middle * [SIGNALS[name].direction * 12**0.5 for name in names]


def _weighted(weights: Mapping[str, float]) -> Column:
    return sum((weight * F.col(name) for name, weight in sorted(weights.items())), F.lit(0.0))


def rankings(
    measurements: DataFrame, signals: DataFrame, settings: Ranking, support_patterns: Sequence[str]
) -> DataFrame:
    """`support_patterns` are those with a verb and a noun, which alone can be support-verb constructions."""
    scores = signals.select(
        *EXPRESSION,
        _weighted(settings.weights).alias("score"),
        _weighted(settings.figurative_weights).alias("figurativeness"),
    )
    is_svc = F.col("pattern").isin(list(support_patterns))
    kind = (
        F.when(F.col("score") < settings.min_score, "other")
        .when(F.col("figurativeness") >= settings.min_figurativeness, "idiom")
        .otherwise(F.when(is_svc, "svc").otherwise("other"))
    )
    order = Window.partitionBy("pattern").orderBy(best_first(settings.by), F.desc("frequency"), "lemmas")
    return (
        measurements.join(scores, EXPRESSION, "inner")
        .withColumns({"idiom_score": F.col("figurativeness") + SCORE_IN_IDIOM_SCORE * F.col("score"), "kind": kind})
        .withColumn("rank", F.row_number().over(order))
        .repartition(1)
        .sortWithinPartitions("pattern", "rank")
    )
