"""Tags and classes. The examples are those of Geyken and Boyd-Graber (2003), or model-written."""

import pytest

from idiom_spark.dictionary.grammar import construction_of, majority
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.rules import tags_by_lookup, tags_by_rules
from idiom_spark.dictionary.tagger import Tagger, learning_curve
from tests.dictionary.support import analysed
from tests.dictionary.test_expansion import PAPER


@pytest.mark.parametrize(
    ("number", "tags", "entry_class"),
    [
        (1, {"Det V"}, "K3"),
        (2, {"Det Adj N V"}, "K3"),
        (4, {"Adj Conj Adj V"}, "K7"),
        (5, {"Det V Det Adj N"}, "K7"),
        (6, {"Prep NA N V"}, "K7"),
        (7, {"Prep N Prep N N V", "Prep N Prep N V V"}, "K7"),
        (8, {"Adj N"}, "K1"),
        # The paper tags `richtig` Adv here, and `fest` Adj in example 4. The class is the same.
        (10, {"Adv Adj Det V", "Adv Adj Det V V"}, "K7"),
    ],
)
def test_the_papers_examples(number, tags, entry_class):
    rows = analysed(PAPER[number][0])
    assert set(rows["tags"].to_pylist()) == tags
    assert set(rows["entry_class"].to_pylist()) == {entry_class}


def test_the_majority_rule_on_the_papers_tag_sequences():
    assert majority(analysed(PAPER[7][0])["tags"].to_pylist()) == "Prep N Prep N V V"
    assert majority(analysed(PAPER[10][0])["tags"].to_pylist()) is None
    assert majority([None, None, "K3"]) is None


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("Prep N Prep", "K0"),
        ("Pron Det V", "K0"),
        ("Adj N", "K1"),  # though it is also two phrases
        ("Det N Det N", "K2"),
        ("Prep Det N V", "K3"),
        ("N Conj N", "K4"),
        ("Adv Prep Det N Prep N", "K5"),
        ("Adv Conj Adv", "K6"),
        ("Det N Prep Det N V", "K7"),
        ("V", None),
        ("Pron V Pron V Det N", None),
    ],
)
def test_the_lowest_class_counts(tags, expected):
    for with_additions in (False, True):
        found = construction_of(tuple(tags.split()), with_additions=with_additions)
        assert (found and found.construction_class) == expected


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("{in eins}/{Leib und Seele} verschmelzen", "no majority: 1 K3, 1 K7"),
        ("ich glaube, mich knutscht ein Elch!", "no rule: Pron V Pron V Det N"),
        ("jdm. etw. verübeln", "one word"),
    ],
)
def test_an_entry_without_a_class_has_a_reason(entry, reason):
    assert {(row["entry_class"], row["reason"]) for row in analysed(entry).to_pylist()} == {(None, reason)}


def test_english_has_its_verb_first():
    rows = analysed("to kick the bucket", "spill the beans", "bear sth. in mind", "red herring", language="en")
    assert rows["tags"].to_pylist() == ["Ptk V Det N", "V Det N", "V Prep N", "Adj N"]
    assert rows["entry_class"].to_pylist() == ["K3", "K3", "K3", "K1"]


def test_rules_see_what_a_lookup_cannot():
    words, german = ["sein", "Herz", "zu", "leicht", "nehmen"], load_lexicon("de")
    assert tags_by_rules(words, german) == ["Det", "N", "Ptk", "Adj", "V"]
    assert tags_by_lookup(words, german) == ["V", "N", "Prep", "Adj", "V"]


def tagged(template, tags, words):
    return [(tuple(template.format(word).split()), tuple(tags.split())) for word in words.split()]


def test_a_tagger_learns_the_users_conventions():
    german = load_lexicon("de")
    own = tagged("{} laufen", "Adv V", "schnell leise schief rund glatt") + tagged("{} Augen", "Adj N", "große blaue")
    unseen = [("langsam", "reden"), ("kalte", "Füße")]
    assert Tagger(german).tag(unseen) == [("Adj", "V"), ("Adj", "N")]
    assert Tagger(german, own).tag(unseen) == [("Adv", "V"), ("Adj", "N")]


def test_a_language_without_rules_needs_training():
    french = load_lexicon("fr")
    assert analysed("casser sa pipe", language="fr")["reason"][0].as_py().startswith("not tagged")
    own = tagged("{} sa tête", "V Det N", "garder lever baisser") + tagged("perdre sa {}", "V Det N", "place route")
    assert analysed("casser sa pipe", language="fr", tagger=Tagger(french, own))["entry_class"].to_pylist() == ["K3"]


def test_the_curve_is_measured_on_entries_that_training_did_not_see():
    adverbs = "schnell leise schief rund glatt langsam laut frei"
    own = [
        each
        for verb in ["laufen", "reden", "singen", "gehen", "fahren", "denken", "lesen"]
        for each in tagged("{} " + verb, "Adv V", adverbs)
    ]
    rows = learning_curve(load_lexicon("de"), own, [])
    assert [(row["tagger"], row["training_size"], row["accuracy"]) for row in rows] == [
        ("lookup", 0, 0.5),
        ("rules", 0, 0.5),
        ("trained", 30, 1.0),
        ("trained", 44, 1.0),
    ]
    assert {(row["tested_on"], row["words"]) for row in rows} == {("entries", 24)}
