"""How far people agree. Votes are a frame with a row per expression and a column per person, NaN where none."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

ALL_PATTERNS = "(all)"
CLASSES = {"apart": {}, "merged": {"svc": "idiom"}}


def cohen_kappa(first: pd.Series, second: pd.Series) -> float | None:
    """Cohen's kappa (1960) on the rows that both labelled. None without such rows, or if all have one label."""
    both = first.notna() & second.notna()
    if not both.any():
        return None
    first, second = first[both], second[both]
    chance = (first.value_counts(normalize=True) * second.value_counts(normalize=True)).sum()
    return _beyond_chance((first == second).mean(), chance)


def fleiss_kappa(counts: np.ndarray) -> float | None:
    """Fleiss's kappa (1971), from votes per item and class. Every item with two votes or more has the same weight."""
    counts = counts[counts.sum(axis=1) >= 2]
    if not len(counts):
        return None
    voters = counts.sum(axis=1, keepdims=True)
    agreeing_pairs = (counts * (counts - 1) / (voters * (voters - 1))).sum(axis=1)
    shares = (counts / voters).mean(axis=0)
    return _beyond_chance(agreeing_pairs.mean(), (shares**2).sum())


def count_votes(votes: pd.DataFrame) -> pd.DataFrame:
    """A column per label that occurs, with each row's number of votes for it."""
    labels = sorted(votes.melt()["value"].dropna().unique())
    return pd.DataFrame({label: votes.eq(label).sum(axis=1) for label in labels}, index=votes.index)


def agreement(votes: pd.DataFrame) -> list[dict[str, Any]]:
    """The agreement on all expressions and on each pattern, with idiom and svc apart and merged."""
    parts = {ALL_PATTERNS: votes}
    if votes.index.get_level_values("pattern").nunique() > 1:
        parts |= {str(pattern): part for pattern, part in votes.groupby(level="pattern") if pattern}
    return [
        {"pattern": pattern, "classes": classes, **_summary(part.replace(merges))}
        for pattern, part in parts.items()
        for classes, merges in CLASSES.items()
    ]


def _summary(votes: pd.DataFrame) -> dict[str, Any]:
    pairs = [_pair(votes[[first, second]].dropna()) for first, second in combinations(votes.columns, 2)]
    return {
        "expressions": int((votes.count(axis=1) >= 2).sum()),
        "agreement": _mean([pair["agreement"] for pair in pairs]),
        "cohen_kappa": _mean([pair["cohen_kappa"] for pair in pairs]),
        "fleiss_kappa": fleiss_kappa(count_votes(votes).to_numpy()),
        "pairs": pairs,
    }


def _pair(shared: pd.DataFrame) -> dict[str, Any]:
    first, second = shared.iloc[:, 0], shared.iloc[:, 1]
    return {
        "people": list(shared.columns),
        "expressions": len(shared),
        "agreement": float((first == second).mean()) if len(shared) else None,
        "cohen_kappa": cohen_kappa(first, second),
    }


def _beyond_chance(observed: float, chance: float) -> float | None:
    return None if np.isclose(chance, 1, rtol=0, atol=1e-12) else float((observed - chance) / (1 - chance))


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
