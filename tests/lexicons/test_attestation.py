"""The lists and translations here are model-written."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.execution.frames import small_table
from idiom_spark.lexicons import attestation
from idiom_spark.lexicons.machine_translation import prompt_for
from idiom_spark.lexicons.merging import summed_overlaps
from idiom_spark.lexicons.translations import read_translations
from idiom_spark.lexicons.word_lists import Entry, read_list
from idiom_spark.text.keys import expression_key, phrase_key

WORDNET = Path("/usr/share/wordnet/data.noun")


def test_nouns_keep_their_synsets_and_translations():
    entries = [Entry("Hot Dog", "en", "2-n"), Entry("hot dog", "en", "1-n"), Entry("give up", "en", "3-v")]
    nouns = attestation.multiword_nouns([*entries, Entry("dog", "en", "4-n"), Entry("red tape")], "en")
    assert nouns == {"hot dog": ["1-n", "2-n"], "red tape": []}
    pairs = [("HOT DOG", "heißer Hund"), ("hot dog", "Heisser Hund"), ("hot dog", "Hotdog"), ("red tape", "")]
    rows = attestation.translated_rows(nouns, pairs, "en", "de")
    assert [(row["source"], row["translation"], row["synsets"]) for row in rows] == [
        ("hot dog", "heißer Hund", "1-n 2-n"),
        ("hot dog", "Hotdog", "1-n 2-n"),
        ("red tape", None, None),
    ]


@pytest.mark.slow
@pytest.mark.skipif(not WORDNET.exists(), reason="needs Debian's wordnet-base")
def test_wordnet_has_as_many_multiword_nouns_as_the_paper_says():
    assert len(attestation.multiword_nouns(read_list(WORDNET), "en")) == 60_292


def test_the_papers_table_4(spark):
    # 6,322 translations, of which 45.84% are right; 1,813 of those have a hit, and 642 of the wrong ones.
    groups = {(True, 1): 1813, (True, 0): 1085, (False, 1): 642, (False, 0): 2782, (None, 1): 500}
    sizes = [{"is_correct": right, "frequency": hits, "size": size} for (right, hits), size in groups.items()]
    rows = small_table(spark, sizes, "is_correct boolean, frequency long, size int")
    rows = rows.selectExpr("is_correct", "frequency", "explode(sequence(1, size))")
    baseline, one_hit, two_hits, *_ = attestation.thresholds(rows, 1).collect()
    for row, printed in ((baseline, [100, 45.84, 62.86]), (one_hit, [62.56, 73.85, 67.74])):
        assert [100 * row[name] for name in ("recall", "precision", "f_measure")] == pytest.approx(printed, abs=0.006)
    assert (two_hits["precision"], two_hits["f_measure"]) == (None, 0)


def test_the_papers_table_7():
    # The paper does not say how the intersections fall on names, so they are all put on other entries here.
    groups = {
        ("titles", True): 38_712,
        ("titles", False): 7_792 - 2_658 - 600,
        ("titles attest", False): 2_658,
        ("titles ngrams", False): 600,
        ("attest", False): 13_656 - 2_658 - 97,
        ("attest ngrams", False): 97,
        ("ngrams", False): 15_000 - 697,
    }
    found = summed_overlaps(groups, ["ngrams", "titles", "attest"])
    assert [(each["entries"], each["found_before"]) for each in found["sources"].values()] == [
        (46_504, 0),
        (13_656, 2_658),
        (15_000, 697),
    ]
    assert (found["union"] - found["names"], found["union"]) == (33_093, 71_805)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("de", "eine Rolle spielen", "Rolle spielt"),
        ("de", "die Europäische Union", "europäischen Union"),
        ("de", "zum Schluß kommen", "zu dem Schluss … kommen"),
        ("de", "Freier Markt", "des freien Marktes"),
        ("de", "offener Brief", "offenen Briefen"),
        ("de", "infrage stellen", "in Frage stellen"),
        ("en", "Human-rights", "human right"),
        ("ar", "فَرَس النَّهر", "فرس النهـر"),
    ],
)
def test_spellings_of_one_entry(language, one, other):
    assert expression_key(one, language) == expression_key(other, language)


def test_spellings_that_stay_apart():
    assert expression_key("Frage stellen", "de") != expression_key("in Frage stellen", "de")
    assert phrase_key("Hohe Messe", "de") != phrase_key("hohem Maße", "de")
    assert phrase_key("Recht auf Arbeit", "de") != phrase_key("Recht auf die Arbeit", "de")
    assert phrase_key("hot dogs", "en", lemmatise=False) != phrase_key("hot dog", "en", lemmatise=False)


@pytest.mark.parametrize(
    "text",
    [
        "source\ttranslation\nhot_dog\tHotdog\n",
        "\ufeffFrom my system\r\nDE;EN\r\n\r\nHotdog;hot dog\r\n",
        "# Ding\nHotdog {m} [cook.]; Wurst/Brot {f} | Ich esse. :: hot dog (food) | I eat.\n",
    ],
)
def test_translation_files(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    assert read_translations(tmp_path / "file", "en", "de") == [("hot dog", "Hotdog")]


def test_translations_of_other_languages_are_refused(tmp_path):
    (tmp_path / "file").write_text("Hund {m} :: dog\n")
    with pytest.raises(InputError, match="German on one side"):
        read_translations(tmp_path / "file", "en", "ar")
    t5 = SimpleNamespace(task_specific_params={"translation_en_to_de": {"prefix": "into German: "}})
    marian = SimpleNamespace(source_lang="en", target_lang="ar")
    assert (prompt_for(t5, None, "t5", "en", "de"), prompt_for(None, marian, "m", "en", "ar")) == ("into German: ", "")
    for config, tokeniser in ((t5, None), (None, marian)):
        with pytest.raises(ConfigError, match="does not say that it translates `en` into `fi`"):
            prompt_for(config, tokeniser, "model", "en", "fi")


@pytest.mark.parametrize(
    ("declared", "target", "token"),
    [("ar", "ar", "ara"), ("mul", "zh", "cmn"), ("mul", "zh-tw", "cmn_Hant"), ("ROMANCE", "pt-br", "pt_BR")],
)
def test_a_marian_model_with_several_targets_is_told_which(declared, target, token):
    codes = ["acm", "ara_Latn", "arb", "ara", "yue", "cmn_Hant", "cmn", "cmn_Hans", "pt", "pt_BR"]
    tokens = [f">>{code}<<" for code in codes]
    marian = SimpleNamespace(source_lang="eng", target_lang=declared, supported_language_codes=tokens)
    assert prompt_for(None, marian, "m", "en", target) == f">>{token}<< "
    with pytest.raises(ConfigError, match="does not say"):
        prompt_for(None, marian, "m", "en", "fi")
