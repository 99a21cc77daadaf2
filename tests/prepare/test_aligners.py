import random

import pytest

from idiom_spark.prepare.aligners import learn_priors, majority, models_of, pharaoh_lines, stems
from idiom_spark.prepare.aligning import SHARD, shards_of
from idiom_spark.prepare.chunks import Chunk
from tests.prepare.texts import needs


def made_up(count):
    """Word n translates as word n. The order is random."""
    chance = random.Random(1)
    sources = [chance.sample(range(30), chance.randint(1, 6)) for _ in range(count)]
    targets = [chance.sample(words, len(words)) for words in sources]
    return [
        [" ".join(f"{letter}{word}" for word in words) for words in side]
        for letter, side in (("s", sources), ("t", targets))
    ]


@pytest.mark.parametrize("aligner", [pytest.param(name, marks=needs(name)) for name in ("eflomal", "thot")])
def test_saved_priors_align_a_single_new_pair_with_the_source_first_in_both_directions(aligner):
    priors = {model: learn_priors(aligner, *made_up(300), model) for model in models_of([4])}
    links = pharaoh_lines(aligner, ["S1 s2 s3"], ["t2 t3 t1"], priors)
    assert links == [["0-2 1-0 2-1"], ["0-2 1-0 2-1"]]


def test_a_link_needs_most_of_the_runs():
    runs = [[(0, 1), (2, 0)], [(0, 1), (1, 0)], [(2, 0), (3, 3)]]
    assert (majority(runs, reverse=False), majority(runs, reverse=True)) == ("0-1 2-0", "0-2 1-0")


def test_stems_keep_one_token_for_each():
    assert stems(["Die Häusern ."], 5) == [["die", "häuse", "."]]
    assert stems(["Die Häusern ."], 0) == [["die", "häusern", "."]]


def test_shards_hold_every_chunk_once_and_are_of_even_size():
    chunks = {f"c{number}": Chunk(1, number, SHARD // 5) for number in range(12)}
    shards = shards_of(chunks)
    assert [name for shard in shards for name in shard] == list(chunks)
    assert list(map(len, shards)) == [4, 4, 4]
