"""Word vectors for the methods that need them: learned from the texts at hand, or from a file."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import linalg, sparse

from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.uses import Use
from idiom_spark.corpus import word_vectors
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array
from idiom_spark.measures.vectors.contexts import CONTEXTS
from idiom_spark.measures.vectors.space import MAX_WORDS, learn_space, unit

DIMENSIONS = 100
MIN_TEXTS = 2  # of a word that gets a learned vector
MAX_FILE_LINES = 102_400  # such files list the most frequent words first


@dataclass(frozen=True)
class Vocabulary:
    words: Array
    idf: Array

    @classmethod
    def of(cls, texts: Sequence[Iterable[str]], least: int = 1) -> "Vocabulary":
        """The words of at least `least` texts, the commonest first."""
        counts = Counter(word for text in texts for word in set(text))
        kept = sorted((-count, word) for word, count in counts.items() if count >= least)
        idf = np.log((len(texts) + 1) / np.array([-count for count, _ in kept], float))
        return cls(np.array([word for _, word in kept], object), idf.astype(np.float32))

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def counts(self, texts: Iterable[Iterable[str]]) -> sparse.csr_array:
        rows = [[number for number in map(self.index.get, text) if number is not None] for text in texts]
        columns = np.array([number for row in rows for number in row], np.int64)
        offsets = np.cumsum([0, *map(len, rows)])
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(rows), len(self.words)))
        counts.sum_duplicates()
        return counts

    def weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(counts.multiply(self.idf[None]))


def unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return sparse.csr_array(rows.multiply(1 / np.where(lengths > 0, lengths, 1)[:, None]))


def context_lemmas(uses: Iterable[Use], lexis: Lexis) -> list[list[str]]:
    return [list(map(lexis.lemma, use.window().context())) for use in uses]


def word_space(texts: Sequence[Sequence[str]], file: dict[str, Array] | None) -> tuple[Vocabulary, Array]:
    """Words with a unit vector each, whose first dimensions matter most."""
    if file is None:
        vocabulary = Vocabulary.of(texts, MIN_TEXTS)
        return vocabulary, _latent(vocabulary, vocabulary.counts(texts).sign())
    seen = Vocabulary.of(texts)
    idf = [seen.idf[seen.index[word]] if word in seen.index else np.log(len(texts) + 1) for word in file]
    vectors = np.array(list(file.values()))
    vectors = unit(vectors - vectors.mean(axis=0))
    axes = linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS]
    return Vocabulary(np.array(list(file), object), np.array(idf, np.float32)), unit(vectors @ axes)


def _latent(vocabulary: Vocabulary, has_word: sparse.csr_array) -> Array:
    """Latent semantic analysis of which words share texts, in the space that `rank` builds for a corpus."""
    if len(vocabulary.words) < 2:
        return np.zeros((len(vocabulary.words), 1), np.float32)
    words = vocabulary.words.tolist()
    together = sparse.csr_array(has_word.T @ has_word[:, :CONTEXTS])
    together.resize((len(words), CONTEXTS))
    space = learn_space(words[:MAX_WORDS], together[:MAX_WORDS], words[:CONTEXTS])
    return unit(space.place(together)[:, ::-1][:, :DIMENSIONS]).astype(np.float32)


def read_vectors(path: Path, lexis: Lexis) -> dict[str, Array]:
    """The first words of a file in word2vec's text format."""
    vectors: dict[str, Array] = {}
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            dimensions = word_vectors.dimensions_of(str(path), file.readline(2**20))
            file.seek(0)
            for _, word, vector in word_vectors.read_vectors(str(path), islice(file, MAX_FILE_LINES), 1, dimensions):
                vectors.setdefault(lexis.fold(word), vector)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if len(vectors) < 2:
        raise InputError(f"{path} has vectors for fewer than two words.")
    return vectors
