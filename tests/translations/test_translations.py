"""What is found and counted. support.py explains the targets."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.translations.support import CLASSES, found, listed, pair_of, texts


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


TOKENS = "play played role roles part a the into to is based take up , not 's - ' himself it no have and 5".split()  # noqa: SIM905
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
