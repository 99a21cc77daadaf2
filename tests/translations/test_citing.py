"""Citation forms. support.py explains the targets."""

from collections import Counter

import pyarrow as pa
import pytest

from idiom_spark.translations.collocations import described
from idiom_spark.translations.lexicon import Lexicon
from idiom_spark.translations.words import Links
from tests.translations.support import pair_of, texts, words_of


@pytest.mark.parametrize(
    ("headword", "targets", "expected"),
    [
        ("ein Wort tun", ["it came into *force on time", "it will come into *force ."], "come into force"),
        ("jdn. ein Wort tun", ["we *let him *down .", "do not *let the people down ."], "let sb down"),
        ("jdn./etw. ein Wort tun", ["they *ripped me off .", "we will *rip him off ."], "rip sb off"),
        ("jdm./etw. ein Wort tun", ["we *fixed the report .", "they will *fix the people ."], "fix sth"),
        ("jdn. ein Wort tun", ["they *ripped me off .", "we will *rip you off ."], "rip sb off"),
        (
            "etw. ein Wort tun",
            ["we *take the report into *account .", "it *took it into *account"],
            "take sth into account",
        ),
        ("etw. ein Wort tun", ["we *take *account of it", "they *took *account of the report"], "take account of sth"),
        ("jdm. ein Wort tun", ["he *gets on my *nerves .", "it *got on Tom 's *nerves ."], "get on sb's nerves"),
        ("jdm. ein Wort tun", ["She *broke my *heart .", "You *broke her *heart ."], "break sb's heart"),
        ("ein Wort tun", ["*get your *act together !", "he *got his *act together ."], "get one's act together"),
        ("ein Wort tun", ["he *killed himself .", "they will *kill themselves ."], "kill oneself"),
        ("ein Wort tun", ["he *won the *contest .", "we *won the *contest ."], "win the contest"),
        ("ein Wort tun", ["he *fixed the *report .", "we *fixed the *report ."], "fix the report"),
        ("auf etw. ein Wort tun", ["it is *based on the report", "they are *based on it"], "be based on sth"),
        ("einer Sache ein Wort tun", ["we *take *account of it", "*take *account of that"], "take account of sth"),
        ("zur Sache ein … Wort tun", ["we *take *part in it", "they *took *part ."], "take part"),
        (
            "jdm. sein Wort tun",
            ["I *express my *thanks to him", "*express our *thanks to her"],
            "express one's thanks to sb",
        ),
        ("jdm. etw. ein Wort tun", ["we *express the report to her", "*express it to him"], "express sth to sb"),
        ("jdm. etw. ein Wort tun", ["we *fix the people with it", "they *fixed us with that"], "fix sb with sth"),
        ("in etw. ein Wort tun", ["we *are *in it", "he *is *in that", "it *was *in this"], "be in sth"),
        ("ein Wort tun", ["we *fixed Tom 's *report .", "he *fixed a *report that"], "fix a report"),
        ("jdn. ein Wort tun", ["never *cut him off .", "he *cut me off ."], "cut sb off"),
        ("mit gutem Wort", ["from *time to *time we go", "he does , from *time to time ."], "from time to time"),
        ("mit gutem Wort", ["we saw him *red - handed .", "she , *red - handed ."], "red-handed"),
    ],
)
def test_english_citation_forms(headword, targets, expected):
    assert texts(targets, headword) == [expected]


@pytest.mark.parametrize(
    ("language", "targets", "expected"),
    [
        ("de", ["Er *gibt den Plan auf .", "Wir wollen *aufgeben ."], "aufgeben"),
        ("de", ["Er *freut sich .", "Ich *freue mich ."], "sich freuen"),
        ("de", ["Er hat *Angst .", "Wir haben *Angst ."], "Angst haben"),
        ("es", ["se *refiere a ello", "hay que *referirse a esto"], "referirse"),
        ("fr", ["il s' *avère que", "cela s' est *avéré ."], "s'avérer"),
        ("fr", ["il faut *garder à l ’ *esprit que", "de *garder à l' *esprit ."], "garder à l'esprit"),
        ("fr", ["les *mesures *prises", "il faut *prendre des *mesures ."], "prendre des mesures"),
        ("nl", ["het *speelt een grote *rol .", "het heeft een *rol *gespeeld ."], "een rol spelen"),
        ("zh", ["我们 *发挥 *作用 。", "他 *发挥 *作用 。"], "发挥作用"),
        ("eo", ["li *ludas *la gravan *rolon .", "ŝi *ludas la *rolon ."], "ludi la rolon"),
    ],
)
def test_citation_forms_in_other_languages(language, targets, expected):
    pairs = [pair_of(target) for target in targets]
    pairs = [pair._replace(text=pair.text.replace("l ’ ", "l’")) for pair in pairs]
    assert texts(pairs, language=language) == [expected]


