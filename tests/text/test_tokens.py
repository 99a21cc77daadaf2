import random

import pyarrow as pa

from idiom_spark.text.tokens import WORD, spaced_tokens, tokens


def test_tokens_keep_numbers_hyphens_and_marks_whole():
    text = "It's 1,000.5 e-mails (за\u0301мок), Ab\u00adsatz!"
    assert tokens(text) == ["It's", "1,000.5", "e-mails", "(", "за\u0301мок", ")", ",", "Absatz", "!"]


def test_words_are_the_letters_inside_tokens():
    assert WORD.findall("l'eau, e-mail_2 ❤️ हिन्दी। می\u200cرود") == [
        "l",
        "eau",
        "e",
        "mail",
        "2",
        "हिन्दी",
        "می\u200cرود",
    ]


def test_a_column_is_cut_like_single_strings():
    chance, letters = random.Random(0), "aäßЯ中ب1٣²-'’.,_!&😀\u0301\u200c\u00ad\u200b\x01"
    strings = ["".join(chance.choices(letters, k=chance.randrange(9))) for _ in range(3000)]
    assert [spaced.split() for spaced in spaced_tokens(pa.array(strings)).to_pylist()] == [*map(tokens, strings)]
