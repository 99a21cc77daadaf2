"""The stages against the reference implementation, on seeded random corpora."""

import random
from collections import Counter, defaultdict

import pytest
from pyspark.sql import functions as F

from idiom_spark.execution.ranks import with_row_number, with_tied_ranks
from idiom_spark.measures.ranking import standard_rank
from tests.measures import reference
from tests.measures.test_association import candidates_of
from tests.measures.test_translation import scores_of
from tests.support import frame

TOKENS = ["play", "plays", "player", "role", "roll", "rôle", "part", "parts", "a", "of"]
WORDS = [[f"p{n}/P" for n in range(2)], [f"n{n}/N" for n in range(6)], [f"v{n}/V" for n in range(5)]]


def skewed(chance, items):
    return chance.choices(items, [1 / (place + 1) for place in range(len(items))])[0]


@pytest.mark.parametrize("seed", range(2))
def test_association(spark, seed):
    chance = random.Random(seed)
    counts = Counter((skewed(chance, WORDS[1]), skewed(chance, WORDS[2])) for _ in range(30 * 10**seed))
    found = {tuple(row.words): row for row in candidates_of(spark, "NP-V", counts, [], min_frequency=2).collect()}
    assert found.keys() == {pair for pair, count in counts.items() if count >= 2}
    for pair, row in found.items():
        expected = reference.association(counts, pair)
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("seed", "default_translations"), [(0, 4), (1, 8)])
def test_translation(spark, seed, default_translations):
    chance, occurrences, lexicons = random.Random(seed), defaultdict(list), defaultdict(lambda: defaultdict(Counter))
    for _ in range(400):
        language, words = (
            chance.choice(["en", "fr"]),
            tuple(skewed(chance, some) for some in WORDS[chance.randrange(2) :]),
        )
        targets = [sorted({skewed(chance, TOKENS) for _ in range(chance.choice([0, 1, 1, 2]))}) for _ in words]
        occurrences[language, words].append(targets)
        for word, tokens in zip(words, targets, strict=True):
            lexicons[language][word].update(tokens)
    links = [
        (code, word, *link) for code, words in lexicons.items() for word, own in words.items() for link in own.items()
    ]
    renderings = [
        (
            language,
            str(words),
            0,
            "\t".join(map(" ".join, each)),
            len({token for tokens in each for token in tokens}),
            1,
        )
        for (language, words), own in occurrences.items()
        for each in own
    ]
    candidates = [([str(words)], words) for words in sorted({words for _, words in occurrences})]
    _, scores = scores_of(spark, links, renderings, candidates, default_translations=default_translations)
    found = {(row.language, row.lemmas): row for row in scores.collect()}
    assert len(found) == len(occurrences)
    for (language, words), own in occurrences.items():
        expected = reference.translation(words, own, lexicons[language], default_translations)
        row = found[language, " ".join(word[:-2] for word in words)]
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-8), (language, words)


def test_ranks_do_not_depend_on_the_strata(spark, partitioned):
    chance = random.Random(0)
    values = [
        (n, n % 2, chance.choice([-1e9, -0.0, 0.0, 1e-9, chance.gauss(0, 2), chance.randrange(5)])) for n in range(200)
    ]
    rows = frame(spark, "id long, group long, value double", *values)
    numbered = with_row_number(
        with_tied_ranks(rows, ["group"], "value").withColumn("z", standard_rank()).drop("group_size"),
        "place",
        ["group"],
        F.col("value"),
        "id",
    )
    for row in numbered.collect():
        peers = [(value, n) for n, group, value in values if group == row.group]
        assert row.z == pytest.approx(reference.standard_rank(row.value, [value for value, _ in peers]))
        assert row.place == 1 + sorted(peers).index((row.value, row.id))