@pytest.mark.parametrize(
    ("language", "headword", "targets", "expected"),
    [
        ("es", "ein Wort tun", ["ellos *son *capaces .", "*somos *capaces ."], ["ser capaz"]),
        (
            "es",
            "etw. ein Wort tun",
            ["*da *lugar a esto", "*dar *lugar a eso", "*da *lugar a ello"],
            ["dar lugar a algo"],
        ),
        ("es", "etw. ein Wort tun", ["quiero *decir *algo .", "se debe *decir *algo ."], ["decir algo"]),
        ("es", "mit gutem Wort", ["ellas , *claras .", "así , *claras ."], ["claro"]),
        ("fi", "ein Wort tun", ["ne *ryhmittymiä .", "se *ryhmittymiä ."], []),
        (
            "fr",
            "ein Wort tun",
            ["il a du *sens .", "ça n' a pas de *sens .", "cela n' a pas de *sens ."],
            ["avoir du sens"],
        ),
        ("fi", "gutes Wort", ["se on *tie *rauhaan .", "tämä on *tie *rauhaan ."], ["tie rauhaan"]),
        ("nl", "kein Wort tun", ["ik *ben niet *bang .", "hij *is niet *bang ."], ["niet bang zijn"]),
        ("nl", "kein Wort tun", ["het *heeft niet veel *zin .", "*zin *heeft het niet ."], ["geen zin hebben"]),
    ],
)
def test_what_only_its_sentence_asks_for_is_not_cited(language, headword, targets, expected):
    assert texts(targets, headword, language, others="kein/D" * ("kein" in headword))[:1] == expected


@pytest.mark.parametrize(
    ("targets", "corpus", "bare", "expected"),
    [
        (["pour nous *pencher .", "sans nous *pencher ."], "il faut se pencher", "pencher", "se pencher"),
        (
            ["*joindre notre *voix .", "y *joindre notre *voix ."],
            "avec sa voix",
            "joindre notre voix",
            "joindre sa voix",
        ),
    ],
)
def test_the_rest_of_the_corpus_gives_the_neutral_pronoun(targets, corpus, bare, expected):
    assert texts(targets, language="fr") == [bare]
    assert texts(targets, language="fr", corpus=[f"{corpus} {n} ." for n in range(5)]) == [expected]


def test_a_passive_that_renders_an_active_stays_passive():
    targets = ["it is *reflected .", "they are *reflected ."]
    assert texts(targets, others="werden/V") == ["be reflected"]


def test_the_auxiliary_of_a_question_is_not_cited():
    assert texts(["Does that *make any *sense ?", "Does this *make any *sense ?", "it *makes *sense ."]) == [
        "make sense"
    ]


def test_a_name_gets_its_capitals_back_also_in_its_example():
    targets = ["the *united *states of america", "in the *united *states ."]
    assert texts(targets, "gutes Wort", kind="name") == ["United States"]
    lexicon = Lexicon("en", words_of("en"))
    restored = lexicon.with_capitals("in the united states, too.", "United States")
    assert restored == "In the United States, too."
    assert lexicon.with_capitals("in Bonn.", "") == "in Bonn."


def test_a_short_unknown_name_is_an_abbreviation():
    links = {"omc": Links(Counter(name=9)), "prodi": Links(Counter(name=9))}
    assert [row["spelling"] for row in described(links, pa.array([], pa.string()), "es")] == ["OMC", "Prodi"]


@pytest.mark.parametrize(
    ("language", "headword", "usage", "targets", "expected"),
    [
        ("en", "gutes Wort", "plural", ["in *key *trials .", "for *key *trials ."], "key trial"),
        ("en", "gutes Wort", "plural", ["in *key *news .", "for *key *news ."], "key news"),
        ("en", "gutes Wort", "", ["in *key *trials .", "for *key *trials ."], "key trials"),
        ("fr", "gutes Wort", "plural", ["les *vaches *sacrées .", "des *vaches *sacrées ."], "vache sacrée"),
        (
            "fr",
            "gutes und Wort",
            "",
            ["d' *asile *et d' *immigration .", "l' *asile *et l' *immigration ."],
            "asile et immigration",
        ),
        (
            "fr",
            "kein Wort tun",
            "",
            ["il ne *voit *aucune *raison .", "sans *voir *aucune *raison ."],
            "ne voir aucune raison",
        ),
        ("fr", "mit gutem Wort", "", ["elles , *liées .", "ainsi , *liées ."], "lié"),
        ("en", "mit gutem Wort", "", ["we , *on *our *way .", "he , *on *his *way ."], "on one's way"),
        ("en", "dafür Wort tun", "", ["we *make *sure the report", "they *made *sure it"], "make sure"),
        (
            "en",
            "auf jdn. ein Wort tun",
            "",
            ["I *point my *finger at him", "he *pointed his *finger at me"],
            "point one's finger at sb",
        ),
    ],
)
def test_number_agreement_and_slots_are_those_of_the_headword(language, headword, usage, targets, expected):
    assert texts(targets, headword, language, others="kein/D" * ("kein" in headword), usage=usage)[:1] == [expected]
