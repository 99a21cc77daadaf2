"""From a learner's scores to probabilities, by Platt's (1999) method on uses that it was not trained on."""

import numpy as np
from scipy import optimize
from scipy.special import expit

from idiom_spark.classify.learners import Features, Learner
from idiom_spark.execution.arrays import Array, places

FOLDS = 5
PRIOR_DEVIATION = 0.3  # of the prior's weight, which is 1 until the labels say otherwise
MIN_SLOPE = 0.1  # in log odds per standard deviation. On a few uses, chance could turn the scores upside down.


def calibrate(learner: Learner, features: Features, expression: Array, is_idiomatic: Array, prior: Array) -> Array:
    """The weights of `platt` for unseen expressions, and those for seen ones.

    Scores mean less for an expression that was not in training, so whole expressions are held out for the first.
    """
    by_use = places(np.zeros_like(expression), is_idiomatic, expression) % FOLDS
    by_size = np.argsort(np.argsort(-np.bincount(expression), kind="stable")) % FOLDS
    by_expression = by_size[expression] if expression.max() + 1 >= FOLDS else by_use
    weights = []
    for folds, asked in ((by_expression, np.full_like(expression, -1)), (by_use, expression)):
        scores = np.zeros(len(expression))
        for fold in np.unique(folds):
            kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            learned = learner.fit(features[kept], expression[kept], is_idiomatic[kept])
            scores[held] = learner.score(learned, features[held], asked[held])
        weights.append(platt(scores, is_idiomatic, prior))
    return np.array(weights)


def platt(scores: Array, is_idiomatic: Array, prior: Array) -> tuple[float, float, float]:
    """Weights for the score and for `prior`, which are log odds from elsewhere, and an intercept.

    The targets stop short of 0 and 1, so that a few uses never give certainty.
    """
    idiomatic, literal = is_idiomatic.sum(), (~is_idiomatic).sum()
    targets = np.where(is_idiomatic, (idiomatic + 1) / (idiomatic + 2), 1 / (literal + 2))
    mean, spread = scores.mean(), scores.std() if scores.std() > 1e-9 else 1.0
    design = np.c_[(scores - mean) / spread, prior, np.ones(len(scores))]

    def loss(weights: Array) -> tuple[float, Array]:
        odds, pull = design @ weights, np.array([0, weights[1] - 1, 0]) / PRIOR_DEVIATION
        value = (np.logaddexp(0, odds) - targets * odds).sum() + pull @ pull / 2
        return value, (expit(odds) - targets) @ design + pull / PRIOR_DEVIATION

    bounds = [(MIN_SLOPE, None), (0, None), (None, None)]
    slope, trust, intercept = optimize.minimize(loss, [1, 1, 0], jac=True, bounds=bounds).x
    return slope / spread, trust, intercept - slope * mean / spread
