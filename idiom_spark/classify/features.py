"""What the trained methods see of a use, apart from the encoder."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from idiom_spark.classify.forms import phrase_places, variant
from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.space import Vocabulary, context_lemmas, unit_rows, word_space
from idiom_spark.classify.uses import Use
from idiom_spark.execution.arrays import Array
from idiom_spark.measures.vectors.space import unit

NEAR = 4  # words
SCATTER_DIMENSIONS = 50


def clues(use: Use, lexis: Lexis) -> Iterator[str]:
    """The use's form and neighbours, and the words around it with their beginnings and endings."""
    window, places = use.window(), phrase_places(use, lexis)
    gaps, marked = window.gaps(), window.marked_words
    yield f"form {variant(use, lexis)}"
    yield f"spread {sum(map(len, gaps[1:-1])).bit_length()}"
    yield from (f"own {lexis.fold(word)}" for word in marked)
    yield from (f"own ending {lexis.fold(word)[-2:]} {place > places[0]}" for place, word in enumerate(marked))
    start, end = window.marks[places[0]][0], window.marks[places[-1]][1]
    for side, neighbour in (("before", window.text[:start].split()[-1:]), ("after", window.text[end:].split()[:1])):
        yield f"{side} {lexis.fold(''.join(neighbour))}"
    yield from (f"near {lexis.lemma(word)}" for word in use.window(NEAR).context())
    for word in window.sentence().context():
        yield f"sentence {lexis.lemma(word)}"
    noun = lexis.lemma(marked[places[-1]])
    for lemma in map(lexis.lemma, window.context()):
        yield f"word {lemma}"
        if len(lemma) > 5:
            yield from (f"beginning {lemma[:4]}", f"ending {lemma[-4:]}", f"end {lemma[-3:]}")
        if noun in lemma:
            yield "recurs"


def clue_space(uses: Sequence[Use], lexis: Lexis) -> tuple[Vocabulary, Array]:
    """The clues that recur, with a vector for those that are words of the context."""
    vocabulary = Vocabulary.of([set(clues(use, lexis)) for use in uses], least=2)
    words, known = word_space(context_lemmas(uses, lexis), None)
    vectors = np.zeros((len(vocabulary.words), known.shape[1]), np.float32)
    vectors[[vocabulary.index[f"word {word}"] for word in words.words]] = known
    return vocabulary, vectors


def word_features(uses: Sequence[Use], lexis: Lexis, vocabulary: Vocabulary, vectors: Array) -> sparse.csr_array:
    """The clues, and beside them the context's topic."""
    has_clue = vocabulary.counts(clues(use, lexis) for use in uses).sign()
    topics = sparse.csr_array(unit(vocabulary.weighted(has_clue) @ vectors))
    return sparse.csr_array(sparse.hstack([unit_rows(has_clue), topics], format="csr"))


def meanings(uses: Sequence[Use], lexis: Lexis, vocabulary: Vocabulary, vectors: Array) -> Array:
    """Katz and Giesbrecht (2006): the sum of the context's word vectors."""
    return unit(vocabulary.weighted(vocabulary.counts(context_lemmas(uses, lexis))) @ vectors)


def projections(
    uses: Sequence[Use], lexis: Lexis, vocabulary: Vocabulary, vectors: Array, tf: bool
) -> sparse.csr_array:
    """Aharodnik et al. (2018), equations 1 to 3: p is a word's projection on the sum of the expression's words."""
    counts = vocabulary.counts(context_lemmas(uses, lexis))
    terms = vocabulary.weighted(counts if tf else counts.sign())
    literal = unit(vocabulary.counts(lexis.key(use.expression).split() for use in uses) @ vectors)
    for row, (start, stop) in enumerate(pairwise(terms.indptr)):
        terms.data[start:stop] *= vectors[terms.indices[start:stop]] @ literal[row]
    return terms


def scatters(uses: Sequence[Use], lexis: Lexis, vocabulary: Vocabulary, vectors: Array) -> Array:
    """The covariance matrix of each context's word vectors, flattened (Aharodnik et al. 2018, equation 4)."""
    counts, vectors = vocabulary.counts(context_lemmas(uses, lexis)), vectors[:, :SCATTER_DIMENSIONS]
    matrices = np.zeros((len(uses), vectors.shape[1] ** 2), np.float32)
    for row, (start, stop) in enumerate(pairwise(counts.indptr)):
        if stop > start:
            weights = counts.data[start:stop]
            matrices[row] = np.cov(vectors[counts.indices[start:stop]].T, aweights=weights, bias=True).ravel()
    return matrices
