"""The words of what someone typed, and which of them a search goes by."""

import unicodedata
from functools import cache

import regex

from idiom_spark.text.citations import free_words, plain_words
from idiom_spark.text.display import printable
from idiom_spark.text.languages import Language

MAX_TYPED_WORDS = 30
_MARK = regex.compile(r"\p{Mn}")


def tidy(text: str) -> str:
    """Typed text without stray spaces and controls, and no longer than any expression could be."""
    return " ".join(printable(unicodedata.normalize("NFC", text)).split()[:MAX_TYPED_WORDS])


def bare(word: str, language: Language) -> str:
    """The word without case, old spellings, accents and vowel points."""
    folded = language.fold(word)
    return folded if folded.isascii() else _MARK.sub("", unicodedata.normalize("NFKD", folded))


@cache
def slot_words(language: Language) -> frozenset[str]:
    """What stands for an object in a dictionary, in lowercase and without its full stop."""
    listed = language.placeholders + language.possessive_placeholders + language.spelled_placeholders
    return frozenset(each.lower().removesuffix(".") for each in [*listed, language.cited_possessive] if each)


@cache
def loose_words(language: Language) -> frozenset[str]:
    """What people type along with an expression: slots, pronouns and determiners."""
    closed = language.closed_words
    pronouns = (word for word, tags in closed.items() if tags[0] in ("Pron", "Det") and not {"V", "N"} & set(tags))
    return slot_words(language) | free_words(language) | {*pronouns}


@cache
def helper_words(language: Language) -> frozenset[str]:
    """Auxiliaries and the like, which come with an inflected expression, or may be its own verb."""
    listed = " ".join(language.translations.get(name, "") for name in ("auxiliaries", "copulas"))
    particles = (word for word, tags in language.closed_words.items() if tags == ("Ptk",) and language.verb_last)
    return frozenset([*listed.split(), *particles, *language.dictionary.get("auxiliaries", ())])


def without(text: str, words: frozenset[str]) -> str:
    """The text without these lowercase words, also where they are alternatives: `jdm./etw.`"""

    def is_listed(token: str) -> bool:
        return all(each.strip(".,!?()") in words for each in token.lower().replace("’", "'").split("/"))

    return " ".join(token for token in text.split() if not is_listed(token))


def telling_words(text: str, language: Language) -> list[str]:
    """The words that a search goes by: all but the loose ones, unless there are no others."""
    return plain_words(without(text, loose_words(language)), language) or plain_words(text, language)


@cache
def function_words(language: Language) -> frozenset[str]:
    return frozenset(word for word, tags in language.closed_words.items() if {"V", "N", "Adj"}.isdisjoint(tags))
