"""The targets are model-written. `*` stands before a token that is linked to the expression."""

from collections import Counter, namedtuple
from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import POSITION_BITS
from idiom_spark.translations.collocations import described
from idiom_spark.translations.counting import translated
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.lexicon import Lexicon, lexicon_of
from idiom_spark.translations.tables import TARGET_WORDS
from idiom_spark.translations.translations import read_sample
from idiom_spark.translations.words import Links
from tests.translations.test_concordance import marked_words

CLASSES = {
    "en": {
        "verb": """play plays played enter entered take takes took taken come came make makes made let lets letting get
        gets got express expressed reflect reflected cut
        break broke broken win won fix fixed base based sleep slept kill killed rip ripped""",
        "noun": "role roles part force account sense nerves act heart report contest wink way people lurch thanks duty",
        "adjective": "important key afraid wrong united",
    },
    "de": {"verb": "aufgeben gibt gab geben freut freue freuen hat haben", "noun": "angst plan"},
    "es": {
        "verb": "referirse refiere referir da dar decir dice son somos ser",
        "noun": "capaces lugar",
        "adjective": "claras",
    },
    "fi": {"verb": "ryhmittymiä", "noun": "tie rauhaan"},
    "fr": {
        "verb": "met mis mettre garder prises prendre pris avère avéré avérer a avoir pencher joindre",
        "noun": "accent esprit mesures voix sens",
    },
    "nl": {"verb": "speelt gespeeld spelen heeft hebben", "noun": "rol zin bang", "adjective": "grote"},
    "zh": {"verb": "发挥", "noun": "作用"},
    "eo": {"verb": "ludas", "determiner": "la", "noun": "rolon", "adjective": "gravan", "pronoun": "li ŝi"},
}


Pair = namedtuple("Pair", "source target text links")


def words_of(language, corpus=()):
    classes = CLASSES[language].items()
    links = {form: Links(Counter({name: 9})) for name, forms in classes for form in forms.split()}
    for form in CLASSES[language].get("noun", "").split():
        links[form].sources.update(["Wort/N"] * (form not in ("report", "people", "plan")))
    if "important" in links:
        links["important"].sources.add("wichtig/A")
    return described(links, pa.array(corpus, pa.string()), language)


def pair_of(target, others=""):
    """The source is the expression's two words, and then the `others`."""
    tokens = target.split()
    links = [each for at, token in enumerate(tokens) if token[0] == "*" for each in (0, at)]
    plain = target.replace("*", "")
    return Pair("\t".join(["Wort/N", "tun/V", *others.split()]), plain, plain.replace(" - ", "-"), links)


def found(targets, headword="ein Wort tun", language="en", others="", kind="idiom", corpus=(), sample=30):
    """The rows of the uses that are read, and each use's translation and marked words."""
    pairs = [target if isinstance(target, Pair) else pair_of(target, others) for target in targets]
    words = Lookup(pa.Table.from_pylist(words_of(language, corpus), TARGET_WORDS.arrow))
    same = {"headword": headword, "own_words": "Wort/N\ttun/V" if headword.endswith("tun") else "gut/A\tWort/N"}
    same |= {"pattern": "", "kind": kind, "language": language, "sample": sample, "target_file": "", "target_line": 1}
    same |= {"expression": 1, "parse_id": 1, "positions": 1 << POSITION_BITS, "size": 2}
    rows = pa.RecordBatch.from_pylist(
        [
            same
            | {"at": at, "pair": at, "words": pair.source, "target": pair.target, "written": pair.text}
            | {"links": np.array(pair.links, "<u2").tobytes()}
            for at, pair in enumerate(pairs)
        ]
    )
    (read,) = read_sample(rows, partial(lexicon_of, words), load_grammar("de"), 1)
    row, marks = translated(rows, rows, Lookup(pa.Table.from_batches([read])), words)
    marked = [marked_words(pair.text, each or "") for pair, each in zip(pairs, marks.to_pylist(), strict=True)]
    return read.to_pylist(), list(
        zip(read["translation"].take(pa.array(row, mask=row < 0)).to_pylist(), marked, strict=True)
    )


def listed(*given, **settings):
    return sorted((row for row in found(*given, **settings)[0] if row["count"]), key=lambda row: row["rank"])


def texts(*given, **settings):
    return [row["translation"] for row in listed(*given, **settings)]


def test_inflections_are_grouped_and_modifiers_fragments_and_noise_are_dropped():
    targets = [
        pair_of("it *plays an *important *role in this", "wichtig/A"),
        "they *played a *role .",
        "we will *play a key *role here",
        "the *role that it *plays .",
        "we must *play a *part now",
        "it *played a *part .",
        "the *role of the report",
        "we *welcome this",
    ]
    uses = found(targets)[1]
    assert [translation for translation, _ in uses[:6]] == ["play a role"] * 4 + ["play a part"] * 2
    assert uses[0] == ("play a role", ["plays", "an", "role"])
    assert uses[-2:] == [(None, ["role"]), (None, ["welcome"])]


def test_uses_beyond_the_sample_get_the_longest_translation_whose_words_they_have():
    read = [
        "we *take *account of it",
        "they *took *account of that",
        "*take it into *account",
        "*took it into *account",
    ]
    others = {
        "é , it was taken into *account .": ("take sth into account", ["taken", "into", "account"]),
        "he *takes full account of it": ("take account of sth", ["takes", "account", "of"]),
        "take this , an *account": (None, ["account"]),
        "we *note it and take account": (None, ["note"]),
        "nothing is linked": (None, []),
    }
    assert found([*read, *others], "etw. ein Wort tun", sample=4)[1][4:] == list(others.values())


