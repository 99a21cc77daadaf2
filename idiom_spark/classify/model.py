"""A trained classifier: training it, calibrating it, using it, and keeping it in a file."""

import json
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import expit

from idiom_spark.classify import encoder, features, judge
from idiom_spark.classify.calibration import calibrate
from idiom_spark.classify.learners import Arrays, Features
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.methods import TRAINED, WITH_VECTORS
from idiom_spark.classify.space import Vocabulary, context_lemmas, word_space
from idiom_spark.classify.uses import LITERAL, Use
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, hashes
from idiom_spark.text.keys import expression_key

FORMAT = 1
USES_AT_ONCE = 1000
MAX_MODEL_MEGABYTES = 2000

# Calls a function on each batch of uses, here or on a cluster's executors.
Spread = Callable[[Callable[[list[Use]], Any], list[list[Use]]], list[Any]]


def here(function: Callable[[list[Use]], Any], batches: list[list[Use]]) -> list[Any]:
    return list(map(function, batches))


def batches_of(uses: Sequence[Use]) -> list[list[Use]]:
    return [[use.window() for use in uses[n : n + USES_AT_ONCE]] for n in range(0, len(uses), USES_AT_ONCE)]


@dataclass(frozen=True)
class View:
    """All that a method needs to turn a use (an expression in one sentence) into a row of features."""

    method: str
    encoder: str
    vocabulary: Vocabulary = field(default_factory=lambda: Vocabulary.of([]))
    vectors: Array = field(default_factory=lambda: np.empty((0, 0)))  # of the words, or the examples' direction

    @classmethod
    def of(cls, method: str, uses: Sequence[Use], language: str, name: str, file: dict[str, Array] | None) -> "View":
        lexis = lexis_of(language)
        if method in WITH_VECTORS:
            # The expression's own words need vectors too.
            texts = [
                [*words, *lexis.key(use.expression).split()]
                for use, words in zip(uses, context_lemmas(uses, lexis), strict=True)
            ]
            return cls(method, "", *word_space(texts, file))
        if method == "words":
            return cls(method, "", *features.clue_space(uses, lexis))
        return cls(method, name, vectors=judge.example_direction(name))

    def features(self, uses: Sequence[Use], language: str) -> Features:
        lexis = lexis_of(language)
        space = uses, lexis, self.vocabulary, self.vectors
        match self.method:
            case "encoder":
                return encoder.encode(self.encoder, uses)
            case "words":
                return features.word_features(*space)
            case "katz":
                return features.meanings(*space)
            case "p-idf" | "p-tf-idf":
                return features.projections(*space, tf=self.method == "p-tf-idf")
            case _:
                return features.scatters(*space)

    def prior(self, rows: Features) -> Array:
        """The log odds of each use before any training. Only an encoder has an opinion, from its examples."""
        return judge.along(rows, self.vectors) if self.method == "encoder" else np.zeros(rows.shape[0])

    def all_features(self, uses: Sequence[Use], language: str, spread: Spread = here) -> Features:
        blocks = spread(partial(self.features, language=language), batches_of(uses))
        return sparse.csr_array(sparse.vstack(blocks)) if sparse.issparse(blocks[0]) else np.vstack(blocks)


@dataclass(frozen=True)
class Model:
    view: View
    language: str
    expressions: dict[str, int]  # each key with its number of uses, in the learner's order
    learned: Arrays
    calibration: Array  # a row for the expressions that it has not seen, and one for those that it has

    @classmethod
    def fit(cls, view: View, uses: Sequence[Use], rows: Features, language: str) -> "Model":
        """Train and calibrate on labelled uses, whose features are `rows`. Their order does not change the model."""
        order = np.argsort(hashes(pa.array([f"{use.expression}\t{use.label}\t{use.tagged()}" for use in uses])))
        keys = [lexis_of(language).key(uses[number].expression) for number in order]
        names, expression, counts = np.unique(keys, return_inverse=True, return_counts=True)
        data = rows[order], expression, np.array([uses[number].label != LITERAL for number in order])
        learner, expressions = TRAINED[view.method], dict(zip(names.tolist(), counts.tolist(), strict=True))
        calibration = calibrate(learner, *data, view.prior(data[0]))
        if view.method == "encoder":  # for unseen expressions it weighs errors as the examples do
            calibration[0, -1] -= np.log(judge.LITERAL_WEIGHT)
        return cls(view, language, expressions, learner.fit(*data), calibration)

    def places_of(self, uses: Sequence[Use], language: str) -> list[int]:
        """Where in `expressions` each use's expression is, however it is written. -1 if the model has not seen it."""
        by_name = {name: place for place, name in enumerate(self.expressions)}
        by_key = {expression_key(name, language): place for name, place in by_name.items()}
        name_of, texts = lexis_of(language).key, [use.expression for use in uses]
        return [by_name.get(name_of(text), by_key.get(expression_key(text, language), -1)) for text in texts]

    def probabilities_of(self, uses: Sequence[Use], rows: Features, language: str) -> Array:
        expression = np.array(self.places_of(uses, language))
        slope, trust, intercept = self.calibration[(expression >= 0).astype(int)].T
        scores = TRAINED[self.view.method].score(self.learned, rows, expression)
        return expit(slope * scores + trust * self.view.prior(rows) + intercept)

    def _of_batch(self, uses: Sequence[Use], language: str) -> Array:
        return self.probabilities_of(uses, self.view.features(uses, language), language)

    def probabilities(self, uses: Sequence[Use], language: str, spread: Spread = here) -> Array:
        """The probability that each use is idiomatic. The expression's words must be marked in each."""
        return np.concatenate(spread(partial(self._of_batch, language=language), batches_of(uses)))

    def save(self, path: Path) -> None:
        about = {name: getattr(self.view, name) for name in ("method", "encoder")} | {
            "format": FORMAT,
            "language": self.language,
            "expressions": self.expressions,
            "words": self.view.vocabulary.words.tolist(),
        }
        arrays: dict[str, Any] = {f"learned_{name}": values for name, values in self.learned.items()}
        arrays |= {"idf": self.view.vocabulary.idf, "vectors": self.view.vectors, "calibration": self.calibration}
        np.savez_compressed(path, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Read what `save` wrote. The file holds only numbers and JSON, so reading it runs no code."""
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_MEGABYTES * 10**6:
                    raise ValueError(f"over {MAX_MODEL_MEGABYTES:,} MB")
            with np.load(path, allow_pickle=False) as file:
                arrays, about = dict(file), json.loads(file["about"].tobytes())
            if about["format"] != FORMAT or about["method"] not in TRAINED:
                raise ValueError("written by another version")
            vocabulary = Vocabulary(np.array(about["words"], object), arrays["idf"])
            view = View(about["method"], about["encoder"], vocabulary, arrays["vectors"])
            learned = {name.removeprefix("learned_"): arrays[name] for name in arrays if name.startswith("learned_")}
            return cls(view, about["language"], about["expressions"], learned, arrays["calibration"])
        except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                f"{path} is not a model that can be read ({getattr(error, 'strerror', None) or error}). "
                "Name the model.npz that `classify --train` wrote, or train again."
            ) from None
