import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from idiom_spark.config import Vectors
from idiom_spark.measures.vectors.cells import matrix_of
from idiom_spark.measures.vectors.composition import compare, composed, cosine, overlap
from idiom_spark.measures.vectors.contexts import CONTEXTS, count_batch
from idiom_spark.measures.vectors.space import learn_space, nearest, ppmi, rounded, unit
from tests.measures.vectors.corpora import assert_the_idiom_stands_out, batch_of, topical_sentences


def test_ppmi_by_hand():
    counts = sparse.csr_array(np.array([[4, 2, 2, -3], [0, 0, 0, 0]]))
    assert ppmi(counts, np.array([1 / 8, 1 / 8, 1 / 2, 1 / 4])).toarray().tolist() == [[2, 1, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(("beta", "expected"), [(1, 1), (0.5, 0.5**0.5), (0.75, 3 / 10**0.5), (0, 0)])
def test_beta_weighs_the_head(beta, expected):
    vectors = np.array([[0.0, 1], [1, 0], [0, 1], [1, 0]])
    sums = composed(vectors, np.array([0, 0, 0, 1]), np.array([False, True, False, True]), beta)
    assert cosine(np.array([[1.0, 0], [1, 0]]), sums) == pytest.approx([expected, 1], abs=1e-3)


def test_no_vector_gives_no_cosine():
    assert np.isnan(cosine(np.zeros((1, 2)), np.array([[1.0, 0]]))).all()


def test_nearest_breaks_ties_by_column_and_takes_nothing_dissimilar():
    rows, columns = nearest(np.array([[1, 3, 1, 1], [0, -1, 2, 0]]), 2)
    assert list(zip(rows, columns, strict=True)) == [(0, 1), (0, 0), (1, 2)]


def test_overlap_by_hand():
    wholes = np.array([[9, 8, 1, 1], [9, 8, 1, 1], [0, 0, 0, 0]])
    parts = np.array([[9, 1, 8, 1], [1, 1, 9, 8], [0, 0, 0, 0], [9, 8, 1, 1]])
    np.testing.assert_equal(overlap(wholes, parts, np.array([0, 0, 1, 2]), 2), [0.5, np.nan, np.nan])


def test_rounded_products_are_exact():
    vectors = rounded(unit(np.random.default_rng(0).random((50, 2048))))
    assert (vectors @ vectors.T == vectors.astype(int) @ vectors.astype(int).T).all()


def test_contexts_place_a_word_that_the_pretrained_file_lacks():
    random = np.random.default_rng(0)
    words, topic = [f"w{number}/N" for number in range(30)], np.arange(30) % 3
    counts = np.pad(random.poisson(1 + 20 * (topic[:, None] == topic)), ((0, 0), (0, CONTEXTS - 30)))
    given = (np.eye(8)[topic] + random.normal(0, 0.1, (30, 8))).astype("<f4")
    space = learn_space(words, sparse.csr_array(counts), words, [None] + [row.tobytes() for row in given[1:]])
    assert space.vectors.shape == (30, 8)
    assert set(np.argsort(-space.vectors @ space.vectors[0])[:10]) == set(np.flatnonzero(topic == 0))


def test_the_idiom_stands_out_alone_or_in_a_batch():
    sentences = topical_sentences()
    contexts = sorted({word for words, _ in sentences for word in words.split("\t")} - {"the/D"})
    words, keys = count_batch(batch_of(sentences), {word: at for at, word in enumerate(contexts)})
    space = learn_space(words["name"].to_pylist(), matrix_of(words["cells"], CONTEXTS), contexts)
    cells = {row["name"]: row["cells"] for row in words.to_pylist()}
    rows = []
    for row in keys.to_pylist():
        pattern, *own = row["name"].split("\t")
        parts = [
            {"slot": slot, "name": word, "is_head": slot == 0, "cells": cells[word], "vector": None}
            for slot, word in enumerate(own)
        ]
        rows.append(row | {"pattern": pattern, "lemmas": " ".join(word[:-2] for word in own), "parts": parts})
    batch, settings = pa.RecordBatch.from_pylist(rows), Vectors(neighbours=10)
    found = compare(batch, space, settings).to_pylist()
    assert_the_idiom_stands_out({row["lemmas"]: row for row in found})
    assert found == [compare(batch.slice(at, 1), space, settings).to_pylist()[0] for at in range(len(batch))]
    assert {(each["slot"], each["word"][-1]) for row in found for each in row["substitutes"]} == {(0, "V"), (1, "N")}
