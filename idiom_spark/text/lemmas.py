"""A word's lemma (its dictionary form) where no tagger has given one. All use of simplemma goes through here."""

from functools import cache

import simplemma

from idiom_spark.text.codes import base_language


@cache
def has_dictionary(code: str) -> bool:
    """Whether simplemma has the language's word forms. Asking loads them."""
    try:
        simplemma.is_known("a", lang=base_language(code))
    except ValueError:
        return False
    return True


def is_known(word: str, code: str) -> bool:
    """Whether the language's dictionary has this word form."""
    return bool(word) and has_dictionary(code) and simplemma.is_known(word, lang=base_language(code))


def lemma_of(word: str, code: str) -> str:
    """The word's lemma, or the word itself if the language has no dictionary. Case matters: `Essen`, `essen`."""
    return simplemma.lemmatize(word, lang=base_language(code)) if word and has_dictionary(code) else word
