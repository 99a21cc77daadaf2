"""The ranking's weights fitted to gold, and what they are worth on expressions that the fit did not see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from idiom_spark.config import Ranking
from idiom_spark.config.signals import SIGNALS
from idiom_spark.errors import InputError
from idiom_spark.evaluation import metrics
from idiom_spark.evaluation.gold import LABELS, Gold
from idiom_spark.evaluation.metrics import Floats
from idiom_spark.evaluation.scoring import CONFIDENCE, POOLED
from idiom_spark.evaluation.selection import KEY, Selection, judged_candidates
from idiom_spark.store.published import Release

MIN_PER_CLASS = 10
MIN_GRADED = 20
FOLDS, REPEATS, RESAMPLES = 5, 5, 1000
# The priors' standard deviations, in logits: of each weight around its default, and of the defaults' common factor.
WEIGHT_SPREAD, FACTOR_SPREAD = 0.25, 5.0
# A percentile varies a third as much as a balanced label does, so it is three times the evidence.
GRADE_EVIDENCE = 3.0
DECIMALS = 4
SETTINGS = {"score": ("weights", "min_score"), "figurativeness": ("figurative_weights", "min_figurativeness")}


@dataclass(frozen=True)
class Settings:
    selection: Selection = field(default_factory=Selection)
    unlisted_wrong: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Task:
    """What one score should predict. `rows` has the signals, `truth` from 0 to 1, `list` and the gold's `entry`."""

    score: str
    target: str
    metric: str
    rows: pd.DataFrame

    @property
    def is_graded(self) -> bool:
        return self.metric == "spearman"


def fit(release: Release, gold: Gold, settings: Settings | None = None) -> dict[str, Any]:
    """What `fit --json` prints. Its `ranking` holds the settings to reuse."""
    settings = settings or Settings()
    judged, coverage = judged_candidates(release, gold, settings.selection, settings.unlisted_wrong)
    signals = _signals(release)
    # Sorted, so that a seed draws the same folds from any order of the gold or the release.
    rows = judged[[*KEY, "frequency", "entry", "label", "grade"]].join(signals, on=KEY).sort_values(KEY)
    tasks = [
        _labelled(rows, "score", "idiom+svc", "average_precision", ["idiom", "svc"], ["other"]) or _graded(rows),
        _labelled(rows, "figurativeness", "idiom_vs_svc", "roc_auc", ["idiom"], ["svc"]),
    ]
    if not any(tasks):
        found = ", ".join(f"{(rows['label'] == label).sum()} {label}" for label in LABELS)
        raise InputError(
            f"{gold.path}: too few judgements to fit. The ranking has {found} and {rows['grade'].count()} graded.\n"
            f"Fitting needs {MIN_PER_CLASS} idioms or svc and {MIN_PER_CLASS} others, or {MIN_PER_CLASS} idioms and "
            f"{MIN_PER_CLASS} svc, in patterns that have both; or {MIN_GRADED} grades that are not all equal. "
            "Label more with `export`, or add --unlisted-wrong if the gold lists every idiom."
        )
    ranking: dict[str, Any] = {}
    results = []
    for task in filter(None, tasks):
        fitted, result = _fit_task(task, signals, settings.seed)
        ranking |= fitted
        results.append(result)
    return {
        "release": str(release.folder),
        "settings": {"unlisted_wrong": settings.unlisted_wrong, "seed": settings.seed, "folds": FOLDS},
        "gold": coverage,
        "results": results,
        "ranking": ranking,
    }


def _signals(release: Release) -> pd.DataFrame:
    table = release.table("signals").astype({"pattern": str}).set_index(KEY).sort_index()
    if missing := sorted({*Ranking().weights, *Ranking().figurative_weights} - set(table.columns)):
        raise InputError(f"{release.folder}: the table `signals` lacks `{missing[0]}`. Run `rank` again.")
    return table[[name for name in SIGNALS if name in table.columns]].astype(float).fillna(0.0)


def _labelled(
    rows: pd.DataFrame, score: str, target: str, metric: str, right: list[str], wrong: list[str]
) -> Task | None:
    rows = rows[rows["label"].isin(right + wrong)]
    rows = rows.assign(truth=rows["label"].isin(right).astype(float), list=rows["pattern"])
    # Signals are standardised within a pattern, so one with a single class says nothing about them.
    rows = rows[rows.groupby("list")["truth"].transform("nunique") > 1]
    is_enough = min(rows["truth"].sum(), (1 - rows["truth"]).sum()) >= MIN_PER_CLASS
    return Task(score, target, metric, rows) if is_enough else None


def _graded(rows: pd.DataFrame) -> Task | None:
    """One list with each entry once, as `evaluate` pools them."""
    rows = rows[rows["grade"].notna()].sort_values(["frequency", *KEY], ascending=False).drop_duplicates("entry")
    if len(rows) < MIN_GRADED or rows["grade"].nunique() < 2:
        return None
    return Task("score", "grade", "spearman", rows.assign(truth=(rows["grade"].rank() - 0.5) / len(rows), list=POOLED))


