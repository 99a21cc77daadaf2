"""Each translation measure on a few rows."""

import math

import pytest
from pyspark.sql import Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import expression_id
from idiom_spark.measures.collections import alignment_collections, link_lexicon
from idiom_spark.measures.information import chao_shen_entropy, entropy, kl_divergence
from idiom_spark.measures.translation import alignment_scores, pda, string_similarity, surprisal, word_scores
from idiom_spark.schemas import ALIGNMENT_COLLECTIONS, LINK_LEXICON, WORD_SCORES
from tests.support import assert_rows, frame

# The link counts in figure 5 of Mündelein (2008), and those of her `Verwirrung stiften`.
THESIS = {
    "zu": [15, 6, 6, 4, 2, 2, 2] + [1] * 11,
    "Einigung": [122, 69, 64, 21, 12, 5, 5, 3, 3, 3] + [2] * 7 + [1] * 18,
    "kommen": [4, 3, 3, 3, 2, 2, 2] + [1] * 12,
    "stiften": [1] * 26,
}


def test_entropy(spark):
    counts = frame(spark, "word string, count long", *((word, each) for word, own in THESIS.items() for each in own))
    shares = counts.withColumn("share", F.col("count") / F.sum("count").over(Window.partitionBy("word")))
    assert_rows(
        shares.groupBy("word").agg(entropy(F.col("share")).alias("entropy")),
        "word string, entropy double",
        *zip(THESIS, [2.374828, 2.068324, 2.802001, math.log(26)], strict=True),
    )


def test_chao_shen_entropy(spark):
    # Coverage is 3/4, so the shares are 9/16 and 3/16.
    expected = sum(-p * math.log(p) / (1 - (1 - p) ** 4) for p in (9 / 16, 3 / 16))
    found = frame(spark, "count long", (3,), (1,)).agg(chao_shen_entropy(F.col("count"), F.lit(4), F.lit(1)).alias("h"))
    assert_rows(found, "h double", (expected,))


def test_kl_divergence(spark):
    shares = frame(spark, "p double, q double", (0.5, 0.25), (0.5, 0.5), (0, 0.25))
    assert_rows(shares.agg(kl_divergence(F.col("p"), F.col("q")).alias("kl")), "kl double", (math.log(2) / 2,))


def test_pda(spark):
    words = frame(spark, "id long, default long, links long", (1, 2, 4), (1, 3, 3), (2, 0, 0))
    found = words.groupBy("id").agg(pda(F.col("default"), F.col("links")).alias("pda"))
    assert_rows(found, "id long, pda double", (1, 5 / 7), (2, None))


def test_surprisal(spark):
    links = frame(spark, "outside long, total long, prior double", (7, 7, 0.45), (0, 0, 0.01))
    found = links.withColumn("surprisal", surprisal(F.col("outside"), F.col("total"), F.col("prior")))
    assert_rows(found, "outside long, surprisal double", (7, -math.log(7.45 / 8)), (0, math.log(100)))


def test_string_similarity(spark):
    pairs = frame(spark, "a string, b string", ("kitten", "sitting"), ("größe", "große"))
    found = pairs.withColumn("similarity", string_similarity(F.col("a"), F.col("b")))
    assert_rows(found, "a string, similarity double", ("kitten", 4 / 7), ("größe", 4 / 5))


def scores_of(spark, links, renderings, candidates, repairs=(), default_translations=4):
    """The lexicon and the alignment scores. A rendering names its key, and a candidate is its keys and its words."""
    links = frame(spark, "language string, word string, translation string, count long", *links)
    rendered = frame(
        spark, "language string, key string, inner byte, targets string, target_count short, count long", *renderings
    )
    listed = [("NP-V", " ".join(word[:-2] for word in words), keys, words) for keys, words in candidates]
    kept = frame(spark, "pattern string, lemmas string, keys array<string>, words array<string>", *listed)
    kept = kept.withColumn("id", expression_id())
    lexicon = link_lexicon(links, frame(spark, "word string, repaired string", *repairs))
    lexicon = LINK_LEXICON.conform(lexicon).localCheckpoint()
    collections = alignment_collections(rendered.withColumn("key_id", F.xxhash64("key")), kept)
    collections = ALIGNMENT_COLLECTIONS.conform(collections).localCheckpoint()
    words = WORD_SCORES.conform(word_scores(collections, lexicon, default_translations)).localCheckpoint()
    return lexicon, alignment_scores(words, collections, kept)


def test_every_measure_by_hand(spark):
    """`Rolle spielen` four times: role/play twice, part/plays once, and matters with `spielen` unlinked."""
    corpus = {"Rolle/N": {"role": 2, "part": 1, "matters": 1, "roll": 6}, "spielen/V": {"play": 8, "plays": 1, None: 5}}
    corpus |= {"spielt/V": {"play": 1}}
    links = [("en", word, target, count) for word, links in corpus.items() for target, count in links.items()]
    ways = [
        ("right", "role\tplay", 2),
        ("wrong", "role\tplay", 2),
        ("right", "part\tplays", 2),
        ("right", "matters\t", 1),
    ]
    renderings = [("en", key, 0, targets, size, 1) for key, targets, size in ways]
    candidate = ["right", "wrong"], ["Rolle/N", "spielen/V"]
    lexicon, scores = scores_of(spark, links, renderings, [candidate], [("spielt/V", "spielen/V")], 2)
    assert_rows(
        lexicon.where("lemma = 'spielen'").fillna({"translation": "", "rank": 0}),
        "translation string, word_class string, count long, rank int, word_links long",
        ("play", "verb", 9, 1, 10),
        ("plays", "verb", 1, 2, 10),
        ("", "verb", 5, 0, 10),
    )

    of_four, of_three = 1.5 * math.log(2), math.log(3) - 2 / 3 * math.log(2)
    noun = -(2 * math.log(2 / 20 / 7) + 2 * math.log(1 / 20 / 7))
    verb = -(2 * math.log((7 + 9 / 20) / 8) + math.log(1 / 20 / 8))
    expected = {
        "aligned": 4,
        "entropy": (of_four + of_three) / 2,
        "entropy_no_link_one": of_four,
        "entropy_no_link_many": of_four,
        "pda": (2 + 3) / 7,  # the defaults are roll and role, play and plays
        "surprisal": (noun + verb) / 7,
        "noun_surprisal": noun / 4,
        "unlinked_share": 1 / 8,
        "one_word_share": 1 / 4,
        "literal_share": (0 + 3) / 8,  # no link has the stem of roll, and three have that of play
    }
    assert scores.select(*expected).first().asDict() == pytest.approx(expected)
