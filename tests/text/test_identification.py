"""The sentences are model-written."""

import random

import pytest

from idiom_spark.errors import InputError
from idiom_spark.text.identification import guess_language, other_language, require_language

NAMES = ["Anna", "Bernd", "Clara", "Dirk", "Eva", "Falk", "Gina", "Hugo"]
GERMAN = [f"{name} {does} ." for name in NAMES for does in ["wirft den Stein", "kauft den Tisch", "verliert den Ball"]]
ENGLISH = [f"{name} {does} ." for name in NAMES for does in ["throws the stone", "buys the table", "loses the ball"]]
DANISH = [f"{name} {does}." for name in NAMES for does in ["har ikke købt noget brød", "kommer hjem efter arbejde"]]
CHINESE = [
    f"{who}{does}。"
    for who in ["我们", "他们", "老师", "这个学生"]
    for does in ["今天没有去学校", "喜欢在家里看书", "已经买了一张桌子", "觉得这个问题很难"]
]


@pytest.mark.parametrize("written", [str, str.lower, str.upper])
def test_another_language_is_refused_by_its_name(written):
    with pytest.raises(InputError, match=r"c\.de: the text is in German \(`de`\), but French \(`fr`\) is expected"):
        require_language([*map(written, GERMAN)], "fra", "c.de")


def test_the_language_is_found_whatever_was_declared():
    assert other_language(GERMAN, "nl") == other_language(GERMAN, "zh_CN") == "de"
    assert other_language(ENGLISH, "de") == other_language([text.lower() for text in ENGLISH], "de") == "en"
    assert other_language(CHINESE, "en") == "zh"
    assert other_language([" ".join(GERMAN)], "en") == "de"


def test_boilerplate_does_not_decide():
    texts = ["This page was translated by a machine and may have errors."] * 2000 + GERMAN
    assert guess_language(texts) == "de"
    assert other_language(texts, "de") is None


def made_up(count):
    chance = random.Random(count)
    words = ["".join(chance.choice("bdgklmnprst") + chance.choice("aeiou") for _ in range(3)) for _ in range(50)]
    return [" ".join(chance.choices(words, k=8)) for _ in range(count)]


PEOPLE = [
    f"{first} {last}" for first in ["John", "Mary", "Bill", "Rose"] for last in ["Smith", "Brown", "Baker", "Hill"]
]


@pytest.mark.parametrize(
    ("texts", "declared"),
    [
        (GERMAN, "deu"),
        (GERMAN + ENGLISH, "de"),
        (GERMAN + ENGLISH, "en"),
        (GERMAN, "lb"),
        (GERMAN, "gsw"),
        (GERMAN, "xx"),
        (DANISH, "no"),
        (CHINESE, "yue"),
        (ENGLISH[:2], "de"),
        ([], "de"),
        ([f"{number} , {number}.5" for number in range(500)], "de"),
        ([f"w{number} w{number + 1} the" for number in range(500)], "de"),
        (made_up(20), "de"),
        (made_up(300), "en"),
        (PEOPLE, "de"),
        ([name.lower() for name in PEOPLE], "de"),
    ],
)
def test_text_that_is_not_clearly_in_another_language_passes(texts, declared):
    assert other_language(texts, declared) is None
