"""Whether two strings are the same expression. Every job and command asks here.

They are if their `expression_key` is equal. Where one string has to be chosen among several, `closeness` decides.
"""

from functools import lru_cache

from idiom_spark.text.citations import citation_of, contractions, free_words, plain_words
from idiom_spark.text.languages import Language, load_language
from idiom_spark.text.lemmas import REMEMBERED_WORDS, common_base, lemma_of
from idiom_spark.text.tokens import words_and_signs

SPELT_ALIKE = 5  # the greatest `closeness` of two strings that have the same `spelling_key`


def expression_key(expression: str, language: str) -> str:
    """A string that all ways of writing an expression share, whatever their case, inflection and placeholders.

    `jdm. am Herzen liegen`, `an Herz liegen` and `liegt am Herzen` have one key. It is not meant to be read.
    """
    citation = citation_of(expression, load_language(language))
    words = [lemma_of(word, language) if place == citation.verb else word for place, word in enumerate(citation.words)]
    own = (word for place, word in enumerate(words) if place not in citation.valency)
    return " ".join(common_base(word, language) for word in own) or expression.strip()


def spelling_key(expression: str, language: Language) -> str:
    """A stricter key, which needs no dictionary. It ignores case, old spellings, contractions and articles."""
    return " ".join(word for token in expression.split() for word in _spelling(token, language))


@lru_cache(REMEMBERED_WORDS)
def _spelling(token: str, language: Language) -> list[str]:
    return [word for word in map(language.fold, plain_words(token, language)) if word not in free_words(language)]


def closeness(text: str, lemmas: str, expression: str, language: Language) -> int | None:
    """How far `text` is from a ranking's row, from 0 for its very lemmas up. None if it is another expression."""
    # The exact spelling comes first because folding merges a few distinct words, such as Maße and Masse.
    keys = (
        str,
        language.fold,
        lambda each: spelling_key(each, language),
        lambda each: expression_key(each, language.code),
    )
    for step, key in enumerate(keys):
        for place, name in enumerate((lemmas, expression)):
            if (wanted := key(text)) and wanted == key(name):
                return 2 * step + place
    return None


@lru_cache(REMEMBERED_WORDS)
def phrase_key(text: str, language: str, lemmatise: bool = True) -> str:
    """A key for counting a phrase in running text. Unlike an expression's, it keeps every word and the word order."""
    rules = load_language(language)
    parts = contractions(rules)
    words = [part for word in words_and_signs(text) for part in parts.get(rules.fold(word), [word])]
    return " ".join(common_base(word, language) if lemmatise else rules.fold(word) for word in words)
