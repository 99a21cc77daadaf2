import gzip
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from idiom_spark import schemas as tables
from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus
from idiom_spark.corpus.word_vectors import word_vectors
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.execution.frames import small_table
from idiom_spark.execution.session import plain_errors
from idiom_spark.measures.vectors.substitution import lexical_fixedness
from idiom_spark.pipelines.vectors import build_vector_scores
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.files import Files
from tests.measures.vectors.corpora import IDIOM, TOPICS, assert_the_idiom_stands_out, sentence, topical_sentences

CONFIG = Config(language="en", parses="unused", vectors={"enabled": True, "neighbours": 10})
SENTENCES = "words string, occurrences array<struct<key string, positions long, inner byte>>"
TYPES = (
    "pattern string, lemmas string, keys array<string>, words array<string>, head string, dependent string, "
    "evidence long"
)


def type_row(verb, noun, frequency, misspelt=()):
    keys = [f"NP-V\t{verb}\t{each}" for each in (noun, *misspelt)]
    names = {"pattern": "NP-V", "lemmas": f"{verb[:-2]} {noun[:-2]}", "keys": keys, "words": [verb, noun]}
    return names | {"head": verb, "dependent": noun, "evidence": frequency}


def vector_files(spark, folder, pattern):
    return Corpus(Files(spark), folder).parts({"vectors": [pattern]}, None)


def scores(spark, out, sentences, pretrained=(), partitions=1):
    """`typo/N` is an error for `food1/N`."""
    pairs = Counter(each["key"].replace("typo", "food1") for _, found in sentences for each in found)
    types = [type_row(*key.split("\t")[1:], n, ["typo/N"] * key.endswith("food1/N")) for key, n in pairs.items()]
    rows = [{"words": words, "occurrences": found} for words, found in sentences]
    parsed = Stored(tables.SENTENCES, "s", small_table(spark, rows, SENTENCES).repartition(partitions))
    repairs = small_table(spark, [{"word": "typo/N", "repaired": "food1/N"}], "word string, repaired string")
    found = Stored(tables.TYPES, "t", small_table(spark, types, TYPES))
    inputs = SimpleNamespace(different_sentences=parsed), Stored(tables.VOCABULARY, "v", repairs), found, found
    with plain_errors():
        built = build_vector_scores(Cache(spark, str(out)), *inputs, list(pretrained), CONFIG)
    return {row.lemmas: row for row in built.frame.collect()}


def test_lexical_fixedness_by_hand(spark):
    counts = {("spill", "bean"): 8, ("spill", "pea"): 2, ("drop", "pea"): 5, ("pour", "bean"): 1, ("pour", "tea"): 4}
    types = small_table(spark, [type_row(f"{v}/V", f"{n}/N", count) for (v, n), count in counts.items()], TYPES)
    similar = [{"slot": 0, "word": word} for word in ("drop/V", "pour/V", "unseen/V")] + [{"slot": 1, "word": "pea/N"}]
    substitutes = small_table(
        spark,
        [
            {"pattern": "NP-V", "lemmas": "spill bean", "substitutes": similar},
            {"pattern": "NP-V", "lemmas": "pour tea", "substitutes": similar[:1]},
        ],
        "pattern string, lemmas string, substitutes array<struct<slot int, word string>>",
    )
    # Observed and expected: spill bean 8 and 4.5, drop bean 0 and 2.25, pour bean 1 and 2.25, spill pea 2 and 3.5.
    pmi = np.log2([8.5 / 5, 0.5 / 2.75, 1.5 / 2.75, 2.5 / 4])
    found = {row.lemmas: row.lexical_fixedness for row in lexical_fixedness(substitutes, types, types).collect()}
    assert found == {"spill bean": pytest.approx((pmi[0] - pmi.mean()) / pmi.std()), "pour tea": None}


@pytest.mark.slow
def test_the_idiom_stands_out_whatever_the_order_partitions_and_misspellings(spark, tmp_path):
    sentences = topical_sentences()
    found = scores(spark, tmp_path / "first", sentences)
    assert_the_idiom_stands_out(found)
    assert found[IDIOM].lexical_fixedness > 1

    words, (occurrence,) = sentences[0]
    misspelt = words.replace("food1/N", "typo/N"), [occurrence | {"key": "NP-V\tfood0/V\ttypo/N"}]
    settings = {
        "spark.sql.execution.arrow.maxRecordsPerBatch": "17",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.adaptive.enabled": "false",
    }
    before = {name: spark.conf.get(name) for name in settings}
    try:
        for name, value in settings.items():
            spark.conf.set(name, value)
        assert scores(spark, tmp_path / "second", [*sentences[:0:-1], misspelt], partitions=3) == found
    finally:
        for name, value in before.items():
            spark.conf.set(name, value)


@pytest.mark.slow
def test_pretrained_vectors(spark, tmp_path):
    random = np.random.default_rng(0)
    lines = [
        f"{topic.upper()}{number} {' '.join(map(str, np.eye(6)[axis] + random.normal(0, 0.05, 6)))}\n"
        for axis, topic in enumerate(TOPICS)
        for number in range(11)
    ]
    (tmp_path / "topics.vec.gz").write_bytes(gzip.compress("".join(lines).encode()))
    assert_the_idiom_stands_out(scores(spark, tmp_path, topical_sentences(), vector_files(spark, tmp_path, "*.gz")))

    (tmp_path / "other.vec").write_text("Hund 1 2\nKatze 2 1\n")
    with pytest.raises(InputError, match=r"other\.vec: has vectors for only 0 of"):
        scores(spark, tmp_path, topical_sentences(), vector_files(spark, tmp_path, "other.vec"))
    with pytest.raises(ConfigError, match="must name one file"):
        scores(spark, tmp_path, topical_sentences(), vector_files(spark, tmp_path, "*.vec*"))


@pytest.mark.slow
def test_the_same_spelling_wins_and_else_the_first(spark, tmp_path):
    (tmp_path / "my.vec").write_text("5 2\nESSEN 1 1\nEssen 2 2\nessen 3 3\nFuss 4 4\nfuß 5 5\ngive_up 6 6\n")
    names = small_table(
        spark, [{"name": n} for n in ("Essen/N", "essen/V", "Fuß/N", "give up/V", "x/N")], "name string"
    )
    rows = word_vectors(names, *vector_files(spark, tmp_path, "my.vec")).collect()
    found = {row.name: np.frombuffer(row.vector, "<f4")[0] for row in rows}
    assert found == {"Essen/N": 2, "essen/V": 3, "Fuß/N": 4, "give up/V": 6}


@pytest.mark.slow
def test_a_corpus_too_small_for_a_space_gives_no_scores(spark, tmp_path):
    assert scores(spark, tmp_path, [sentence("eat/V bread/N", (0, 1))]) == {}
