"""One ranking from many measures. It needs no labels: each signal is standardised among its pattern's candidates."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.keys import expression_ids
from idiom_spark.config import Ranking
from idiom_spark.config.signals import (
    HEAD_IDIOMATICITY,
    KIN,
    SCORE_IN_IDIOM_SCORE,
    SIGNALS,
    TRANSLATION,
    UNUSUAL_TRANSLATION,
    VECTORS,
)
from idiom_spark.corpus.exchange import gather, scatter
from idiom_spark.execution.arrays import Coded, Groups, places
from idiom_spark.measures.by_pattern import PATTERN_BUCKETS, best_first, by_pattern
from idiom_spark.schemas import (
    ALIGNMENT_SCORES,
    CANDIDATES,
    MEASUREMENTS,
    RANKINGS,
    STANDARD,
    STANDARD_SIGNALS,
    VECTOR_SCORES,
)

EXPRESSION = ["pattern", "lemmas"]
# With this many occurrences, a signal counts half.
HALF_EVIDENCE = 5
# The thesis averages these over the languages. The others weigh each language by its occurrences.
PLAIN_MEANS = ("entropy", "entropy_no_link_one", "entropy_no_link_many", "pda")


def measurements(candidates: DataFrame, alignment_scores: DataFrame, vector_scores: DataFrame) -> DataFrame:
    """Every measure of every candidate, as measured and on the common scale."""
    own = [name for name in CANDIDATES.columns if name in MEASUREMENTS.columns or name == "head"]
    sides = [
        scatter(candidates, partial(by_pattern, "expressions"), own),
        scatter(alignment_scores, partial(by_pattern, "languages"), list(ALIGNMENT_SCORES.columns)),
        scatter(vector_scores, partial(by_pattern, "vectors"), list(VECTOR_SCORES.columns)),
    ]
    return gather(sides, combine, MEASUREMENTS, PATTERN_BUCKETS)


def combine(
    expressions: pa.RecordBatch, languages: pa.RecordBatch | None = None, vectors: pa.RecordBatch | None = None
) -> Iterator[pa.RecordBatch]:
    def places_in(rows: pa.RecordBatch, other: pa.RecordBatch) -> pa.Array:
        return pc.index_in(*(pa.array(expression_ids(each["pattern"], each["lemmas"])) for each in (rows, other)))

    expressions = expressions.sort_by([(name, "ascending") for name in EXPRESSION])
    vectors, languages = vectors or VECTOR_SCORES.batch(0), (languages or ALIGNMENT_SCORES.batch(0)).sort_by("language")
    vectors = vectors.select(list(VECTORS)).take(places_in(expressions, vectors))
    own, translated = expressions.to_pandas().assign(**vectors.to_pandas()), languages.to_pandas()
    row = places_in(languages, expressions).to_numpy()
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
    def renamed(rows: pa.RecordBatch) -> pa.RecordBatch:
        return STANDARD_SIGNALS.taken(rows, **{name: rows[STANDARD + name] for name in SIGNALS})

    columns = [*EXPRESSION, *(STANDARD + name for name in SIGNALS)]
    return STANDARD_SIGNALS.from_rows(measurements, columns, lambda batches: map(renamed, batches))


def _by_rank(rows: pd.DataFrame, names: list[str], group: list[str]) -> pd.DataFrame:
    """Ranks within the group, scaled to mean 0 and variance 1, and high for idioms."""
    grouped = rows.groupby(group)[names]
    middle = (grouped.rank() - 0.5) / grouped.transform("count") - 0.5
    return middle * [SIGNALS[name].direction * 12**0.5 for name in names]


def rankings(measurements: DataFrame, settings: Ranking, support_patterns: Sequence[str]) -> DataFrame:
    """`support_patterns` are those with a verb and a noun, which alone can be support-verb constructions."""

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        score, figurativeness = (
            sum(
                (weight * rows[STANDARD + name].to_numpy() for name, weight in sorted(weights.items())),
                np.zeros(len(rows)),
            )
            for weights in (settings.weights, settings.figurative_weights)
        )
        is_svc = Coded.of(rows["pattern"]).isin(support_patterns)
        kind = np.select([score < settings.min_score, figurativeness >= settings.min_figurativeness, is_svc], [0, 1, 2])
        scored = RANKINGS.taken(
            rows,
            score=score,
            figurativeness=figurativeness,
            idiom_score=figurativeness + SCORE_IN_IDIOM_SCORE * score,
            kind=pa.array(["other", "idiom", "svc"]).take(kind),
        )
        return by_pattern("rows", scored)

    def rank(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        order = [
            ("pattern", "ascending"),
            best_first(settings.by),
            ("frequency", "descending"),
            ("lemmas", "ascending"),
        ]
        rows = rows.sort_by(order)
        yield RANKINGS.taken(rows, rank=places(Coded.of(rows["pattern"]).codes) + 1)

    weighted = {STANDARD + name for name in (*settings.weights, *settings.figurative_weights)}
    columns = [name for name in MEASUREMENTS.columns if name in RANKINGS.columns or name in weighted]
    return gather([scatter(measurements, cut, columns)], rank, RANKINGS, PATTERN_BUCKETS)
