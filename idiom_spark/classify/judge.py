"""Literal or idiomatic, without labels: what an encoder has learned from the program's examples, and some cues."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import expit

from idiom_spark.classify import encoder
from idiom_spark.classify.forms import recurs, variant
from idiom_spark.classify.lexis import lexis_of, read_data
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use, without_tags
from idiom_spark.execution.arrays import Array
from idiom_spark.execution.shipping import Shipped

RIDGE = 6.0
# Literal uses are rare, and what users look for. In fitting, one counts as much as this many idiomatic ones.
LITERAL_WEIGHT = 1.5
ALONE_WORDS, RUNNING_WORDS = 6, 20  # around the expression


@cache
def fitted() -> dict[str, Any]:
    """What `python -m benchmarks.judge` writes: the signals' `weights`, and the default encoder's `direction`."""
    return json.loads((files(__package__) / "judge.json").read_text(encoding="utf-8"))


def examples() -> list[Use]:
    """The labelled uses that come with the program. Each pair is an expression of its own."""
    uses = []
    for language, pairs in read_data("examples").items():
        for number, pair in enumerate(pairs):
            for text, label in zip(pair, (IDIOMATIC, LITERAL), strict=True):
                tagged = text.replace("[", "<b>").replace("]", "</b>")
                uses.append(Use(f"{language}-{number}-{label}", f"{language}{number}", *without_tags(tagged), label))
    return uses


def direction_of(vectors: Array, uses: Sequence[Use]) -> Array:
    """Ridge regression from the marked words' vectors to the labels: a weight for each dimension, and a bias."""
    vectors = np.hsplit(vectors, 2)[0]
    mean, spread = vectors.mean(axis=0, dtype=float), vectors.std(axis=0, dtype=float) + 1e-6
    rows, targets = (vectors - mean) / spread, np.array([1 if use.label == IDIOMATIC else -1 for use in uses])
    weights = np.linalg.solve(rows @ rows.T + RIDGE * rows.shape[1] * np.eye(len(rows)), targets) @ rows / spread
    return np.append(weights, -mean @ weights)


@cache
def example_direction(name: str) -> Array:
    """The examples' direction, in log odds. Encoding them takes seconds, so the default encoder's is stored."""
    is_stored = name == encoder.DEFAULT_ENCODER
    found = np.array(fitted()["direction"]) if is_stored else direction_of(encoder.encode(name, examples()), examples())
    return fitted()["weights"]["examples"] * found


def along(vectors: Array, direction: Array) -> Array:
    return np.hsplit(vectors, 2)[0] @ direction[:-1] + direction[-1]


def cues_of(uses: Sequence[Use], language: str) -> dict[str, Array]:
    """Whether a word stands inside the expression's phrase, whether its noun comes again nearby, and the prior.

    In running text most uses are idiomatic. A short sentence on its own is more often an example, of either reading.
    """
    lexis, words = lexis_of(language), [len(use.context()) for use in uses]
    return {
        "running_text": np.interp(words, (ALONE_WORDS, RUNNING_WORDS), (0, 1)),
        "modified": np.array(["*" in variant(use, lexis) for use in uses], float),
        "recurs": np.array([recurs(use, lexis) for use in uses], float),
    }


@dataclass(frozen=True)
class Judge:
    """Gives the probability that a use is idiomatic. It sees nothing but that use, so any batch gives the same."""

    encoder: str
    language: str
    copy: Shipped | None = None  # of the encoder's folder, for executors
    direction: Array | None = None  # in place of the examples'

    def __call__(self, uses: Sequence[Use]) -> Array:
        if self.copy:
            encoder.COPIES[self.encoder] = self.copy.path()
        uses = [lexis_of(self.language).without_articles(use).window() for use in uses]
        return self.of_vectors(uses, encoder.encode(self.encoder, uses))

    def of_vectors(self, uses: Sequence[Use], vectors: Array) -> Array:
        weights = fitted()["weights"]
        odds = along(vectors, example_direction(self.encoder) if self.direction is None else self.direction)
        cues = sum(weights[name] * values for name, values in cues_of(uses, self.language).items())
        return expit(odds + cues)
