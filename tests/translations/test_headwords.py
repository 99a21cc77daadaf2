"""What a headword says about the shape of its translations."""

import pytest

from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.headwords import Headword


@pytest.mark.parametrize(
    ("language", "text", "words", "shape"),
    [
        ("en", "be able to sth", "able/A to/P", (True, False, ["thing"])),
        ("en", "a few days ago", "few/A day/N ago/R", (False, False, [])),
        ("en", "a red herring", "red/A herring/N", (False, True, [])),
        ("de", "nicht im Dienst", "nicht/X in/P Dienst/N", (False, False, [])),
        ("de", "einer Sache ein Ende setzen", "Ende/N setzen/V", (True, False, ["thing"])),
        ("de", "zur Sache kommen", "zu/P Sache/N kommen/V", (True, False, [])),
    ],
)
def test_a_headword_is_verbal_or_nominal_or_neither_and_has_its_slots(language, text, words, shape):
    headword = Headword(load_grammar(language), text, words.split(), "", "idiom")
    assert (headword.is_verbal, headword.is_nominal, headword.slots) == shape


@pytest.mark.parametrize(("usage", "is_open", "is_nominal"), [("adverbial", False, False), ("", True, True)])
def test_only_the_uses_tell_a_postposition_from_a_governed_preposition(usage, is_open, is_nominal):
    headword = Headword(load_grammar("de"), "Ansicht nach", ["Ansicht/N", "nach/P"], "", "idiom", usage)
    assert (headword.is_open, headword.is_nominal) == (is_open, is_nominal)


@pytest.mark.parametrize(
    ("text", "words", "is_verbal"),
    [
        ("Öl ins Feuer gießen", "Öl/N in/P Feuer/N gegossen/V", True),
        ("die Würfel sind gefallen", "Würfel/N sind/V fiel/V", False),
    ],
)
def test_a_listed_entry_is_verbal_though_the_parser_missed_its_lemma(text, words, is_verbal):
    assert Headword(load_grammar("de"), text, words.split(), "Entry", "idiom").is_verbal == is_verbal
