"""Every measure of a release against gold, by pattern and language."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from idiom_spark.errors import InputError
from idiom_spark.evaluation import metrics
from idiom_spark.evaluation.gold import LABELS, Gold
from idiom_spark.evaluation.metrics import Floats
from idiom_spark.evaluation.selection import KEY, Selection, check_names, judged_candidates
from idiom_spark.store.published import Release

BASELINE = "log_likelihood"
CONFIDENCE = 0.95
COMBINED = "combined"  # the language of the values in `rankings`
MEAN = "(mean)"  # the pattern of a mean over patterns
POOLED = "(pooled)"  # the pattern of all graded candidates as one list
RIGHT_LABELS = {"idiom": ["idiom"], "idiom+svc": ["idiom", "svc"]}
MIN_GRADED = 3  # two points always correlate perfectly


@dataclass(frozen=True)
class Settings:
    """What to evaluate. Without `measures`, all are taken that the release's manifest lists."""

    selection: Selection = field(default_factory=Selection)
    measures: Sequence[str] = ()
    unlisted_wrong: bool = False
    k: Sequence[int] = (10, 50, 100)
    resamples: int = 1000
    seed: int = 0


class Figure(NamedTuple):
    """Which list, measure and metric a figure belongs to."""

    pattern: str
    language: str
    measure: str
    target: str
    metric: str
    k: int | None = None


def evaluate(release: Release, gold: Gold, settings: Settings | None = None) -> dict[str, Any]:
    """What `evaluate --json` prints. `pandas.DataFrame(result["results"])` has one figure a row."""
    settings = settings or Settings()
    judged, coverage = judged_candidates(release, gold, settings.selection, settings.unlisted_wrong)
    values = _signed_values(release, judged, settings.measures)
    lists = dict(_lists(judged))
    samples: dict[Figure, Floats] = {}  # the figure itself, then its resamples
    missing = {}
    for pattern, rows in lists.items():
        for (language, measure), all_values in values.items():
            column = all_values.loc[rows.index]
            missing[pattern, language, measure] = int(column.isna().sum())
            for name, sample in _score(column, rows, pattern, settings):
                samples[Figure(pattern, language, measure, *name)] = sample
    samples |= _means(samples)
    return {
        "release": str(release.folder),
        "settings": {**asdict(settings), "confidence": CONFIDENCE, "baseline": BASELINE},
        "gold": coverage,
        "patterns": {pattern: _counts(rows) for pattern, rows in lists.items()},
        "results": [
            {
                **figure._asdict(),
                **_estimate(sample),
                "baseline": _number(samples.get(figure._replace(language=COMBINED, measure=BASELINE), [np.nan])[0]),
                "missing": missing.get(figure[:3]),
            }
            for figure, sample in samples.items()
        ],
    }


def precision_recall_curves(release: Release, gold: Gold, settings: Settings | None = None) -> pd.DataFrame:
    """Points to plot: `pattern`, `language`, `measure`, `target`, `rank`, `recall`, `precision`."""
    settings = settings or Settings()
    judged, _ = judged_candidates(release, gold, settings.selection, settings.unlisted_wrong)
    values = _signed_values(release, judged, settings.measures)
    curves = {
        (pattern, language, measure, target): metrics.precision_recall(
            column.loc[rows.index], rows["label"].isin(right)
        )
        for pattern, rows in judged[judged["label"].isin(LABELS)].groupby("pattern")
        for (language, measure), column in values.items()
        if column.loc[rows.index].notna().any()
        for target, right in RIGHT_LABELS.items()
    }
    names = ["pattern", "language", "measure", "target"]
    if not curves:
        return pd.DataFrame(columns=[*names, "rank", "recall", "precision"])
    return pd.concat(curves, names=names).reset_index(names).reset_index(drop=True)


