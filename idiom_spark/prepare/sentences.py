"""Running text to sentences, and sentences to tokens."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from idiom_spark.errors import InputError
from idiom_spark.text.languages import load_language
from idiom_spark.text.lemmas import REMEMBERED_WORDS

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
_MEANT_HYPHEN = re.compile(r"\u00ad(?!\w)")  # a soft one that breaks no word
_GOES_ON = re.compile(r"[,;:)\]]|\W*$")


def cleaned(text: str) -> str:
    """The text without invisible characters and with one plain space between words, so all tools split it alike."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", _MEANT_HYPHEN.sub("-", text))).split())


def sentence_starts(paragraph: str, language: str) -> list[int]:
    """Where in a cleaned paragraph its sentences start."""
    import sentencex

    rules = load_language(language)
    unfinished = re.compile(rules.unfinished_sentence)
    starts: list[int] = []
    place = 0
    for piece in filter(None, map(str.strip, sentencex.segment(rules.code, paragraph))):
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

    known = load_language(language)
    try:
        kind = spacy.util.get_lang_class(known.code)
    except ImportError:
        kind = spacy.util.get_lang_class("xx")
    try:
        tokeniser = kind.from_config({"nlp": {"tokenizer": known.tokeniser}}).tokenizer
    except ImportError as error:  # the message has the command that installs the language's word splitter
        raise InputError(f"`{language}` cannot be split into words. {' '.join(str(error).split())}") from None
    tokeniser.vocab.lex_attr_getters = {}  # a new word's shape and affixes take longer than splitting it off
    return tokeniser


def tokens(text: str, language: str) -> list[str]:
    """The tokens that spaCy's parser will make of the text, so that word links and parses share their words.

    Unlike `text.tokens`, this knows each language's elisions (`l'eau`), and splits languages that have no spaces.
    """
    if not load_language(language).spaces:
        return _tokens_of.__wrapped__(text, language)
    return [token for stretch in text.split() for token in _tokens_of(stretch, language)]


@lru_cache(REMEMBERED_WORDS)
def _tokens_of(text: str, language: str) -> list[str]:
    return " ".join([token.text for token in _tokeniser(language)(text)]).split()
