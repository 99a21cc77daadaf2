"""Each expression's vector beside those of its words (Villavicencio and Idiart, section 5.1)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy import sparse

from idiom_spark.candidates.types import slot_of
from idiom_spark.config import Vectors
from idiom_spark.execution.arrays import Array, flatten, lists, offsets_by, rows_of
from idiom_spark.measures.vectors.cells import incidence, matrix_of
from idiom_spark.measures.vectors.contexts import (
    CONTEXTS,
    EXPRESSION_WIDTH,
    expression_name,
    is_content,
    is_expression,
)
from idiom_spark.measures.vectors.space import Space, collect_space, nearest, rounded, unit
from idiom_spark.schemas import INT, STRING, VECTOR_SCORES
from idiom_spark.schemas.table import Table

SUBSTITUTES = 25  # for each content word
ROWS_AT_ONCE = 256  # bounds the matrices of similarities

SUBSTITUTE = pa.struct([("slot", INT), ("word", STRING)])
COMPOSITIONS = Table(
    "compositions",
    1,
    **{name: column for name, column in VECTOR_SCORES.columns.items() if name != "lexical_fixedness"},
    substitutes=(pa.list_(SUBSTITUTE), "for each content word, the most similar words of its class"),
)


def compositions(
    counts: DataFrame,
    pretrained: DataFrame,
    candidates: DataFrame,
    contexts: list[str],
    pretrained_file: str | None,
    settings: Vectors,
) -> DataFrame:
    """`pretrained` has a `name` and a `vector` of float32 for some of the words of `counts`."""
    spark = counts.sparkSession
    words = counts.where(~is_expression(F.col("name"))).join(pretrained, "name", "left")
    space = collect_space(words, contexts, pretrained_file)
    if space is None:
        return COMPOSITIONS.empty(spark)
    shared = spark.sparkContext.broadcast(space)

    def compare_all(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for start in range(0, len(batch), ROWS_AT_ONCE):
                yield compare(batch.slice(start, ROWS_AT_ONCE), shared.value, settings)

    is_head = F.col("slot") == slot_of(F.col("head"))
    parts = (
        candidates.select("*", F.posexplode("words").alias("slot", "name"))
        .where(is_content(F.col("name")))
        .select("pattern", "lemmas", "slot", "name", is_head.alias("is_head"))
        .join(words, "name", "left")
        .groupBy("pattern", "lemmas")
        .agg(F.sort_array(F.collect_list(F.struct("slot", "name", "is_head", "cells", "vector"))).alias("parts"))
    )
    expressions = parts.withColumn("name", expression_name()).join(counts, "name", "left")
    return expressions.transform(COMPOSITIONS.from_batches, compare_all)


def compare(expressions: pa.RecordBatch, space: Space, settings: Vectors) -> pa.RecordBatch:
    parts, offsets = flatten(expressions["parts"])
    owner, size = rows_of(offsets), len(expressions)
    names, slot = parts.field("name").to_pylist(), parts.field("slot").to_numpy()
    counts = matrix_of(expressions["cells"], EXPRESSION_WIDTH)

    own_contexts = _marks(names, owner, size, space.contexts, CONTEXTS)
    whole = space.place(_without(counts[:, :CONTEXTS], own_contexts))
    outside = matrix_of(parts.field("cells"), CONTEXTS) - _inside(counts, owner, slot)
    vectors = space.place(_without(outside, own_contexts[owner]), parts.field("vector").to_pylist())
    is_head = parts.field("is_head").to_numpy(zero_copy_only=False)

    own_words = _marks(names, owner, size, space.words, len(space.words))
    to_whole, to_parts = space.similarities(whole), space.similarities(vectors)
    to_whole[own_words.nonzero()] = to_parts[own_words[owner].nonzero()] = 0
    return COMPOSITIONS.batch(
        size,
        pattern=expressions["pattern"],
        lemmas=expressions["lemmas"],
        compositionality=pa.array(cosine(whole, composed(vectors, owner, is_head, settings.beta)), from_pandas=True),
        neighbour_overlap=pa.array(overlap(to_whole, to_parts, owner, settings.neighbours), from_pandas=True),
        substitutes=_substitutes(to_parts, names, slot, owner, space.words),
    )


def composed(vectors: Array, owner: Array, is_head: Array, beta: float) -> Array:
    """β times the head plus 1 - β times the mean of the other words. A sole word stands for itself."""
    words, others = np.bincount(owner)[owner], np.bincount(owner, ~is_head)[owner]
    weights = np.where(words == 1, 1, np.where(is_head, beta, (1 - beta) / np.maximum(others, 1)))
    return unit(sparse.csr_array((weights, (owner, np.arange(len(owner))))) @ vectors)


def cosine(first: Array, second: Array) -> Array:
    """Of unit vectors, row by row. NaN where one is missing."""
    first, second = rounded(first).astype(float), rounded(second).astype(float)
    lengths = np.sqrt((first * first).sum(axis=1) * (second * second).sum(axis=1))
    return (first * second).sum(axis=1) / np.where(lengths > 0, lengths, np.nan)


def overlap(to_whole: Array, to_parts: Array, owner: Array, neighbours: int) -> Array:
    """The share of each expression's nearest words that are among the nearest of any of its own words."""
    of_whole = incidence(*nearest(to_whole, neighbours), to_whole.shape)
    part, word = nearest(to_parts, neighbours)
    of_parts = incidence(owner[part], word, to_whole.shape)
    found = of_whole.sum(axis=1)
    return of_whole.multiply(of_parts).sum(axis=1) / np.where((found > 0) & (of_parts.sum(axis=1) > 0), found, np.nan)


def _substitutes(to_parts: Array, names: list[str], slot: Array, owner: Array, words: list[str]) -> pa.Array:
    part_class, word_class = (np.array([ord(word[-1]) for word in some]) for some in (names, words))
    part, word = nearest(to_parts * (part_class[:, None] == word_class), SUBSTITUTES)
    columns = [pa.array(slot[part], INT), pa.array(words, STRING).take(word)]
    return lists(pa.StructArray.from_arrays(columns, fields=list(SUBSTITUTE)), offsets_by(owner[part], owner[-1] + 1))


def _marks(names: list[str], owner: Array, size: int, listed: Sequence[str], width: int) -> sparse.csr_array:
    """For each expression, where its own words stand in `listed`."""
    places = {word: place for place, word in enumerate(listed)}
    place = np.array([places.get(name, -1) for name in names])
    return incidence(owner[place >= 0], place[place >= 0], (size, width))


def _without(counts: sparse.csr_array, marks: sparse.csr_array) -> sparse.csr_array:
    return counts - counts.multiply(marks)


def _inside(counts: sparse.csr_array, owner: Array, slot: Array) -> sparse.csr_array:
    """The contexts that each word had while it was part of its expression."""
    blocks = EXPRESSION_WIDTH // CONTEXTS
    return sparse.csr_array(counts.reshape((counts.shape[0] * blocks, CONTEXTS)))[owner * blocks + 1 + slot]
