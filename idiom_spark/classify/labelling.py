"""Labelling the user's own uses, by any method that needs no corpus."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.special import expit

from idiom_spark.classify import encoder, unlabelled
from idiom_spark.classify.judge import Judge, example_direction
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.model import Model, Spread, View, batches_of, here
from idiom_spark.classify.tables import TOKEN_LABELS
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use, marks_text
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array

MIN_PER_LABEL = 2


def training_uses(uses: Sequence[Use], name: str) -> list[Use]:
    """Those with a label and marks."""
    kept = [use for use in uses if use.label and use.marks]
    literal, idiomatic = (sum(use.label == label for use in kept) for label in (LITERAL, IDIOMATIC))
    if min(literal, idiomatic) < MIN_PER_LABEL:
        raise InputError(
            f"{name} has {literal:,} literal and {idiomatic:,} idiomatic uses in which the expression was found. "
            f"Training needs at least {MIN_PER_LABEL} of each. Label more, or drop --train."
        )
    return kept


def train(
    method: str,
    uses: Sequence[Use],
    language: str,
    encoder_name: str = encoder.DEFAULT_ENCODER,
    vectors: dict[str, Array] | None = None,
    spread: Spread = here,
) -> Model:
    view = View.of(method, uses, language, encoder_name, vectors)
    return Model.fit(view, uses, view.all_features(uses, language, spread), language)


def without_labels(
    method: str,
    uses: Sequence[Use],
    language: str,
    encoder_name: str = encoder.DEFAULT_ENCODER,
    vectors: dict[str, Array] | None = None,
    spread: Spread = here,
) -> Array:
    """The probability that each use is idiomatic. All methods but `examples` take both readings as equally likely."""
    lexis = lexis_of(language)
    match method:
        case "examples":
            judge = Judge(encoder_name, language, direction=example_direction(encoder_name))
            return np.concatenate(spread(judge, batches_of(uses)))
        case "cues":
            return expit(unlabelled.cues(uses, lexis))
        case "canonical":
            scores = unlabelled.canonical_form(uses, lexis)
        case "cohesion":
            scores = unlabelled.cohesion(uses, lexis, vectors)
        case _:
            scores = unlabelled.diff(uses, lexis, components=method == "diff-words")
    return expit(unlabelled.SLOPES[method] * scores)


def label_table(
    uses: Sequence[Use], probabilities: Array, methods: Sequence[str], trained: Sequence[int] | None, threshold: float
) -> pa.Table:
    """A row for each use. `probabilities` and `methods` are of those that have marks."""
    is_found = np.array([bool(use.marks) for use in uses])
    place = pa.array(np.cumsum(is_found) - 1, mask=~is_found)
    rows = TOKEN_LABELS.batch(
        len(uses),
        **{name: [getattr(use, name) for use in uses] for name in ("id", "expression", "text")},
        label=pa.array(np.where(probabilities >= threshold, IDIOMATIC, LITERAL)).take(place),
        probability=pa.array(probabilities).take(place),
        method=pa.array(methods).take(place),
        trained=trained,
        marks=[marks_text(use.marks) for use in uses],
    )
    return pa.Table.from_batches([rows])
