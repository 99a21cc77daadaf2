"""One ranking from many measures. It needs no labels: each signal is standardised among its pattern's candidates."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.arrays import Groups, hashes_of
from idiom_spark.config import Ranking
from idiom_spark.exchange import gather, pieces, scatter
from idiom_spark.measures.association import best_first
from idiom_spark.signals import HEAD_IDIOMATICITY, KIN, SCORE_IN_IDIOM_SCORE, SIGNALS, TRANSLATION, UNUSUAL_TRANSLATION
from idiom_spark.tables import ALIGNMENT_SCORES, MEASUREMENTS, STANDARD, Batches

EXPRESSION = ["pattern", "lemmas"]
# With this many occurrences, a signal counts half.
HALF_EVIDENCE = 5
PATTERN_BUCKETS = 16
# The thesis averages these over the languages. The others weigh each language by its occurrences.
PLAIN_MEANS = ("entropy", "entropy_no_link_one", "entropy_no_link_many", "pda")


def measurements(candidates: DataFrame, alignment_scores: DataFrame, vector_scores: DataFrame) -> DataFrame:
    """Every measure of every candidate, as measured and on the common scale. One task takes a whole pattern."""

    def cut(side: str) -> Callable[[pa.RecordBatch], Batches]:
        return lambda rows: pieces(side, rows, hashes_of(rows["pattern"]), PATTERN_BUCKETS)

    own = candidates.join(vector_scores, EXPRESSION, "left")
    own = own.select([name for name in own.columns if name in MEASUREMENTS.columns or name == "head"])
    sides = [scatter(own, cut("expressions")), scatter(alignment_scores, cut("languages"))]
    return gather(sides, combine, MEASUREMENTS, PATTERN_BUCKETS)


def combine(expressions: pa.RecordBatch, languages: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
    own = expressions.to_pandas().sort_values(EXPRESSION, ignore_index=True)
    translated = (languages or ALIGNMENT_SCORES.batch(0)).to_pandas().sort_values("language")
    row = pd.MultiIndex.from_frame(own[EXPRESSION]).get_indexer(pd.MultiIndex.from_frame(translated[EXPRESSION]))
    expression, aligned = Groups(row, len(own)), translated["aligned"].to_numpy()

    signals = _by_rank(own, [name for name in SIGNALS if name not in TRANSLATION | KIN], ["pattern"])
    for name in map(str, signals):
        signals[name] *= own["frequency"] / (own["frequency"] + HALF_EVIDENCE) if SIGNALS[name].noisy else 1
    # Languages differ in how freely they link, so each is ranked by itself, and then counts by its occurrences.
    ranks = _by_rank(translated, list(TRANSLATION), ["pattern", "language"])
    for name in TRANSLATION:
        is_known = translated[name].notna().to_numpy()
        own[name] = expression.mean(translated[name].to_numpy(), is_known * (1 if name in PLAIN_MEANS else aligned))
        signals[name] = expression.sum(ranks[name].fillna(0) * aligned) / (
            expression.sum(is_known * aligned) + HALF_EVIDENCE
        )
    head, unusual = own.pop("head"), signals[list(UNUSUAL_TRANSLATION)].mean(axis=1)
    own[HEAD_IDIOMATICITY] = _mean_of_others(unusual, [own["pattern"], head]).where(head.str.endswith("/V"))
    signals[HEAD_IDIOMATICITY] = _by_rank(own, [HEAD_IDIOMATICITY], ["pattern"])
    own["aligned"] = expression.sum(aligned).astype(int)

    trust = (1 - own["repetition"] ** 2) * (1 - own["borrowed_share"] ** 2)
    signals = signals.fillna(0.0)
    signals = signals.where(signals <= 0, signals.mul(trust, axis=0)).add_prefix(STANDARD)
    columns = {name: pa.array(column.to_numpy(), from_pandas=True) for name, column in own.join(signals).items()}
    yield MEASUREMENTS.batch(len(own), **columns)


def _mean_of_others(values: pd.Series, group: list[pd.Series]) -> pd.Series:
    """Nearer to 0 the fewer they are. `bringen` forms many expressions, so its next one is likelier to be one too."""
    grouped = values.groupby(group)
    return (grouped.transform("sum") - values) / (grouped.transform("size") - 1 + HALF_EVIDENCE)


def standard_signals(measurements: DataFrame) -> DataFrame:
    return measurements.select(*EXPRESSION, *(F.col(STANDARD + name).alias(name) for name in SIGNALS))


def _by_rank(rows: pd.DataFrame, names: list[str], group: list[str]) -> pd.DataFrame:
    """Ranks within the group, scaled to mean 0 and variance 1, and high for idioms."""
    grouped = rows.groupby(group)[names]
    middle = (grouped.rank() - 0.5) / grouped.transform("count") - 0.5
    return middle * [SIGNALS[name].direction * 12**0.5 for name in names]


def _weighted(weights: Mapping[str, float]) -> Column:
    return sum((weight * F.col(STANDARD + name) for name, weight in sorted(weights.items())), F.lit(0.0))


def rankings(measurements: DataFrame, settings: Ranking, support_patterns: Sequence[str]) -> DataFrame:
    """`support_patterns` are those with a verb and a noun, which alone can be support-verb constructions."""
    scores = {"score": _weighted(settings.weights), "figurativeness": _weighted(settings.figurative_weights)}
    is_svc = F.col("pattern").isin(list(support_patterns))
    kind = (
        F.when(F.col("score") < settings.min_score, "other")
        .when(F.col("figurativeness") >= settings.min_figurativeness, "idiom")
        .otherwise(F.when(is_svc, "svc").otherwise("other"))
    )
    order = Window.partitionBy("pattern").orderBy(best_first(settings.by), F.desc("frequency"), "lemmas")
    return (
        measurements.withColumns(scores)
        .withColumns({"idiom_score": F.col("figurativeness") + SCORE_IN_IDIOM_SCORE * F.col("score"), "kind": kind})
        .withColumn("rank", F.row_number().over(order))
    )
