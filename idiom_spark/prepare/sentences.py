"""Running text to sentences, and sentences to tokens."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from idiom_spark.errors import InputError

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
_MEANT_HYPHEN = re.compile(r"\u00ad(?!\w)")  # a soft one that breaks no word
_GOES_ON = re.compile(r"[,;:)\]]|\W*$")


@cache
def _data() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("idiom_spark.prepare") / "languages.toml").read_text(encoding="utf-8"))


def base_language(name: str) -> str:
    """`de` for `de-CH`, `DEU` and `German`."""
    word = re.split(r"[-_]", name.strip().lower())[0]
    return next((code for code, names in _data()["names"].items() if word in names.split()), word)


def cleaned(text: str) -> str:
    """With one plain space between words, so that all tools split it alike."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", _MEANT_HYPHEN.sub("-", text))).split())


@cache
def _splitting(language: str) -> tuple[str, re.Pattern[str]]:
    base = base_language(language)
    return base, re.compile(_data()["unfinished"].get(base, "(?!)"))


def sentence_starts(paragraph: str, language: str) -> list[int]:
    """Where in a cleaned paragraph its sentences start."""
    import sentencex

    base, unfinished = _splitting(language)
    starts: list[int] = []
    place = 0
    for piece in filter(None, map(str.strip, sentencex.segment(base, paragraph))):
        place = paragraph.index(piece, place)
        if not starts or not (
            _GOES_ON.match(piece) or unfinished.search(paragraph[max(place - 40, 0) : place].strip())
        ):
            starts.append(place)
        place += len(piece)
    return [0, *starts[1:]] if paragraph else []


def split_sentences(paragraph: str, language: str) -> list[str]:
    starts = sentence_starts(paragraph, language)
    return [paragraph[start:stop].strip() for start, stop in zip(starts, [*starts[1:], None], strict=False)]


@cache
def _tokeniser(language: str) -> Any:
    import spacy

    try:
        kind = spacy.util.get_lang_class(base_language(language))
    except ImportError:
        kind = spacy.util.get_lang_class("xx")
    try:
        return kind().tokenizer
    except ImportError as error:  # the message has the command that installs the language's word splitter
        raise InputError(f"`{language}` cannot be split into words. {' '.join(str(error).split())}") from None


def tokens(text: str, language: str) -> list[str]:
    """spaCy's rules for the language, which its models use too."""
    return " ".join([token.text for token in _tokeniser(language)(text)]).split()
