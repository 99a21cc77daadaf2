"""One expression's contexts in clusters, after SenseClusters (Purandare and Pedersen 2004; Mündelein 2008, 6.3)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from idiom_spark.execution.arrays import Array
from idiom_spark.measures.association import Counts, log_likelihood
from idiom_spark.measures.vectors.space import unit

Order = Literal["first", "second"]

MAX_FEATURES = 1000
MIN_TOGETHER = 2
SIGNIFICANT = 3.841  # G² at p = 0.05
TRIALS, MAX_STEPS = 10, 30
MIN_CLUSTER = 2
CONTEXTS_AT_ONCE = 5000


@dataclass(frozen=True)
class Clusters:
    of: Array  # each context's cluster; 0 is the largest
    closeness: Array  # its cosine with that cluster's centre


def word_vectors(contexts: sparse.csr_array, order: Order) -> sparse.csr_array:
    """What each word adds to its context's vector. `contexts` has a 1 for each word of each context.

    The features are the words of pairs that share contexts significantly often. In the first order a word stands
    for itself, and in the second for the words that it pairs with.
    """
    counts = contexts.sum(axis=0).astype(float)
    common = np.argsort(-counts, kind="stable")[:MAX_FEATURES]
    common = common[counts[common] >= MIN_TOGETHER]
    pairs = sparse.coo_array(contexts[:, common].T @ contexts[:, common])
    often = (pairs.data >= MIN_TOGETHER) & (pairs.row != pairs.col)
    word, other = common[pairs.row[often]], common[pairs.col[often]]
    strength = log_likelihood(
        Counts(pairs.data[often].astype(float), (counts[word], counts[other]), np.array(float(contexts.shape[0])))
    )
    word, other, strength = (each[strength >= SIGNIFICANT] for each in (word, other, strength))
    features, column = np.unique(other, return_inverse=True)
    shape = (len(counts), len(features))
    if order == "first":
        rarity = np.log(contexts.shape[0] / counts[features])
        return sparse.csr_array((rarity, (features, np.arange(len(features)))), shape)
    lengths = np.sqrt(np.bincount(word, strength**2, len(counts)))
    return sparse.csr_array((strength / lengths[word], (word, column)), shape)


def cluster_contexts(
    contexts: sparse.csr_array, sample: Array, order: Order, count: int, random: np.random.Generator
) -> Clusters:
    """Find up to `count` clusters in the `sample` of rows, and put every context into the nearest."""
    words = word_vectors(contexts[sample], order).astype(np.float32).toarray()
    vectors = unit(contexts[sample].astype(np.float32) @ words)
    centres = repeated_bisection(vectors[vectors.any(axis=1)], count, random)
    cosines = np.vstack(
        [
            unit(contexts[start : start + CONTEXTS_AT_ONCE].astype(np.float32) @ words) @ centres.T
            for start in range(0, contexts.shape[0], CONTEXTS_AT_ONCE)
        ]
    )
    return Clusters(cosines.argmax(axis=1), cosines.max(axis=1))


def repeated_bisection(vectors: Array, count: int, random: np.random.Generator) -> Array:
    """The clusters' centres, the largest first. Each step makes the split that most raises the criterion I2."""
    clusters, splits = [vectors], list[tuple[float, Array]]()
    while len(clusters) < count:
        splits += [_bisect(cluster, random) for cluster in clusters[len(splits) :]]
        best = int(np.argmax([gain for gain, _ in splits]))
        if splits[best][0] <= 1e-4:
            break
        whole, side = clusters.pop(best), splits.pop(best)[1]
        clusters += [whole[side], whole[~side]]
    return unit(np.array([cluster.sum(axis=0) for cluster in sorted(clusters, key=len, reverse=True)]))


def _bisect(vectors: Array, random: np.random.Generator) -> tuple[float, Array]:
    """The best of several runs of 2-means on the sphere, all at once: its gain in I2, and each vector's side."""
    if len(vectors) < 2 * MIN_CLUSTER:
        return 0, np.empty(0, bool)
    total = vectors.sum(axis=0)
    seeds = np.array([random.choice(len(vectors), 2, replace=False) for _ in range(TRIALS)])
    sides = (vectors[seeds[:, 0]] - vectors[seeds[:, 1]]) @ vectors.T > 0
    for _ in range(MAX_STEPS):
        sums, before = sides.astype(vectors.dtype) @ vectors, sides
        sides = (unit(sums) - unit(total - sums)) @ vectors.T > 0
        if (sides == before).all():
            break
    sums, sizes = sides.astype(vectors.dtype) @ vectors, sides.sum(axis=1)
    gains = np.linalg.norm(sums, axis=1) + np.linalg.norm(total - sums, axis=1) - np.linalg.norm(total)
    gains[np.minimum(sizes, len(vectors) - sizes) < MIN_CLUSTER] = 0
    return float(gains.max()), sides[gains.argmax()]