def test_a_separated_particle_is_found_beyond_the_sample():
    targets = ["Er *gibt den Plan auf .", "Wir wollen *aufgeben .", "Sie *gab ihn auf .", "Sie *gab ihn her ."]
    assert found(targets, language="de", sample=2)[1][2:] == [("aufgeben", ["gab", "auf"]), (None, ["gab", "her"])]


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


def test_an_adverbial_never_gets_a_phrase_that_its_uses_negate():
    assert "far" not in texts(["it is not *far .", "he was not *far ."], "mit gutem Wort")
    assert texts(["it is *far .", "he was *far ."], "mit gutem Wort") == ["far"]


def test_a_negative_headword_never_gets_the_phrase_without_its_negation():
    pairs = [pair_of(f"{name} , *duty , we do not", "nicht/X") for name in ("so", "yet")]
    assert texts(pairs, "gutes Wort") == ["duty"]
    assert texts(pairs, "nicht gutes Wort") == []
    assert texts(["he was off *duty .", "I am off *duty ."], "nicht mit gutem Wort", others="nicht/X") == ["off duty"]


@pytest.mark.parametrize(
    ("headword", "others", "targets", "expected"),
    [
        ("kein Wort tun", "kein/D", ["it *makes no *sense .", "that *made no *sense ."], ["make no sense"]),
        ("kein Wort tun", "kein/D", ["do n't be *afraid .", "we are not *afraid ."], ["not be afraid"]),
        ("kein Wort tun", "kein/D", ["I did not *sleep a *wink .", "he hardly *slept a *wink"], ["not sleep a wink"]),
        ("kein Wort tun", "", ["it *makes *sense .", "that *made *sense ."], ["not make sense"]),
        ("kein Wort tun", "kein/D", ["it is *wrong that we do not", "they are *wrong if not"], ["be wrong"]),
        ("kein Wort tun", "kein/D", ["it is *wrong .", "they are *wrong ."], ["be wrong"]),
        ("ein Wort tun", "nicht/X", ["it is *wrong .", "they are *wrong ."], []),
        ("ein Wort tun", "nicht/X", ["it *makes no *sense .", "it does not *make *sense ."], ["make sense"]),
        ("ein Wort tun", "", ["it does not *make *sense .", "they never *made *sense"], ["not make sense"]),
    ],
)
def test_a_translation_never_means_the_opposite(headword, others, targets, expected):
    assert texts(targets, headword, others=others) == expected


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


def test_the_rest_of_the_corpus_completes_a_piece():
    corpus = [f"we rip them off {n} ." for n in range(5)] + [f"a{n} b{n} c{n} ." for n in range(200)]
    assert texts(["they *ripped the people off ."], "jdn. ein Wort tun", corpus=corpus) == ["rip sb off"]


def test_one_use_is_never_sure_and_many_are():
    targets = [f"{number} *played a *role ." for number in range(50)]
    (once,), (often,) = listed(targets[:1]), listed(targets)
    assert (once["sure"], often["sure"], often["count"]) == (False, True, 30)
    assert {translation for translation, _ in found(targets)[1]} == {"play a role"}


def test_a_repeated_target_is_counted_but_adds_no_confidence():
    targets = ["it *played a *role ."] * 9
    assert listed(targets)[0]["confidence"] == listed(targets[:1])[0]["confidence"]
    assert found(targets)[1] == [("play a role", ["played", "a", "role"])] * 9


@pytest.mark.parametrize("targets", [["it is so"], ["*the *,", "of *it"], ["of the *roles .", "in a *role ."]])
def test_a_verbal_expression_is_cited_with_a_verb_or_not_at_all(targets):
    assert texts(targets) == []


def test_a_use_that_plays_on_its_noun_is_the_last_choice_as_an_example():
    pairs = [pair_of("he *played a *role .", "ein/D Wort/N ./X"), pair_of("we *play a *role .", "ein/D Mal/N ./X")]
    punning, plain = found(pairs)[0]
    assert punning["flaw"] > plain["flaw"]


TOKENS = [
    "play",
    "played",
    "role",
    "roles",
    "part",
    "a",
    "the",
    "into",
    "to",
    "is",
    "based",
    "take",
    "up",
    ",",
    "not",
    "'s",
    "-",
    "'",
    "himself",
    "it",
    "no",
    "have",
    "and",
    "5",
]
tokens = st.sampled_from([*TOKENS, *(f"*{token}" for token in TOKENS)])


@given(
    st.lists(st.lists(tokens, min_size=1, max_size=7).map(" ".join), min_size=1, max_size=12),
    st.sampled_from(["ein Wort tun", "jdm. kein Wort tun", "gutes Wort", "mit gutem Wort"]),
    st.sampled_from(sorted(CLASSES)),
)
def test_counts_and_marks_are_sound_whatever_the_tokens(targets, headword, language):
    read, uses = found(targets, headword, language, sample=6)
    counts = {row["translation"]: row["count"] for row in read if row["count"]}
    assert counts == Counter(row["translation"] for row in read if row["translation"])
    assert all(marked and translation in counts for translation, marked in uses if translation)
    assert all(
        word.replace(" ", "") in target.replace("*", "").replace(" ", "")
        for target, (_, marked) in zip(targets, uses, strict=True)
        for word in marked
    )
