"""From features to scores, where above 0 is idiomatic.

Each learner knows the expressions of its training set by number, and any other as -1. What it has learned is arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from idiom_spark.arrays import Array, rows_of
from idiom_spark.measures.vectors.cells import incidence
from idiom_spark.measures.vectors.space import unit

Arrays = dict[str, Array]
Features = Any  # a dense or a sparse matrix with a row for each use
MAX_STEPS = 200


class Learner(Protocol):
    def fit(self, features: Features, expression: Array, is_idiomatic: Array) -> Arrays: ...

    def score(self, learned: Arrays, features: Features, expression: Array) -> Array: ...


def logistic_regression(
    score: Callable[[Array], Array], gradient: Callable[[Array], Array], size: int, targets: Array
) -> Array:
    """The likeliest weights under a standard normal prior. `score` is linear, and `gradient` its transpose."""

    def loss(weights: Array) -> tuple[float, Array]:
        scores = score(weights.astype(np.float32)).astype(float)
        errors = (expit(scores) - targets).astype(np.float32)
        return (np.logaddexp(0, scores) - targets * scores).sum() + weights @ weights / 2, gradient(errors) + weights

    options = {"maxiter": MAX_STEPS, "ftol": 1e-5}
    return optimize.minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x.astype(np.float32)


@dataclass(frozen=True)
class Logistic:
    """Weights for all expressions, and on top of them each one's own. The fields are their priors' deviations."""

    shared: float
    own: float
    own_bias: float = 1.0
    bias: float = 3.0

    def fit(self, features: Features, expression: Array, is_idiomatic: Array) -> Arrays:
        size = features.shape[1]
        # Of sparse features, an expression only gets weights for those that it has.
        columns = np.unique(_own_columns(features, expression)) if sparse.issparse(features) else np.empty(0, int)
        learned = {"columns": columns, "expressions": np.array(expression.max() + 1)}
        design = self._design(learned, features, expression)
        if sparse.issparse(features):
            weights = logistic_regression(design.dot, design.T.dot, design.shape[1], is_idiomatic)
            return learned | {"weights": weights}
        width = design.shape[1]

        def score(weights: Array) -> Array:
            return design @ weights[:width] + features @ weights[width:] * self.shared

        def gradient(errors: Array) -> Array:
            return np.r_[design.T @ errors, errors @ features * self.shared]

        return learned | {"weights": logistic_regression(score, gradient, width + size, is_idiomatic)}

    def score(self, learned: Arrays, features: Features, expression: Array) -> Array:
        design, weights = self._design(learned, features, expression), learned["weights"]
        scores = design @ weights[: design.shape[1]]
        return scores if sparse.issparse(features) else scores + features @ weights[design.shape[1] :] * self.shared

    def _design(self, learned: Arrays, features: Features, expression: Array) -> sparse.csr_array:
        size, known = len(expression), np.flatnonzero((expression >= 0) & (expression < learned["expressions"]))
        biases = incidence(known, expression[known], (size, int(learned["expressions"])))
        blocks = [sparse.csr_array(np.full((size, 1), self.bias)), biases * self.own_bias]
        if sparse.issparse(features):
            columns, wanted = learned["columns"], _own_columns(features, expression)
            place = np.searchsorted(columns, wanted)
            has = np.append(columns, np.iinfo(np.int64).max)[place] == wanted
            own = (features.data[has], (rows_of(features.indptr)[has], place[has]))
            blocks += [features * self.shared, sparse.csr_array(own, (size, len(columns))) * self.own]
        return sparse.csr_array(sparse.hstack(blocks, format="csr", dtype=np.float32))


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