def fit_weights(signals: Floats, truth: Floats, lists: np.ndarray, default: Floats, evidence: float = 1.0) -> Floats:
    """Logistic regression with an intercept for each list, whose weights are drawn to a multiple of the default."""
    design = np.column_stack([signals @ default, signals, lists[:, None] == np.unique(lists)])
    precision = np.r_[FACTOR_SPREAD**-2, np.full(len(default), WEIGHT_SPREAD**-2)]
    precision = np.pad(precision, (0, design.shape[1] - len(precision)))

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logits = design @ parameters
        value = evidence * (np.logaddexp(0, logits) - truth * logits).sum() + precision @ parameters**2 / 2
        return value, evidence * (special.expit(logits) - truth) @ design + precision * parameters

    # The defaults may fade as far as the labels say, but only single weights may turn against them.
    bounds = [(0.01, None)] + [(None, None)] * (len(precision) - 1)
    best = optimize.minimize(loss, np.zeros(len(precision)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[0] * default + best[1 : 1 + len(default)]


def _fit_task(task: Task, signals: pd.DataFrame, seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    weights_name, threshold_name = SETTINGS[task.score]
    default_weights: Mapping[str, float] = getattr(Ranking(), weights_name)
    default = np.array([default_weights.get(name, 0.0) for name in signals.columns])
    everything, values = signals.to_numpy(), task.rows[signals.columns].to_numpy()
    truth, lists = task.rows["truth"].to_numpy(), pd.factorize(task.rows["list"])[0]
    covariance = np.cov(everything, rowvar=False)

    def trained(on: np.ndarray) -> Floats:
        weights = fit_weights(values[on], truth[on], lists[on], default, GRADE_EVIDENCE if task.is_graded else 1.0)
        # With the default's spread, scores of different folds are comparable and `idiom_score` keeps its balance.
        wanted, variance = default @ covariance @ default, weights @ covariance @ weights
        return weights * np.sqrt(wanted / variance) if min(wanted, variance) > 0 else weights

    random = np.random.default_rng(seed)
    held_out = np.zeros(len(truth))
    for _ in range(REPEATS):
        fold = draw_folds(task.rows, random)
        for is_held in (fold == each for each in range(FOLDS)):
            held_out[is_held] += values[is_held] @ trained(~is_held) / REPEATS

    weights = trained(np.ones(len(truth), bool)).round(DECIMALS)
    if task.is_graded:
        # Grades say nothing of where idioms end, so as many candidates pass as by default.
        threshold = np.quantile(
            everything @ weights, (everything @ default < getattr(Ranking(), threshold_name)).mean()
        )
    else:
        threshold = np.quantile(values @ weights, 1 - truth.mean())
    fitted = {
        weights_name: {name: float(weight) for name, weight in zip(signals.columns, weights, strict=True) if weight},
        threshold_name: round(float(threshold), DECIMALS),
    }
    return fitted, _comparison(task, lists, values @ default, held_out, random)


def draw_folds(rows: pd.DataFrame, random: np.random.Generator) -> np.ndarray:
    """Each row's fold. Folds get like shares of each class, and the candidates of one gold entry stay together."""
    unlisted = pd.Series(-1.0 - np.arange(len(rows)), rows.index)
    group = pd.factorize(rows["entry"].astype(float).fillna(unlisted))[0]
    truth = rows["truth"].to_numpy()[np.unique(group, return_index=True)[1]]
    # Noise as wide as a tenth of the scale shuffles the grades locally, and the labels within their class.
    place = np.argsort(np.argsort(truth + random.uniform(0, 0.1, len(truth))))
    return (place % FOLDS)[group]


def _quality(task: Task, scores: Floats, truth: Floats, random: np.random.Generator) -> float:
    place = metrics.places(scores)
    if task.is_graded:
        return float(metrics.bootstrap_spearman(place, truth, 0, random)[0])
    return float(getattr(metrics, task.metric)(metrics.count_ties(place, truth))[0])


def _comparison(
    task: Task, lists: np.ndarray, default: Floats, fitted: Floats, random: np.random.Generator
) -> dict[str, Any]:
    """Both scores' quality on the same rows, and a paired bootstrap interval of the gain."""
    truth = task.rows["truth"].to_numpy()
    members = [np.flatnonzero(lists == each) for each in np.unique(lists)]

    def qualities(drawn: list[np.ndarray]) -> Floats:
        figures = np.array([[_quality(task, s[at], truth[at], random) for s in (default, fitted)] for at in drawn])
        # A list without a right item or without an order has no figure, for either score alike.
        known = ~np.isnan(figures).any(axis=1)
        sizes = np.array([len(at) for at in drawn])[known]
        return sizes @ figures[known] / sizes.sum() if known.any() else np.zeros(2)

    before, after = qualities(members)
    gains = [np.diff(qualities([random.choice(at, len(at)) for at in members]))[0] for _ in range(RESAMPLES)]
    low, high = np.quantile(gains, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    figures = {"default": before, "fitted": after, "gain": after - before, "low": low, "high": high}
    return {
        "score": task.score,
        "target": task.target,
        "metric": task.metric,
        "patterns": sorted(task.rows["pattern"].unique()),
        "rows": len(truth),
        "right": None if task.is_graded else int(truth.sum()),
        **{name: round(float(value), 6) for name, value in figures.items()},
        "verdict": "no better" if after <= before else "better" if low > 0 else "not clearly better",
    }
