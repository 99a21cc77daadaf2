"""The sentences are model-written."""

from pathlib import Path

import pandas as pd
import pytest

from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.model import Model
from idiom_spark.classify.reading import collect
from idiom_spark.classify.uses import Use
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.evaluation.matching import judgements, match_gold
from idiom_spark.evaluation.votes import read_votes
from idiom_spark.results import open_results
from idiom_spark.text.keys import expression_key, phrase_key
from idiom_spark.text.languages import load_language
from tests.workbench.sample import RANKINGS, publish

HERZ = ["jdm. am Herzen liegen", "an Herz liegen", "liegt am Herzen", "jemandem am Herzen liegen"]


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("de", [*HERZ, "liegt am herzen", "LAG an dem Herzen!", "(j-m) am Herzen liegen", "am Her\u00adzen gelegen"]),
        ("de", ["den Löffel abgeben", "Löffel abgeben", "löffel abgeben", "gibt den Löffel ab"]),
        ("de", ["eine Rolle spielen", "keine Rolle spielen", "spielt eine Rolle", "Rolle Spielen"]),
        ("de", ["Wert legen", "auf etw. Wert legen"]),
        ("de", ["infrage stellen", "etwas in Frage stellen", "stellt infrage"]),
        ("de", ["in der Lage sein", "ist in der Lage"]),
        ("de", ["Fuß fassen", "fasste Fuß"]),
        ("en", ["lose one's head", "lost his head", "to lose one’s head", "lose head"]),
        ("en", ["give sb. a hand", "give s.o. a hand", "give someone a hand", "Give sb a hand"]),
        ("nl", ["iemand in de steek laten", "laat in de steek"]),
        ("es", ["tomar una decisión", "tomó la decisión"]),
    ],
)
def test_ways_of_writing_one_expression_share_a_key(language, spellings):
    assert len({expression_key(text, language) for text in spellings}) == 1


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("de", "am Herzen liegen", "ans Herz legen"),
        ("de", "Frage stellen", "in Frage stellen"),
        ("de", "auf etw. Wert legen", "auf den Wert legen"),
        ("de", "geltendes Recht", "Recht gelten"),
        ("de", "Kosten der Arbeit", "Arbeit kosten"),
        ("de", "in der Lage sein", "in der Lage"),
        ("de", "auf keinen Fall", "auf den Fall"),
        ("de", "J. Strauß", "Strauß"),
        ("en", "house dog", "dog house"),
        ("en", "by no means", "by means"),
        ("en", "look after sb.", "look"),
        ("en", "to good effect", "good effect"),
        ("en", "C++ code", "C code"),
        ("en", "the", "a"),
    ],
)
def test_other_expressions_have_other_keys(language, one, other):
    assert expression_key(one, language) != expression_key(other, language)


@pytest.mark.parametrize("text", ["one by one", "so far so good", "and so on", "something else"])
def test_ordinary_words_are_no_placeholders(text):
    assert expression_key(text, "en") == lexis_of("en").key(text) == text


def test_a_phrase_keeps_its_articles_whatever_its_tokeniser():
    assert phrase_key("the U.S.-made cars", "en") == " ".join(
        phrase_key(t, "en") for t in ["The", "U.S.", "made", "car"]
    )
    assert phrase_key("im Jahr", "de", lemmatise=False) == "in dem jahr"


def sheet(path, *rows):
    path.write_text("expression\tlabel\n" + "".join(f"{text}\t{label}\n" for text, label in rows), encoding="utf-8")
    return path


@pytest.mark.parametrize("text", HERZ)
def test_all_commands_agree_on_what_is_one_expression(tmp_path, text):
    assert open_results(publish(tmp_path)).find(text)["lemmas"].tolist() == ["an Herz liegen"]

    matches = match_gold(RANKINGS, read_gold(sheet(tmp_path / "anna.tsv", (text, "idiom"))), load_language("de"))
    assert RANKINGS.loc[matches["candidate"], "lemmas"].tolist() == ["an Herz liegen"]

    votes = read_votes([tmp_path / "anna.tsv", sheet(tmp_path / "ben.tsv", ("am Herzen liegen", "svc"))])
    assert votes.to_numpy().tolist() == [["idiom", "svc"]]

    (tmp_path / "a.txt").write_text("Das hat ihr sehr am Herzen gelegen. Sie legt es ihm ans Herz.", encoding="utf-8")
    assert [use.marked_words for use in collect([tmp_path / "a.txt"], [text], "de")[1]] == [["am", "Herzen", "gelegen"]]
    assert lexis_of("de").key(text) == "an herz liegen"


def test_expressions_that_one_sheet_tells_apart_stay_apart(tmp_path):
    rows = [("eine Frage stellen", "svc"), ("Fragen stellen", "other"), ("liegt am Herzen", "idiom")]
    sheets = sheet(tmp_path / "a.tsv", *rows), sheet(tmp_path / "b.tsv", rows[1], ("am Herzen liegen", "svc"))
    assert read_votes(sheets).fillna("").to_numpy().tolist() == [["svc", ""], ["other", "other"], ["idiom", "svc"]]


def test_inflections_that_are_judged_differently_label_no_candidate(tmp_path):
    gold = read_gold(sheet(tmp_path / "gold.tsv", ("Fragen stellen", "other"), ("stellt die Frage", "svc")))
    candidates = pd.DataFrame([{"pattern": "NP-V", "lemmas": "Frage stellen", "expression": None, "frequency": 9}])
    matches = match_gold(candidates, gold, load_language("de"))
    assert len(matches) == 2
    assert judgements(matches, gold).empty


def test_a_stored_model_knows_its_expression_however_it_is_written():
    model = Model.load(Path(__file__).parents[1] / "golden/format-1/classify-model/classify/latest/model.npz")
    texts = ["das Handtuch werfen", "wirft das Handtuch", "handtücher werfen", "das Handtuch waschen"]
    assert model.places_of([Use("1", text, "", ()) for text in texts], "de") == [0, 0, 0, -1]
