"""All sentences here are model-written."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams import tokens
from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.candidates.ngrams.patterns import fits
from idiom_spark.candidates.ngrams.phrases import Trie
from idiom_spark.corpus.blocks import Layout
from idiom_spark.errors import InputError
from tests.candidates.ngrams.counted import assert_equal_to_nltk, count, count_slowly, sentences_of
from tests.support import conllu, frame, unzipped

SENTENCES = st.lists(st.lists(st.sampled_from("abcd,"), max_size=9), min_size=1, max_size=12)


def text_of(sentences):
    return "".join(" ".join(sentence) + "\n" for sentence in sentences)


def flat(*sentences):
    """Parses of `form/lemma/tag` words, which all hang on the first."""
    return conllu(
        *(
            " ".join(
                f"{word}/{min(place, 1)}/{'dep' if place else 'root'}" if "/" in word else word
                for word, place in zip(words, np.cumsum(["/" in word for word in words]) - 1, strict=True)
            )
            for words in map(str.split, sentences)
        )
    )


@pytest.mark.parametrize(("sizes", "gaps", "least"), [((2, 3), 0, 1), ((2, 4, 5), 2, 3)])
def test_counts_and_margins_are_exact_whatever_is_pruned(spark, sizes, gaps, least):
    chance = random.Random(gaps)
    sentences = [chance.choices("abcd,", k=chance.randrange(9)) for _ in range(60)]
    sentences += sentences[:5] * 3
    found = count(
        spark,
        sentences_of("xx", Layout(lines=5), text=text_of(sentences)),
        "xx",
        sizes=sizes,
        gaps=gaps,
        min_frequency=least,
    )
    expected = {lemmas: row for size in sizes for lemmas, row in count_slowly(sentences, size, gaps, least).items()}
    assert found.keys() == expected.keys()
    for lemmas, row in expected.items():
        assert {name: found[lemmas][name] for name in row} == pytest.approx(row)
    assert_equal_to_nltk(row for row in found.values() if row["n"] <= 3)


@pytest.mark.slow
def test_blocks_and_partitions_change_nothing(spark, data, request):
    parses = unzipped(data / "ud-pud" / "ar.conllu.gz")[:400_000].rpartition(b"\n\n")[0]
    settings = {"sizes": (2, 3, 4), "min_frequency": 2}
    whole = count(spark, sentences_of("ar", parses=parses), "ar", **settings)
    request.getfixturevalue("partitioned")
    assert count(spark, sentences_of("ar", Layout(500, 200), parses=parses), "ar", **settings) == whole
    assert (whole["ولاية متحد"]["expression"], whole["ولاية متحد"]["tags"]) == ("الولايات المتحدة", "N-A")


def test_numbers_of_rows_keep_their_order_beyond_64_bits():
    rows = np.random.default_rng(0).choice([0, 5, 2**30], (200, 5))
    expected = np.unique(rows, axis=0, return_inverse=True)[1].ravel()
    assert (np.unique(tokens.row_numbers(rows.T), return_inverse=True)[1] == expected).all()


def test_inflections_collapse_and_the_commonest_wording_and_tags_are_cited(spark):
    parses = flat(
        "hot/hot/ADJ dogs/dog/NOUN",
        "hot/hot/ADJ dogs/dog/NOUN !//PUNCT",
        "Hot/Hot/PROPN Dog/Dog/PROPN",
        "dog/dog/NOUN hot/hot/ADJ",
    )
    found = count(spark, sentences_of(parses=parses))
    assert [found["hot dog"][name] for name in ("frequency", "expression", "tags")] == [3, "hot dogs", "A-N"]
    assert found["hot dog"]["permutation_entropy"] == pytest.approx(math.log(4) - 0.75 * math.log(3))
    assert count(spark, sentences_of(parses=parses), count="forms").keys() == {"hot dogs", "hot dog", "dog hot"}


def test_contractions_and_gaps_are_written_as_they_were_met(spark):
    found = count(
        spark, sentences_of("de", parses=flat("zum+2 zu/zu/ADP dem/der/DET Schluß/Schluß/NOUN")), "de", gaps=1
    )
    assert {lemmas: row["expression"] for lemmas, row in found.items()} == {
        "zu der": "zum",
        "der Schluss": "dem Schluß",
        "zu Schluss": "zu … Schluß",
        "zu der Schluss": "zum Schluß",
    }


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("attia", {"rate change", "change rapid", "rate change rapid"}),
        (
            "justeson-katz",
            {"high degree", "degree of rate", "rate change", "high degree of rate", "degree of rate change"},
        ),
        (["p-n", "A N P"], {"of rate", "high degree of"}),
        ("V+", set()),
    ],
)
def test_patterns(spark, patterns, expected):
    words, tags = ["high", "degree", "of", "rate", "change", "rapid"], "ANPNNA"
    spans = [(" ".join(words[at : at + n]), tags[at : at + n]) for n in (2, 3, 4) for at in range(7 - n)]
    fitting = frame(spark, "lemmas string, tags string", *spans).where(
        fits(F.col("tags"), Ngrams(patterns=patterns).patterns)
    )
    assert {row.lemmas for row in fitting.collect()} == expected


def test_plain_text_is_tokenised_lemmatised_and_cut_into_sentences(spark):
    text = "\ufeffThe hot dogs (cost 1,000.5). Hot\u00a0dog&apos;s bun\r\n\r\nhot dog\u200e!\n"
    found = count(spark, sentences_of(text=text), sizes=2, gaps=1)
    assert (found["hot dog"]["frequency"], found["hot dog"]["tags"]) == (3, None)
    assert {"cost 1,000.5", "hot bun"} < found.keys()
    assert not {"1,000.5 hot", "bun hot"} & found.keys()


def test_arabic_spellings_are_one_word(spark):
    lines = "أَهْلُ الإِسْلَامِ\nاهل الاسـلام\nأهل ٱلإسلام\n"
    assert count(spark, sentences_of("ar", text=lines), "ar", count="forms")["اهل الاسلام"]["frequency"] == 3


def test_arabic_clitics_come_off_in_plain_text(spark):
    if pytest.importorskip("simplemma").__version__ < "2":
        pytest.skip("simplemma knows Arabic from version 2")
    assert (
        count(spark, sentences_of("ar", text="الولايات المتحدة\nوالولايات المتحدة\nللولايات المتحدة\n"), "ar")[
            "ولاية متحد"
        ]["frequency"]
        == 3
    )


def test_parses_are_not_taken_for_text():
    with pytest.raises(InputError, match=r"text.txt, line 1: .* under `parses`"):
        sentences_of(text=flat("hot//ADJ dog//NOUN"))


@given(SENTENCES, st.sets(st.lists(st.sampled_from("abcz"), min_size=1, max_size=4).map(" ".join), min_size=1))
def test_phrases_are_counted_within_sentences(sentences, phrases):
    phrases, spell = sorted(phrases), lambda form: {",": "", "d": "a b"}.get(form, form)
    hits = Trie(phrases).hits(sentences_of("xx", text=text_of(sentences)), spell)
    found = {phrases[row["phrase"]]: row["count"] for batch in hits for row in batch.to_pylist()}
    spelt = [" ".join(map(spell, sentence)).split() for sentence in sentences]
    spans = [" ".join(words[start:end]) for words in spelt for end in range(len(words) + 1) for start in range(end)]
    assert found == {phrase: spans.count(phrase) for phrase in phrases if phrase in spans}
