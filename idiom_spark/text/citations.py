"""An expression as someone wrote it, reduced to the words that every use of it has.

`jdm. am Herzen liegen` and `liegt am Herzen` both have the words `an`, `Herzen` and the verb `liegen`.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from idiom_spark.text.display import printable
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import REMEMBERED_WORDS, is_infinitive, is_known, lemma_of
from idiom_spark.text.tokens import any_of, words_and_signs

_SLOT = "\ue000"  # stands where a placeholder stood


@dataclass(frozen=True)
class Citation:
    """The words as written, in a dictionary's order, without articles, placeholders and other words that vary."""

    words: tuple[str, ...]
    verb: int | None  # its place among the words
    valency: tuple[int, ...]  # the places of prepositions that only introduce a placeholder: `auf etw. Wert legen`


@lru_cache(2**16)
def citation_of(expression: str, language: Language) -> Citation:
    abbreviated, spelled, owners = _placeholders(language)
    text = owners.sub(" ", unicodedata.normalize("NFC", expression).replace("’", "'").replace(_SLOT, " "))
    text = abbreviated.sub(f" {_SLOT} ", text)
    words = _in_citation_order(plain_words(text, language), language)
    verb = _verb_place(words, language)
    if verb is not None and spelled.search(text):  # without a verb they are ordinary words, as in `something else`
        words = _in_citation_order(plain_words(spelled.sub(f" {_SLOT} ", text), language), language)
        verb = _verb_place(words, language)
    kept = [place for place in range(len(words)) if place == verb or not _varies(words, place, verb, language)]
    if not kept:
        return Citation(tuple(plain_words(expression, language)), None, ())
    tags = {place: language.closed_words.get(words[place], ()) for place in kept if place != verb}
    has_own_word = verb is not None and not all(tags.values())  # `look after sb.` is nothing without its `after`
    valency = [place for place in tags if "Prep" in tags[place] and words[place + 1 : place + 2] == [_SLOT]]
    return Citation(
        tuple(words[place] for place in kept),
        None if verb is None else kept.index(verb),
        tuple(map(kept.index, valency)) if has_own_word else (),
    )


def plain_words(text: str, language: Language) -> list[str]:
    """The words and symbols without punctuation, and with contractions undone: `ans` is `an das`."""
    return [word for token in text.split() for word in _words_of(token, language)]


@lru_cache(REMEMBERED_WORDS)
def _words_of(token: str, language: Language) -> list[str]:
    signs = words_and_signs(printable(unicodedata.normalize("NFC", token)))
    kept = (sign for sign in signs if sign in "#%&" or not unicodedata.category(sign[0]).startswith("P"))
    return [part for word in kept for part in contractions(language).get(language.fold(word), [word])]


@cache
def contractions(language: Language) -> dict[str, list[str]]:
    """The words inside each folded contraction and fused phrase."""
    joined = language.contractions | language.fused_phrases
    return {language.fold(word): words.split() for word, words in joined.items()}


@cache
def free_words(language: Language) -> frozenset[str]:
    """Articles and reflexives, folded. No two expressions differ in them alone."""
    return frozenset(map(language.fold, language.articles + language.reflexives))


def is_form_of(word: str, determiners: Sequence[str], language: Language) -> bool:
    """Whether the word is one of these determiners, with or without an ending: `keinen` is `kein`."""
    lower = word.lower()
    return lower in determiners or re.sub(language.lemma_check.get("adjective_ending", "$"), "", lower) in determiners


@cache
def _placeholders(language: Language) -> tuple[re.Pattern[str], ...]:
    """Patterns for `sb.`, for `somebody`, and for owners: `sb.'s`, `one's` and the `'s` of any word."""
    cited = {language.cited_possessive} - {"", *language.possessives}
    owners = any_of([*language.possessive_placeholders, *cited])
    ending = rf"|(?i:{re.escape(language.possessive_ending)})\b" if language.possessive_ending else ""
    no_initial = r"(?![A-Z]\.\s)"  # the `J.` of a name is not the `j.` for `jemand`
    patterns = no_initial + any_of(language.placeholders), any_of(language.spelled_placeholders), owners + ending
    return tuple(map(re.compile, patterns))


