import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.errors import InputError
from idiom_spark.results import NotFoundError, open_results
from tests.workbench.sample import HERZ, ODD, RANKINGS, TABLES, links, publish, with_odd_word


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("out"))


@pytest.fixture(scope="module")
def results(out):
    return open_results(out)


@pytest.mark.parametrize(
    ("typed", "lemmas"),
    [
        ("am Herzen liegen", "an Herz liegen"),
        ("an Herz liegen", "an Herz liegen"),
        ("liegt am herzen", "an Herz liegen"),
        ("  LAG an dem Herzen! ", "an Herz liegen"),
        ("liegt mir am Herzen", "an Herz liegen"),
        ("hat am Herzen gelegen", "an Herz liegen"),
        ("jdm. nicht am Herzen liegen", "an Herz liegen"),
        ("Weichen gestellt", "Weiche stellen"),
        ("zum Schluß gekommen", "zu Schluss kommen"),
        ("nimmt seinen Platz ein", "Platz einnehmen"),
        ("in Maßen trinken", "in Maß trinken"),
        ("in Massen trinken", "in Masse trinken"),
        ("roten faden", "rot Faden"),
    ],
)
def test_an_expression_is_found_as_people_type_it(results, typed, lemmas):
    assert results.find(typed)["lemmas"].iloc[0] == lemmas


@pytest.mark.parametrize("typed", ["Herzen", "am Herzn ligen", "das liegt uns allen sehr am Herzen"])
def test_a_miss_offers_the_nearest(results, typed):
    with pytest.raises(NotFoundError, match=r"nearest are:\n  am Herzen liegen  \(PP-V, frequency 30\)"):
        results.entry(typed)


@pytest.mark.parametrize("typed", ["", "der", "?", "xyzzy"])
def test_nothing_is_near_to_nonsense(results, typed):
    assert results.find(typed).empty
    assert results.near(typed).empty


def test_a_language_without_a_lemmatiser_still_ignores_case_and_order(tmp_path):
    results = open_results(publish(tmp_path, {"rankings": RANKINGS}, language="xx"))
    assert results.entry("stellen weiche").summary["lemmas"] == "Weiche stellen"
    assert results.find("Weichen gestellt").empty


def test_an_entry_has_its_parts_in_order(results):
    entry = results.entry("am Herzen liegen")
    assert entry.translations.query("language == 'en'")["count"].tolist() == [9, 4, 2]
    assert entry.variants["description"].tolist() == ["definite article", "possessive, plural, modified"]
    assert "60% of its sentences begin alike" in entry.notes[-1]


def test_the_reasons_add_up_to_the_scores(results):
    entry = results.entry("am Herzen liegen")
    assert entry.reasons.groupby("score")["contribution"].sum().to_dict() == {"score": 1.25, "figurativeness": 0.5}
    assert entry.reasons["reading"].tolist() == [
        "20% of its words' links go to their commonest translations",
        "the evidence that its words belong together is weaker than usual",
        "not measured: the same for the nouns alone",
    ]


def test_a_reason_states_the_raw_value_whatever_its_rank(tmp_path):
    key = RANKINGS[["pattern", "lemmas"]]
    tables = {
        "rankings": RANKINGS.assign(literal_share=0.8, head_partners=40.0, verb_share=0.0, passive_share=0.25, pmi=1.0),
        "idiom_signals": key.assign(
            literal_share=0.7, head_partners=-0.2, verb_share=0.3, passive_share=-0.1, pmi=-0.5, rarity=0.01
        ),
    }
    reasons = open_results(publish(tmp_path, tables)).entry("der rote Faden").reasons
    assert reasons[["score", "contribution", "reading"]].to_numpy().tolist() == [
        ["idiom_score", 0.7, "80% of its content words are translated as they usually are"],
        ["idiom_score", 0.3, "it has no verb"],
        ["idiom_score", -0.1, "it is in the passive in 25% of its uses"],
        ["idiom_score", -0.2, "its head word is seen with 40 different partners"],
        ["idiom_score", -0.5, "its words attract each other less than average"],
        ["idiom_score", pytest.approx(0.01), "the smaller cues together"],
    ]


def test_the_entries_are_one_list_without_guesses(results):
    entries = results.entries(kind="idiom")
    assert entries["expression"].tolist() == ["die Weichen stellen", "der rote Faden", "am Herzen liegen"]
    assert entries["translations_en"].tolist() == [[], [], ["be close to one's heart", "care about"]]
    assert entries["example"].iloc[2] == "😀 Es liegt mir am Herzen."
    assert results.entries(pattern="PP-V", min_frequency=10, limit=1)["lemmas"].tolist() == ["an Herz liegen"]


