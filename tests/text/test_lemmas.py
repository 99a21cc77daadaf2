import numpy as np
import pyarrow as pa
import pytest

from idiom_spark.corpus.lemmas import complete_lemmas
from idiom_spark.corpus.pairs import sentence_ids
from idiom_spark.execution.arrays import Coded
from idiom_spark.text.casing import lower_strings
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import PREPOSITION, VERB
from idiom_spark.text.lemmas import lemma_of


@pytest.mark.parametrize(
    ("code", "form", "lemma"),
    [
        ("de", "gegessen", "essen"),
        ("de", "weitergegessen", "weiteressen"),
        ("de", "war", "sein"),
        ("en", "thanked", "thank"),
        ("en", "travelling", "travel"),
        ("en", "hoped", "hope"),
        *((code, "kućama", "kuća") for code in ("hr", "sr-Latn", "bos")),
        ("no", "bøker", "bok"),
        ("tr", "Işıkları", "ışık"),
    ],
)
def test_lemmas(code, form, lemma):
    assert lemma_of(form, code) == lemma


def test_turkish_has_its_own_lower_case():
    turkish = load_language("tr")
    assert turkish.fold("IŞIK İçin") == "ışık için"
    assert lower_strings(pa.array(["IŞIK İçin"]), turkish).to_pylist() == ["ışık için"]
    assert load_language("en").fold("I") == "i"
    assert len(set(sentence_ids(["Işık İçin", "ışık için", "Işık İçin".lower()]))) == 1


def test_a_ligature_is_the_same_as_its_letters():
    french = load_language("fr")
    assert french.fold("Œuvre") == french.fold("oeuvre")
    assert french.modernise("Œuvre") == "œuvre"


@pytest.mark.parametrize(
    ("code", "form", "given", "lemma"),
    [("es", "darle", "dar él", "dar"), ("vi", "làm việc", "làm việc", "làm việc"), ("zh", "采取", "_", "采取")],
)
def test_a_verb_s_lemma_is_the_verb_alone(code, form, given, lemma):
    found = complete_lemmas(Coded.listing([given]), Coded.listing([form]), np.array([VERB]), load_language(code), "a")
    assert found.at(0) == lemma


def test_a_function_word_has_one_lemma_however_it_is_written():
    forms, given = Coded.listing(["D’", "entre", "entre"]), Coded.listing(["d’", "entrer", "entrer"])
    found = complete_lemmas(given, forms, np.array([PREPOSITION, PREPOSITION, VERB]), load_language("fr"), "a")
    assert found.strings().to_pylist() == ["de", "entre", "entrer"]
