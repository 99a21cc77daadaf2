"""From features to scores, where above 0 is idiomatic.

Each learner knows the expressions of its training set by number, and any other as -1. What it has learned is arrays.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit

from idiom_spark.execution.arrays import Array, distinct, rows_of
from idiom_spark.measures.vectors.cells import incidence
from idiom_spark.measures.vectors.space import unit

Arrays = dict[str, Array]
Features = Any  # a dense or a sparse matrix with a row for each use
KERNEL_ROWS = 8000


class Learner(Protocol):
    def fit(self, features: Features, expression: Array, is_idiomatic: Array) -> Arrays: ...

    def score(self, learned: Arrays, features: Features, expression: Array) -> Array: ...


@dataclass(frozen=True)
class Logistic:
    """On sparse features: weights for all expressions, and each one's own on top. The fields are prior deviations."""

    shared: float
    own: float
    own_bias: float = 1.0
    bias: float = 3.0

    def fit(self, features: sparse.csr_array, expression: Array, is_idiomatic: Array) -> Arrays:
        # An expression only gets weights for the features that it has.
        learned = {"columns": distinct(_own_columns(features, expression)), "size": np.array(expression.max() + 1)}
        design = self._design(learned, features, expression)

        def loss(weights: Array) -> tuple[float, Array]:
            scores = design @ weights
            value = (np.logaddexp(0, scores) - is_idiomatic * scores).sum() + weights @ weights / 2
            return value, design.T @ (expit(scores) - is_idiomatic) + weights

        def curvature(weights: Array, step: Array) -> Array:
            if not np.array_equal(weights, at[0]):
                at[:] = weights.copy(), expit(design @ weights)
            return design.T @ (at[1] * (1 - at[1]) * (design @ step)) + step

        at = [np.empty(0), np.empty(0)]
        found = optimize.minimize(
            loss, np.zeros(design.shape[1]), jac=True, hessp=curvature, method="trust-ncg", options={"gtol": 0.1}
        )
        return learned | {"weights": found.x.astype(np.float32)}

    def score(self, learned: Arrays, features: sparse.csr_array, expression: Array) -> Array:
        return self._design(learned, features, expression) @ learned["weights"]

    def _design(self, learned: Arrays, features: sparse.csr_array, expression: Array) -> sparse.csr_array:
        size, known = len(expression), np.flatnonzero((expression >= 0) & (expression < learned["size"]))
        columns, wanted = learned["columns"], _own_columns(features, expression)
        place = np.searchsorted(columns, wanted)
        has = np.append(columns, np.iinfo(np.int64).max)[place] == wanted
        own = sparse.csr_array((features.data[has], (rows_of(features.indptr)[has], place[has])), (size, len(columns)))
        blocks = [
            sparse.csr_array(np.full((size, 1), self.bias)),
            incidence(known, expression[known], (size, int(learned["size"]))) * self.own_bias,
            features * self.shared,
            own * self.own,
        ]
        return sparse.csr_array(sparse.hstack(blocks, format="csr", dtype=float))


@dataclass(frozen=True)
class Kernel:
    """Kernel ridge regression on an encoder's vectors. Uses of one expression count as more alike than others."""

    context: float = 0.6  # the weight of the vectors' second half
    sharpness: float = 1.5
    own: float = 0.5
    own_bias: float = 0.05
    ridge: float = 0.5

    def fit(self, features: Array, expression: Array, is_idiomatic: Array) -> Arrays:
        """A large training set is solved in parts, whose results are averaged (Zhang et al. 2015)."""
        scale = np.repeat(np.array([1, self.context], np.float32), features.shape[1] // 2) / (
            features.std(axis=0) + 1e-6
        )
        learned = {"mean": features.mean(axis=0), "scale": scale, "expression": expression}
        uses, targets = self._placed(learned, features), np.where(is_idiomatic, 1, -1).astype(np.float32)
        weights, parts = np.zeros(len(uses), np.float32), math.ceil(len(uses) / KERNEL_ROWS)
        for own in (np.arange(start, len(uses), parts) for start in range(parts)):
            part = uses[own]
            kernel = self._kernel(part @ part.T, expression[own], expression[own])
            kernel[np.diag_indices(len(own))] += self.ridge
            weights[own] = linalg.cho_solve(linalg.cho_factor(kernel.T, overwrite_a=True), targets[own]) / parts
        return learned | {"uses": uses.astype(np.float16), "weights": weights}

    def score(self, learned: Arrays, features: Array, expression: Array) -> Array:
        uses, scores = self._placed(learned, features), np.zeros(len(features))
        for own in (slice(start, start + 2000) for start in range(0, len(learned["uses"]), 2000)):
            cosines = uses @ learned["uses"][own].astype(np.float32).T
            scores += self._kernel(cosines, expression, learned["expression"][own]) @ learned["weights"][own]
        return scores

    @staticmethod
    def _placed(learned: Arrays, features: Array) -> Array:
        return unit((features - learned["mean"]) * learned["scale"])

    def _kernel(self, cosines: Array, rows: Array, columns: Array) -> Array:
        kernel = np.exp(self.sharpness * (cosines - 1)) + 1
        same = rows[:, None] == columns
        kernel[same] += self.own * cosines[same] + self.own_bias
        return kernel


def _own_columns(features: sparse.csr_array, expression: Array) -> Array:
    return expression[rows_of(features.indptr)].astype(np.int64) * features.shape[1] + features.indices


def cosine_distance(features: Array, centres: Array) -> Array:
    return 1 - (unit(features) * unit(centres)).sum(axis=1)


def frobenius_distance(features: Array, centres: Array) -> Array:
    return np.linalg.norm(features - centres, axis=1)


def spectral_distance(features: Array, centres: Array) -> Array:
    """Each row is a symmetric matrix."""
    side = round(features.shape[1] ** 0.5)
    return np.abs(np.linalg.eigvalsh((features - centres).reshape(-1, side, side))).max(axis=1)


@dataclass(frozen=True)
class Nearest:
    """The mean of each expression's literal uses, and of its idiomatic ones. If it has none, those of all serve."""

    distance: Callable[[Array, Array], Array]

    def fit(self, features: Array, expression: Array, is_idiomatic: Array) -> Arrays:
        learned = {}
        for name, rows in (("literal", np.flatnonzero(~is_idiomatic)), ("idiomatic", np.flatnonzero(is_idiomatic))):
            members = incidence(expression[rows], rows, (expression.max() + 2, len(expression)))
            sums, counts = members.astype(np.float32) @ features, members.sum(axis=1)[:, None]
            centres = np.where(counts > 0, sums / np.maximum(counts, 1), sums.sum(axis=0) / max(len(rows), 1))
            learned[name] = centres.astype(np.float32)
        return learned

    def score(self, learned: Arrays, features: Array, expression: Array) -> Array:
        rows = np.minimum(expression, len(learned["literal"]) - 1)  # the last row is that of all expressions
        return self.distance(features, learned["literal"][rows]) - self.distance(features, learned["idiomatic"][rows])
