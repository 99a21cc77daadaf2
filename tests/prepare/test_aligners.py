import json
import random

import numpy as np
import pyarrow as pa
import pytest

from idiom_spark.prepare.aligners import ALIGNERS, pharaoh_lines
from idiom_spark.prepare.aligning import SHARD, shards_of
from idiom_spark.prepare.chunks import Chunk
from idiom_spark.prepare.eflomal import Priors
from idiom_spark.prepare.runs import Bitext, elected
from tests.prepare.texts import needs


def bitext(sources, targets):
    return Bitext.of(pa.array(sources), pa.array(targets))


def made_up(count):
    """Word n translates as word n. The order is random.

    Half the sentences have a word without a translation, or the sampler would take a real one as linked to nothing.
    """
    chance = random.Random(1)

    def sentence(letter, words):
        tokens = [f"{letter}{word}" for word in words] + [letter] * chance.randint(0, 1)
        return " ".join(chance.sample(tokens, len(tokens)))

    meanings = [chance.sample(range(30), chance.randint(1, 6)) for _ in range(count)]
    return [[sentence(letter, words) for words in meanings] for letter in "st"]


@pytest.mark.parametrize("aligner", [pytest.param(name, marks=needs(name)) for name in ("eflomal", "thot")])
def test_saved_priors_align_a_single_new_pair_with_the_source_first_in_both_directions(aligner):
    sample, chosen = bitext(*made_up(300)), ALIGNERS[aligner]
    models = [chosen.learn(sample, [4], model) for model in range(chosen.models([4]))]
    links = pharaoh_lines(aligner, bitext(["S1 s2 s3"], ["t2 t3 t1"]), [4], models)
    assert [lines.to_pylist() for lines in links] == [["0-2 1-0 2-1"], ["0-2 1-0 2-1"]]


def test_a_link_needs_a_third_of_the_runs_and_the_other_direction_breaks_ties():
    forward = np.array([[0, 1, 2, -1], [0, 2, -1, -1], [1, 0, -1, -1]])
    reverse = np.array([[-1, 3, 1], [-1, 3, -1], [-1, 3, -1]])
    assert elected(list(forward), list(reverse)).tolist() == [0, 2, -1, -1]


def test_priors_count_the_links_of_both_directions_and_the_words_without_one():
    priors = Priors.of(bitext(["a b", "A"], ["x y", "x"]), np.array([0, 0, 2]), np.array([0, 1, 2]))
    sources, targets, counts, jumps = json.loads(priors.saved())
    assert sorted(zip(sources, targets, counts, strict=True)) == [("", "y", 1), ("a", "x", 2), ("b", "", 1)]
    assert jumps == [[[0, 1, 2], [1, 3, 1]], [[1], [5]]]


@pytest.mark.parametrize(("letters", "expected"), [(5, "die häuse häuse"), (0, "die häuser häusern")])
def test_stems_keep_one_token_for_each(letters, expected):
    given = bitext(["x"], ["Die Häuser Häusern"]).given(True, letters)
    assert given.source.joined().to_pylist() == [expected]
    assert sorted(given.source.tokens.values) == sorted(set(expected.split()))


def test_shards_hold_every_chunk_once_and_are_of_even_size():
    chunks = {f"c{number}": Chunk(1, number, SHARD // 5) for number in range(12)}
    shards = shards_of(chunks)
    assert [name for shard in shards for name in shard] == list(chunks)
    assert list(map(len, shards)) == [4, 4, 4]
