"""Lemmas for the words that the parser gave none."""

from functools import lru_cache

import numpy as np
import simplemma

from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded
from idiom_spark.text.languages import Language, load_language
from idiom_spark.text.languages.schemes import NAME, NOUN, OTHER

_PLACEHOLDERS = {"", "_", "--", "<unknown>", "unknown>", "@card@", "@ord@", "-PRON-"}


def complete_lemmas(lemma: Coded, form: Coded, word_class: Array, language: Language, file: str) -> Coded:
    # TreeTagger offers alternatives, as in `fallen|gefallen`.
    lemma = lemma.map(lambda text: text.partition("|")[0] or text, only=r"\|")
    missing = lemma.isin(_PLACEHOLDERS)
    lemma = lemma.replaced(np.flatnonzero(missing), form[missing])
    wanted = np.flatnonzero(missing & (word_class != OTHER) & (word_class != NAME))
    if not len(wanted):
        return lemma
    if not _has_dictionary(language.code):
        if 2 * len(wanted) > len(missing):
            raise InputError(
                f"{file} has no lemmas, and simplemma has no dictionary for `{language.code}`. Fill column 3 first."
            )
        return lemma
    is_noun = Coded.listing(["", "noun"])[(word_class[wanted] == NOUN).astype(int)]
    return lemma.replaced(
        wanted, form[wanted].combine(is_noun, lambda text, noun: _look_up(text, bool(noun), language.code))
    )


def _has_dictionary(code: str) -> bool:
    try:
        simplemma.is_known("a", lang=code)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=2**18)
def _look_up(form: str, is_noun: bool, code: str) -> str:
    """The word's class decides its case, which keeps `Stelle` and a sentence-initial `Stelle` (stellen) apart."""
    language = load_language(code)
    word = language.modernise(form)
    if not word:
        return form
    if not (is_noun and language.capital_nouns):
        return simplemma.lemmatize(word, lang=code)
    lemma = simplemma.lemmatize(word.capitalize(), lang=code)
    return lemma if lemma[:1].isupper() else word
