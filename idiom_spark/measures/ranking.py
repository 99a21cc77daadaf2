"""One ranking from many measures. It needs no labels: each signal is standardised among its pattern's candidates."""

from collections.abc import Iterable, Mapping, Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import Ranking
from idiom_spark.measures.association import best_first
from idiom_spark.measures.sums import exact_sum, weighted_mean
from idiom_spark.signals import SCORE_IN_IDIOM_SCORE, SIGNALS, TRANSLATION

EXPRESSION = ["pattern", "lemmas"]
# With this many occurrences, a signal counts half.
HALF_EVIDENCE = 10
MAX_Z = 4.0
# The thesis averages these over the languages. The others weigh each language by its occurrences.
PLAIN_MEANS = ("entropy", "entropy_no_link_one", "entropy_no_link_many", "pda")


def measurements(
    candidates: DataFrame, profiles: DataFrame, alignment_scores: DataFrame, vector_scores: DataFrame
) -> DataFrame:
    """Every measure of every candidate, with the languages combined."""

    def combined(name: str) -> Column:
        plain = F.try_divide(exact_sum(F.col(name)), F.count(name))
        return (plain if name in PLAIN_MEANS else weighted_mean(F.col(name), F.col("aligned"))).alias(name)

    translated = alignment_scores.groupBy(*EXPRESSION).agg(
        F.sum("aligned").alias("aligned"), *map(combined, TRANSLATION)
    )
    measured = candidates.join(profiles, EXPRESSION, "inner").join(translated, EXPRESSION, "left")
    return measured.join(vector_scores, EXPRESSION, "left").fillna({"aligned": 0})


def _z_scores(rows: DataFrame, names: Iterable[str], group: Sequence[str]) -> DataFrame:
    """The columns as z-scores within their group, signed so that high is idiomatic."""

    def scaled(name: str) -> Column:
        value = F.col(name) * SIGNALS[name].direction
        return F.signum(value) * F.log1p(F.abs(value)) if SIGNALS[name].skewed else value

    def moment(name: str, power: int) -> Column:
        return F.try_divide(exact_sum(F.col(name) ** power, bits=24), F.count(name)).alias(f"{name}_{power}")

    def z_score(name: str) -> Column:
        mean = F.col(f"{name}_1")
        variance = F.col(f"{name}_2") - mean**2
        # Below this, a variance is the rounding error of a constant.
        z = F.when(variance > 1e-5, (F.col(name) - mean) / F.sqrt(variance))
        return F.when(z > MAX_Z, MAX_Z).when(z < -MAX_Z, -MAX_Z).otherwise(z)

    rows = rows.withColumns({name: scaled(name) for name in names})
    moments = rows.groupBy(*group).agg(*(moment(name, power) for name in names for power in (1, 2)))
    return rows.join(F.broadcast(moments), list(group), "inner").select(
        *(z_score(name).alias(name) if name in names else name for name in rows.columns)
    )


def standard_signals(measurements: DataFrame, alignment_scores: DataFrame) -> DataFrame:
    """Each signal on one scale, and drawn towards the pattern's mean as far as the evidence is thin or doubtful."""
    # Languages differ in how freely they link, so each is standardised by itself.
    by_language = _z_scores(alignment_scores, list(TRANSLATION), ["pattern", "language"])
    translated = by_language.groupBy(*EXPRESSION).agg(
        *(weighted_mean(F.col(name), F.col("aligned")).alias(name) for name in TRANSLATION)
    )
    others = [name for name in SIGNALS if name not in TRANSLATION]
    z = _z_scores(measurements.drop(*TRANSLATION), others, ["pattern"]).join(translated, EXPRESSION, "left")
    trust = (1 - F.col("repetition") ** 2) * (1 - F.col("borrowed_share") ** 2)

    def signal(name: str) -> Column:
        evidence = F.col("aligned" if name in TRANSLATION else "frequency")
        value = F.ifnull(name, F.lit(0.0))
        value = value * evidence / (evidence + HALF_EVIDENCE) if SIGNALS[name].noisy else value
        return (value * F.when(value > 0, F.col("trust")).otherwise(1.0)).alias(name)

    return z.withColumn("trust", trust).select(*EXPRESSION, *map(signal, SIGNALS))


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