def test_the_concordance_has_each_use_with_its_sources(results):
    uses = results.concordance("liegt am Herzen")
    assert uses["language"].fillna("-").value_counts().to_dict() == {"en": 25, "ar": 1, "-": 1}
    arabic = results.concordance("liegt am Herzen", language="ar")
    assert arabic["target"].notna().tolist() == [True] + [False] * 25
    last = results.concordance("am Herzen liegen", language="en", translation="care about", offset=22, limit=5)
    assert last[["source", "target", "line", "target_file", "target_marks"]].to_numpy().tolist() == [
        [f"Es liegt mir am Herzen ({n}).", f"I care about it ({n}).", 100 + n, "text.en", "2-6 7-12"] for n in (22, 23)
    ]


def test_a_release_without_a_concordance_says_so(tmp_path):
    with pytest.raises(InputError, match="has no concordance"):
        open_results(publish(tmp_path, {"rankings": RANKINGS})).concordance("am Herzen liegen")


def test_an_entry_displays_in_short(results):
    entry = results.entry("am Herzen liegen")
    assert repr(entry).splitlines()[::2] == [
        "am Herzen liegen  (idiom · PP-V, rank 1 · frequency 30 · idiom score 0.92)",
        "  en: be close to one's heart (9), care about (4); guesses: lie at heart (2)",
    ]
    assert "Es <b>liegt</b> mir <b>am Herzen</b>." in entry._repr_html_()
    assert "<b id" not in entry._repr_html_()


def test_usual_translations_leave_out_the_expression_and_other_words(results):
    words = results.entry("am Herzen liegen").words.fillna("-")
    assert words[["inside", "translation", "count", "total"]].to_numpy().tolist() == [
        [True, "dear", 12, 20],
        [True, "-", 6, 20],
        [True, "heart", 2, 20],
        [False, "heart", 9, 10],
        [False, "core", 1, 10],
    ]


def test_usual_translations_are_the_commonest_after_subtracting(tmp_path):
    random = np.random.default_rng(0)
    inside = {f"t{number:02}": int(random.integers(50, 99)) for number in range(12)}
    elsewhere = {f"t{number:02}": int(random.integers(1, 9)) for number in range(6, 40)}
    everywhere = pd.Series(inside).add(pd.Series(elsewhere), fill_value=0).astype(int).to_dict()
    tables = {
        "alignment_collections": links("en", "Herz", "noun", inside, position=2, in_lexicon=[*inside.values()], **HERZ),
        "link_lexicon": links("en", "Herz", "noun", everywhere),
    }
    words = open_results(publish(tmp_path, TABLES | tables)).entry("an Herz liegen").words.query("not inside")
    expected = sorted(elsewhere.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    assert list(zip(words["translation"], words["count"], strict=True)) == expected


def test_tables_open_as_frames(results):
    assert results.tables == sorted(TABLES)
    assert results.rankings["pattern"].is_monotonic_increasing
    assert results.table("translations", ["count"], [("language", "==", "ar")]).to_dict("list") == {"count": [3]}


def test_show_prints_an_entry_with_marks_and_without_control_characters(out, capsys):
    assert main(["show", str(out), "liegt", "am", "herzen"]) == 0
    printed = capsys.readouterr().out
    for part in ("care about (4)", "😀 Es [liegt] mir [am Herzen].", "de.conllu, line 41", "heart 90%", "+1.50"):
        assert part in printed
    assert "\x1b" not in printed


def test_show_takes_the_most_frequent_match_unless_a_pattern_is_named(out, capsys):
    main(["show", str(out), "rot Faden"])
    assert 'Also matches: "rot Faden" --pattern N-N' in capsys.readouterr().out
    main(["show", str(out), "rot Faden", "--pattern", "N-N", "--json"])
    entry = json.loads(capsys.readouterr().out)
    assert (entry["expression"], entry["frequency"], entry["entropy"], entry["examples"]) == ("Rotfaden", 5, None, [])
    assert main(["show", str(out), "rot Faden", "--pattern", "V-N"]) == 2
    assert "Choose from: A-N, N-N, NP-V, PP-V" in capsys.readouterr().err


def test_reading_results_needs_no_spark():
    code = "import sys, idiom_spark.cli.show, idiom_spark.cli.report; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_word_with_characters_that_are_no_text_is_found_and_shown(tmp_path, capsys):
    out = publish(tmp_path, with_odd_word())
    assert main(["show", str(out), "am Her zen liegen"]) == 0
    assert main(["show", str(out), "liegen \udcff"]) == 2  # a byte that is no UTF-8
    shown = capsys.readouterr()
    assert "care about (4)" in shown.out
    assert "zen liegen  (PP-V" in shown.err
    assert not set(shown.out + shown.err) & set(ODD)