def _varies(words: list[str], place: int, verb: int | None, language: Language) -> bool:
    """Whether a use may lack this word. Only a verb can be negated in other ways, so `by no means` keeps its `no`."""
    word = words[place].lower()
    if word == _SLOT or word in free_words(language):
        return True
    if place == len(words) - 1:  # no determiner ends a phrase
        return False
    if is_form_of(word, language.possessives, language):
        return verb is not None or place > 0
    return verb is not None and is_form_of(word, language.negative_determiners, language)


def _verb_place(words: list[str], language: Language) -> int | None:
    """Where the words have their verb, if they seem to have one: last or first, as the language cites it."""
    if len(words) < 2 or not language.cited_verb:
        return None
    place = len(words) - 1 if language.verb_last else 0
    word = words[place] if language.capital_nouns else words[place].lower()
    is_other_word = word in language.articles or (not language.verb_last and not _may_be_verb(word, language))
    return place if word != _SLOT and not is_other_word and re.fullmatch(language.cited_verb, word) else None


def _may_be_verb(word: str, language: Language) -> bool:
    return not {"V", "Fin"}.isdisjoint(language.closed_words.get(word, ["V"]))


def _in_citation_order(words: list[str], language: Language) -> list[str]:
    """`gibt den Löffel ab` becomes `den Löffel abgeben`, and `to kick the bucket` loses its `to`."""
    if len(words) < 2:
        return words
    if not language.verb_last:
        return words[1:] if _opens_with_infinitive_marker(words, language) else words
    if not (verb := _opening_verb(words, language)):
        return words
    *rest, last = words[1:]
    is_verb_too = last.islower() and _is_verb_lemma(lemma_of(last, language.code), language)
    may_be_particle = language.particle_prefix and last.islower() and not _is_verb_lemma(last, language)
    if may_be_particle and is_known(last + verb, language.code):
        return [*rest, last + verb]
    # In `löffel abgeben` the verb is in its place, while `herzen` after its article is a noun.
    follows_article = language.capital_nouns and words[-2].lower() in language.definite_articles
    return words if is_verb_too and not follows_article else [*rest, last, verb]


def _opens_with_infinitive_marker(words: list[str], language: Language) -> bool:
    """English `to` is one before a word that has a form in -ing, unless that is an adjective: `to good effect`."""
    word, code = words[1].lower(), language.code
    if words[0].lower() != language.infinitive_marker or len(words) < 3 or not _may_be_verb(word, language):
        return False
    stems = word, word.removesuffix("e"), word + word[-1]
    is_verb = any(is_known(stem + "ing", code) for stem in stems) and not is_known(word + "ness", code)
    return is_verb or "V" in language.closed_words.get(word, ())


def _opening_verb(words: list[str], language: Language) -> str | None:
    """The infinitive of the first word, if that seems to be a verb, and neither a noun nor an adjective."""
    code, first, second = language.code, words[0].lower(), words[1].lower()
    verb = lemma_of(language.modernise(first), code)
    if first in language.closed_words or not _is_verb_lemma(verb, language):
        return None
    if not language.capital_nouns:
        return verb if verb != first else None
    is_surely_no_noun = words[0].islower() and any(map(str.istitle, words))
    if not is_surely_no_noun and lemma_of(first.capitalize(), code).istitle():
        return None
    stem = re.sub(language.lemma_check["adjective_ending"], "", first)
    if is_known(stem + "em", code):  # a participle, which can be inflected like an adjective
        return verb if second in {_SLOT, *free_words(language)} else None
    is_verb_form = stem not in language.closed_words if is_surely_no_noun else words[0] == stem
    return verb if is_verb_form or second in {_SLOT, *language.closed_words} else None


def _is_verb_lemma(word: str, language: Language) -> bool:
    if language.lemma_check:
        return is_infinitive(word, language.code)
    return bool(re.fullmatch(language.cited_verb, word)) and lemma_of(word, language.code) == word