def _signed_values(release: Release, judged: pd.DataFrame, asked: Sequence[str]) -> dict[tuple[str, str], pd.Series]:
    """A column per language and measure, in which high is idiomatic."""
    signs = release.manifest.get("measures", {})
    if not signs or not set(signs) <= set(judged.columns):
        raise InputError(f"{release.folder}: the manifest does not list the measures of `rankings`. Run `rank` again.")
    check_names(asked, signs, "measure")
    signs = {name: sign for name, sign in signs.items() if not asked or name in asked or name == BASELINE}
    columns = {(COMBINED, name): sign * judged[name].astype(float) for name, sign in signs.items()}
    if (release.folder / "alignment_scores").is_dir():
        for language, scores in release.table("alignment_scores").groupby("language", observed=True):
            own = judged[KEY].join(scores.set_index(KEY), on=KEY)
            columns |= {
                (str(language), name): sign * own[name].astype(float) for name, sign in signs.items() if name in own
            }
    return columns


def _lists(judged: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for pattern, rows in judged.groupby("pattern"):
        yield str(pattern), rows
    graded = judged[judged["grade"].notna()]
    if graded["pattern"].nunique() > 1:
        # A compound that the parser saw both as N-N and as A-N counts once.
        once = graded.sort_values(["frequency", *KEY], ascending=False).drop_duplicates("entry")
        yield POOLED, once.assign(label="")


def _score(
    values: pd.Series, rows: pd.DataFrame, pattern: str, settings: Settings
) -> Iterator[tuple[tuple[str, str, int | None], Floats]]:
    """One measure's figures on one list: each target, metric and k, with its bootstrap samples."""
    # A stream per pattern: options that leave out other patterns or measures do not move an interval.
    random = np.random.default_rng([settings.seed, zlib.crc32(pattern.encode())])
    place = metrics.places(values)
    is_label = {label: (rows["label"] == label).to_numpy(dtype=bool) for label in LABELS}
    labelled = np.logical_or.reduce(list(is_label.values()))
    positive, graded = is_label["idiom"] | is_label["svc"], rows["grade"].notna().to_numpy()
    # Without a single value there is no order to judge, only chance.
    unless_empty = np.nan if values.isna().all() else 1.0

    if labelled.any():
        names = [("average_precision", None), *(("precision_at_k", k) for k in settings.k)]
        functions: list[Callable] = [
            metrics.average_precision,
            *(partial(metrics.precision_at, k=k) for k in settings.k),
        ]
        for target, right in RIGHT_LABELS.items():
            is_right = np.logical_or.reduce([is_label[label] for label in right])
            ties = metrics.count_ties(place[labelled], is_right[labelled])
            samples = metrics.bootstrap_ties(ties, functions, settings.resamples, random)
            for (metric, k), sample in zip(names, samples, strict=True):
                yield (target, metric, k), sample * unless_empty
    if is_label["idiom"].any() and is_label["svc"].any():
        ties = metrics.count_ties(place[positive], is_label["idiom"][positive])
        (sample,) = metrics.bootstrap_ties(ties, [metrics.roc_auc], settings.resamples, random)
        yield ("idiom_vs_svc", "roc_auc", None), sample * unless_empty
    if graded.sum() >= MIN_GRADED:
        grades = rows["grade"].to_numpy(dtype=float)[graded]
        yield ("grade", "spearman", None), metrics.bootstrap_spearman(place[graded], grades, settings.resamples, random)


def _means(samples: dict[Figure, Floats]) -> dict[Figure, Floats]:
    """Average precision averaged over the patterns, as in Mündelein's tables."""
    parts = defaultdict(list)
    for figure, sample in samples.items():
        if figure.metric == "average_precision":
            parts[figure._replace(pattern=MEAN)].append(sample)
    return {figure: np.mean(part, axis=0) for figure, part in parts.items() if len(part) > 1}


def _counts(rows: pd.DataFrame) -> dict[str, int]:
    labels = {label: int((rows["label"] == label).sum()) for label in LABELS}
    unlisted, graded = int(rows["entry"].isna().sum()), int(rows["grade"].notna().sum())
    return {"candidates": len(rows), **labels, "unlisted": unlisted, "graded": graded}


def _estimate(sample: Floats) -> dict[str, float | None]:
    drawn = sample[1:][~np.isnan(sample[1:])]  # a resample without a right item has no average precision
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(drawn, [tail, 1 - tail]) if len(drawn) else (np.nan, np.nan)
    return {"value": _number(sample[0]), "low": _number(low), "high": _number(high)}


def _number(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)
