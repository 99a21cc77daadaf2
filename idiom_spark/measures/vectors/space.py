"""The vector space: how counts of contexts become a vector, and the frequent words that serve as neighbours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy import linalg, sparse

from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, offsets_by, offsets_of, rows_of
from idiom_spark.measures.vectors.contexts import CONTEXTS

MAX_WORDS = 10_000
MIN_CONTEXTS = 5  # of a word that serves as a neighbour
DIMENSIONS = 300
MAX_AXES_SHARE = DIMENSIONS / CONTEXTS
# Levy, Goldberg and Dagan (2015) recommend both powers: of the contexts' counts, and of the singular values.
CONTEXT_SMOOTHING = 0.75
SINGULAR_POWER = 0.5
RIDGE = 0.01
MIN_PRETRAINED_SHARE = 0.1
# Unit vectors are scaled by this and rounded. Their dot products are then whole numbers below 2**24, which float32
# adds exactly, so that no result depends on the shape of the batch that BLAS was given.
SCALE = 4000


@dataclass(frozen=True)
class Space:
    contexts: list[str]
    expected: Array  # each context's smoothed share
    projection: Array  # from contexts to dimensions
    words: list[str]
    vectors: Array  # of `words`, rounded
    centre: Array  # of the pretrained vectors; empty without them

    def place(self, counts: sparse.csr_array, pretrained: Sequence[bytes | None] = ()) -> Array:
        """A unit vector for each row: the pretrained one, or else from its counts. Zero if it has neither."""
        placed = ppmi(counts, self.expected) @ self.projection
        rows, given = _unpacked(pretrained)
        if rows:
            placed[rows] = given - self.centre
        return unit(placed)

    def similarities(self, vectors: Array) -> Array:
        """Of each unit vector to each of `words`, on the scale of SCALE²."""
        return rounded(vectors) @ self.vectors.T


def unit(vectors: Array) -> Array:
    lengths = np.sqrt((vectors * vectors).sum(axis=1, keepdims=True))
    return vectors / np.where(lengths > 0, lengths, 1)


def rounded(vectors: Array) -> Array:
    return np.rint(vectors * SCALE).astype(np.float32)


def ppmi(counts: sparse.csr_array, expected: Array) -> sparse.csr_array:
    """Positive pointwise mutual information. A count below 1 is none."""
    counts = counts.multiply(counts > 0).tocsr()
    counts.sort_indices()
    shares = counts.data / counts.sum(axis=1)[rows_of(counts.indptr)]
    values = np.maximum(np.log2(shares / expected[counts.indices]), 0)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def nearest(similarities: Array, count: int) -> tuple[Array, Array]:
    """The rows and columns of each row's `count` highest positive values, in order. The earlier column wins a tie."""
    cut = max(similarities.shape[1] - count, 0)
    lowest = np.partition(similarities, cut, axis=1)[:, cut : cut + 1]
    rows, columns = np.nonzero((similarities >= lowest) & (similarities > 0))
    order = np.lexsort((columns, -similarities[rows, columns], rows))
    is_kept = np.arange(len(rows)) - offsets_by(rows, len(similarities))[rows] < count
    return rows[is_kept], columns[order][is_kept]


def collect_space(words: DataFrame, contexts: list[str], pretrained_file: str | None) -> Space | None:
    """From the words with the most different contexts. A corpus of a few sentences has none, and so no space."""
    size = F.size("cells")
    widest = words.where(size >= MIN_CONTEXTS).orderBy(size.desc(), "name").limit(MAX_WORDS)
    rows = widest.select("name", "vector", "cells.context", F.col("cells.count").alias("counts")).collect()
    if not rows:
        return None
    given = [row.vector for row in rows]
    found = sum(vector is not None for vector in given)
    if pretrained_file and found < max(MIN_PRETRAINED_SHARE * len(rows), 2):
        raise InputError(
            f"{pretrained_file}: has vectors for only {found:,} of the corpus's {len(rows):,} most common words. "
            "Check that it is of the corpus's language, and that its words carry no tags."
        )
    values, columns = (np.concatenate([row[name] for row in rows]) for name in ("counts", "context"))
    offsets = offsets_of(np.array([len(row.context) for row in rows]))
    counts = sparse.csr_array((values, columns, offsets), (len(rows), CONTEXTS))
    return learn_space([row.name for row in rows], counts, contexts, given)


def learn_space(
    words: list[str], counts: sparse.csr_array, contexts: list[str], pretrained: Sequence[bytes | None] = ()
) -> Space:
    smoothed = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    # A context that none of these words has may still be a rare word's.
    expected = np.maximum(smoothed, 1) / smoothed.sum()
    weights = unit(ppmi(counts, expected)[:, : len(contexts)].astype(np.float32).toarray())
    rows, given = _unpacked(pretrained)
    centre = given.mean(axis=0) if rows else np.empty(0)
    if rows:
        vector_of = dict(zip((words[row] for row in rows), given - centre, strict=True))
        context_vectors = np.array([vector_of.get(word, 0 * centre) for word in contexts])
        projection = _to_pretrained(weights[rows], context_vectors, unit(given - centre))
    else:
        projection = _principal_axes(weights)
    projection = np.pad(projection, ((0, CONTEXTS - len(contexts)), (0, 0)))
    bare = Space(contexts, expected, np.ascontiguousarray(projection), words, np.empty(0), centre)
    return replace(bare, vectors=rounded(bare.place(counts, pretrained)))


def _unpacked(pretrained: Sequence[bytes | None]) -> tuple[list[int], Array]:
    """The rows that have a pretrained vector, and these as unit vectors."""
    present = {row: np.frombuffer(vector, "<f4") for row, vector in enumerate(pretrained) if vector is not None}
    return list(present), unit(np.array(list(present.values()), float, ndmin=2))


def _principal_axes(weights: Array) -> Array:
    """A truncated SVD by way of the Gram matrix, which needs no random start."""
    size = weights.shape[1]
    # In a tiny corpus, DIMENSIONS would keep the axes of noise, which the weighting then amplifies.
    kept = min(DIMENSIONS, math.ceil(min(weights.shape) * MAX_AXES_SHARE))
    squares, axes = linalg.eigh((weights.T @ weights).astype(float), subset_by_index=(size - kept, size - 1))
    is_real = squares > 1e-5 * squares[-1]
    return axes[:, is_real] * np.sqrt(squares[is_real]) ** (SINGULAR_POWER - 1)


def _to_pretrained(weights: Array, context_vectors: Array, targets: Array) -> Array:
    """The sum of the contexts' vectors, under the linear map that best recovers words' vectors (Khodak et al. 2018)."""
    sums = unit((weights @ context_vectors.astype(np.float32)).astype(float))
    penalty = RIDGE * len(sums) / sums.shape[1] * np.eye(sums.shape[1])
    return context_vectors @ linalg.solve(sums.T @ sums + penalty, sums.T @ targets, assume_a="pos")
