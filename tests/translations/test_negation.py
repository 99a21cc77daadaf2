"""A translation has the polarity of its headword. support.py explains the targets."""

import pytest

from tests.translations.support import pair_of, texts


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


def test_a_negative_headword_never_gets_the_mere_translation_of_its_word():
    targets = ["that is *sense .", "it has *sense ."]
    assert texts(targets, "gutes Wort") == ["sense"]
    assert texts(targets, "nicht gutes Wort", others="nicht/X") == []
