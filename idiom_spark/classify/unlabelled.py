"""The methods that need no labels. Each scores all uses together; above 0 is idiomatic."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from idiom_spark.classify.forms import recurs, variant_shares
from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.space import Vocabulary, context_lemmas, unit_rows, word_space
from idiom_spark.classify.uses import Use
from idiom_spark.execution.arrays import Array
from idiom_spark.measures.vectors.cells import incidence
from idiom_spark.text.keys import expression_key

# The log odds for one unit of each cue, and of each method's score, when both readings are equally likely beforehand.
# They come from logistic regression on the training set of KONVENS 2021.
CUE_WEIGHTS = {"variant": 1.2, "word_length": 0.5, "recurs": -1.2, "abstract": 18.0, "forms": 6.5, "words": 8.5}
SLOPES = {"canonical": 0.27, "diff-forms": 2.9, "diff-words": 9.0, "cohesion": 0.8}
CLUSTER_PROBABILITY = 0.6
USUAL_VARIANT_SHARE, USUAL_RECURRENCE = 0.79, 0.06


def canonical_form(uses: Sequence[Use], lexis: Lexis) -> Array:
    """Cook, Fazly and Stevenson (2007): a use in a canonical form is idiomatic."""
    return np.where(variant_shares(uses, lexis)[1], 1.0, -1.0)


def diff(uses: Sequence[Use], lexis: Lexis, components: bool) -> Array:
    """Cook et al.'s Diff methods: is the context nearer to those of the canonical uses, or to a literal meaning?

    That is made of the other uses' contexts, or with `components` of those that have the expression's single words.
    """
    lemmas = context_lemmas(uses, lexis)
    vocabulary = Vocabulary.of(lemmas)
    counts = vocabulary.counts(lemmas)
    contexts, is_canonical = unit_rows(vocabulary.weighted(counts)), variant_shares(uses, lexis)[1]
    keys = [expression_key(use.expression, lexis.language.code) for use in uses]
    _, firsts, expression = np.unique(keys, return_index=True, return_inverse=True)

    def uses_where(flags: Array) -> sparse.csr_array:
        return incidence(expression[flags], np.flatnonzero(flags), (len(firsts), len(uses)))

    literal = uses_where(~is_canonical)
    if components:  # each word weighs the same, however common it is
        has_word = counts.sign()
        shares = has_word.multiply(1 / has_word.sum(axis=0)[None])
        own_words = vocabulary.counts(lexis.key(uses[first].expression).split() for first in firsts)
        literal = sparse.csr_array(own_words @ shares.T)
    return _cosines(contexts, expression, uses_where(is_canonical)) - _cosines(contexts, expression, literal)


def _cosines(contexts: sparse.csr_array, expression: Array, members: sparse.csr_array) -> Array:
    """The cosine of each context with the sum of its expression's `members`, leaving the context itself out."""
    cosines = np.zeros(len(expression))
    for number in range(members.shape[0]):
        own, weights = np.flatnonzero(expression == number), members[[number]]
        total, weight = (weights @ contexts).toarray()[0], weights[:, own].toarray()[0]
        products, is_filled = contexts[own] @ total, np.diff(contexts[own].indptr) > 0
        squares = total @ total - 2 * weight * products + weight**2 * is_filled
        cosines[own] = np.where(squares > 1e-5, products - weight * is_filled, 0) / np.sqrt(np.maximum(squares, 1e-5))
    return cosines


def cohesion(uses: Sequence[Use], lexis: Lexis, file: dict[str, Array] | None) -> Array:
    """Sporleder and Li (2009): a use is literal if its words are as related to the context as the others are."""
    lemmas = context_lemmas(uses, lexis)
    vocabulary, vectors = word_space(lemmas, file)
    context = vocabulary.weighted(vocabulary.counts(lemmas).sign())
    own = vocabulary.weighted(vocabulary.counts(lexis.key(use.expression).split() for use in uses))
    sums, weights, squares = context @ vectors, context.sum(axis=1), context.multiply(context).sum(axis=1)
    among = ((sums * sums).sum(axis=1) - squares) / np.maximum(weights**2 - squares, 1e-3)
    between = (sums * (own @ vectors)).sum(axis=1) / np.maximum(weights * own.sum(axis=1), 1e-3)
    return among - between


def cue_values(uses: Sequence[Use], lexis: Lexis) -> dict[str, Array]:
    """Each cue, less what is usual. For those that depend on language and genre, the uses at hand say what is."""
    contexts = [list(map(lexis.fold, use.window().context())) for use in uses]
    ending = re.compile(lexis.language.abstract_ending)
    sizes = np.array([max(len(words), 1) for words in contexts])
    per_word = {
        "word_length": np.array([sum(map(len, words)) for words in contexts]),
        "abstract": np.array([sum(bool(ending.search(word)) for word in words) for words in contexts]),
    }
    diffs = {"forms": diff(uses, lexis, components=False), "words": diff(uses, lexis, components=True)}
    return {
        "variant": variant_shares(uses, lexis)[0] - USUAL_VARIANT_SHARE,
        "recurs": np.array([recurs(use, lexis) for use in uses]) - USUAL_RECURRENCE,
        # A short context says little, so it is filled up with average words.
        **{name: (sums - sizes * sums.sum() / sizes.sum()) / (sizes + 15) for name, sums in per_word.items()},
        **{name: np.clip(scores - scores.mean(), -0.15, 0.15) for name, scores in diffs.items()},
    }


def cues(uses: Sequence[Use], lexis: Lexis) -> Array:
    """Both Diff scores, how usual the form is, whether the noun recurs, and how abstract the context's words look."""
    return np.sum([CUE_WEIGHTS[name] * values for name, values in cue_values(uses, lexis).items()], axis=0)
