"""How well uses were labelled. Literal is the class to find, and `both` and `undecidable` count as not literal."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from idiom_spark.classify.uses import LITERAL, Use
from idiom_spark.errors import InputError

BINS = 10
FIGURES = ("accuracy", "balanced_accuracy", "precision", "recall", "f1")


def figures(is_literal: np.ndarray, called_literal: np.ndarray) -> dict[str, float | None]:
    """A figure is None where it would divide by zero."""

    def share(part: float, whole: float) -> float | None:
        return float(part / whole) if whole else None

    hits, literal, called = (is_literal & called_literal).sum(), is_literal.sum(), called_literal.sum()
    recall, specificity = share(hits, literal), share((~is_literal & ~called_literal).sum(), (~is_literal).sum())
    return {
        "accuracy": share((is_literal == called_literal).sum(), len(is_literal)),
        "balanced_accuracy": None if recall is None or specificity is None else (recall + specificity) / 2,
        "precision": share(hits, called),
        "recall": recall,
        "f1": share(2 * hits, literal + called),
    }


def calibration_error(is_idiomatic: np.ndarray, probability: np.ndarray) -> float:
    """The mean gap between probability and observed share, over bins of equal width (Naeini et al. 2015)."""
    bins = np.minimum(probability * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probability - is_idiomatic)).sum() / len(bins))


def summary(rows: pd.DataFrame) -> dict[str, Any]:
    is_literal, known = rows["is_literal"].to_numpy(bool), rows.dropna(subset="probability")
    truth, probability = ~known["is_literal"].to_numpy(bool), known["probability"].to_numpy(float)
    return {
        "uses": len(rows),
        "literal": int(is_literal.sum()),
        **figures(is_literal, rows["label"].eq(LITERAL).fillna(False).to_numpy(bool)),
        "brier": float(np.mean((probability - truth) ** 2)) if len(known) else None,
        "calibration_error": calibration_error(truth, probability) if len(known) else None,
        "baseline": figures(is_literal, np.zeros_like(is_literal)),
    }


def evaluate_labels(labels: pd.DataFrame, gold: Sequence[Use], name: str) -> dict[str, Any]:
    """`labels` is the table `token_labels`. A use that got no label counts as called idiomatic."""
    judged = [(use.id, use.expression, use.label == LITERAL) for use in gold if use.label]
    if not judged:
        raise InputError(f"{name}: no use is labelled. Fill in the column `label`.")
    rows = labels.merge(pd.DataFrame(judged, columns=["id", "expression", "is_literal"]), on=["id", "expression"])
    if rows.empty:
        raise InputError(
            f"{name}: no use has the id and the expression of one that was classified, such as "
            f"`{labels['id'].iloc[0]}`, `{labels['expression'].iloc[0]}`. Give the file that --input named."
        )
    groups = {"all": rows, "seen": rows[rows["trained"] > 0], "unseen": rows[rows["trained"] == 0]}
    return {
        "gold": {
            "file": name,
            "labelled": len(judged),
            "matched": len(rows),
            "not_found": int(rows["label"].isna().sum()),
        },
        "methods": sorted(rows["method"].dropna().unique()),
        **{group: summary(own) if len(own) else None for group, own in groups.items()},
        "expressions": {str(expression): summary(own) for expression, own in rows.groupby("expression")},
    }
