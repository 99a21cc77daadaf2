import pytest

from idiom_spark.candidates.headwords import Wordings, headword
from idiom_spark.text.languages import load_language

USUAL = {"uses": 20, "verb_form": "", "verb_form_share": 0, "article": "", "article_share": 0, "possessive": ""}
USUAL |= {"possessive_share": 0, "passive_share": 0}


@pytest.mark.parametrize(
    ("language", "citation", "verb", "frame", "more", "expected"),
    [
        ("en", "\t into account", "take", {"+object": 15}, {}, "take sth into account"),
        ("en", "\t down", "let", {"+object person": 12, "+object": 2}, {}, "let sb down"),
        ("en", "\t to grips", "get", {"with": 19}, {}, "get to grips with sth"),
        ("en", "\t attention", "pay", {"to": 15}, {}, "pay attention"),
        ("en", "\t\vafter", "look", {"after person": 9, "after": 9}, {}, "look after sb"),
        ("en", "\t \f act together", "get", {}, {"possessive": "their"}, "get one's act together"),
        ("en", "\t on \f nerves", "get", {"+foreign": 9, "+own": 1}, {"possessive": "my"}, "get on someone's nerves"),
        ("de", "an \f Stelle", "", {}, {"possessive": "deiner"}, "an jds. Stelle"),
        ("de", "in \f eigenen Interesse", "", {}, {"possessive": "ihrem"}, "in seinem eigenen Interesse"),
        (
            "de",
            "im Stich \t",
            "lassen",
            {"+object person": 5, "+object abstract": 4, "+object": 9},
            {},
            "jdn./etw. im Stich lassen",
        ),
        ("en", "in \f opinion", "", {}, {"possessive": "my", "possessive_share": 0.9}, "in my opinion"),
        ("en", "\t a wink", "sleep", {"+negation": 18}, {}, "not sleep a wink"),
        ("en", "last straw", "", {}, {"article": "the", "article_share": 1}, "the last straw"),
        ("en", "mobile phone", "", {}, {"article": "a", "article_share": 0.5}, "mobile phone"),
        ("de", "ans Herz \t", "legen", {"+dative": 12, "+object": 12}, {}, "jdm. etw. ans Herz legen"),
        ("de", "unter die Arme \t", "greifen", {"+dative": 12}, {}, "jdm. unter die Arme greifen"),
        ("de", "Rechnung \t", "tragen", {"+dative": 8, "+dative abstract": 8}, {}, "einer Sache Rechnung tragen"),
        ("de", "in den Genuss \t", "kommen", {"+genitive": 9, "von": 7}, {}, "in den Genuss einer Sache kommen"),
        ("de", "in die Fußstapfen \t", "treten", {"+genitive person": 16}, {}, "in jds. Fußstapfen treten"),
        ("de", "die Weichen \t", "stellen", {"+genitive": 4}, {}, "die Weichen stellen"),
        ("de", "der Stimme \t", "enthalten", {"+reflexive": 5, "+object person": 9}, {}, "sich der Stimme enthalten"),
        ("de", "die Hände in den Schoß \t", "legen", {"+negation": 19}, {}, "die Hände nicht in den Schoß legen"),
        ("de", "im Grunde \t", "nehmen", {}, {"verb_form": "genommen", "verb_form_share": 1}, "im Grunde genommen"),
        (
            "en",
            "\t without saying",
            "go",
            {"+subject": 19},
            {"verb_form": "goes", "verb_form_share": 1},
            "go without saying",
        ),
        ("fr", "\t compte", "rendre", {"+reflexive": 14, "de": 18}, {}, "se rendre compte de qqch"),
        ("fr", "\t\vde", "agir", {"+reflexive": 20}, {}, "s'agir de qqch"),
        ("es", "\t las gracias", "dar", {"+dative person": 14}, {}, "dar las gracias a alguien"),
        ("de", "um \aUhr \t", "schließen", {}, {}, "um … Uhr schließen"),
        ("de", "wie angegossen \t", "passen", {"+dative person": 3}, {"uses": 5}, "jdm. wie angegossen passen"),
        ("es", "\t a cabo", "llevar", {"+object": 3}, {"uses": 3}, "llevar a cabo"),
        ("es", "\t cuenta", "dar", {"+reflexive": 14}, {}, "darse cuenta"),
    ],
)
def test_a_headword_has_what_most_uses_have(language, citation, verb, frame, more, expected):
    usual = Wordings(citation=citation, verb=verb, frame=frame, **(USUAL | more))
    assert headword(usual, load_language(language)) == expected
