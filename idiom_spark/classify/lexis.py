"""What a word may be a form of, in text that no parser has seen."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from idiom_spark.classify.uses import Use
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.units import possible_lemmas
from idiom_spark.text import languages
from idiom_spark.text.citations import citation_of, contractions
from idiom_spark.text.lemmas import REMEMBERED_WORDS, lemma_of
from idiom_spark.text.tokens import WORD


@cache
def read_data(name: str) -> dict[str, Any]:
    return languages.read_data(name, "idiom_spark.classify")


class Lexis:
    """A language's lemmas, remembered. All are folded: in lowercase and today's spelling. Get one from `lexis_of`."""

    def __init__(self, code: str) -> None:
        self.language = language = languages.load_language(code)
        determiners = language.articles + language.possessives + language.negative_determiners
        pronouns = language.reflexives + language.spelled_placeholders + language.possessive_placeholders
        self.optional = {*determiners, *pronouns, *WORD.findall(language.possessive_ending)}
        remembered = lru_cache(REMEMBERED_WORDS)
        self.fold, self.lemma, self.readings = remembered(self._fold), remembered(self._lemma), remembered(self._all)
        self.cited, self.key = remembered(self._cited), remembered(self._key)

    def _fold(self, word: str) -> str:
        # Russian marks stress and the dots of ё in some texts only.
        return self.language.fold(word).replace("\u0301", "").replace("ё", "е")

    def _look_up(self, word: str) -> str:
        return self.fold(lemma_of(word, self.language.code))

    def _lemma(self, word: str) -> str:
        plain = self.language.modernise(word).replace("\u0301", "")
        return self._look_up(plain.capitalize() if word[0].isupper() and self.language.capital_nouns else plain)

    def _all(self, word: str) -> frozenset[str]:
        """The word, and whatever it may be a form or a contraction of."""
        parts = contractions(self.language).get(self.fold(word), ())
        lemmas = possible_lemmas(word, load_lexicon(self.language.code))
        return frozenset({self.lemma(word), *map(self.fold, (word, *parts, *lemmas))})

    def _cited(self, expression: str) -> tuple[list[str], int | None]:
        """The words that every use of the expression has, and the verb's place among them, if it has one."""
        citation = citation_of(expression, self.language)
        places = [place for place, word in enumerate(citation.words) if WORD.match(word)]
        has_verb = len(places) > 1 and citation.verb in places
        verb = places.index(citation.verb or 0) if has_verb else None
        return [citation.words[place] for place in places], verb

    def without_articles(self, use: Use) -> Use:
        words = zip(use.marks, use.marked_words, strict=True)
        kept = tuple(span for span, word in words if self.fold(word) not in self.language.articles)
        return replace(use, marks=kept or use.marks)

    def is_optional(self, word: str) -> bool:
        """Whether a word of the text is a determiner or a pronoun that an expression's uses may differ in."""
        return not self.optional.isdisjoint((self.fold(word), self.lemma(word)))

    def _key(self, expression: str) -> str:
        """The lemmas of the expression's words. A model stores the expression under this name."""
        return " ".join(map(self.lemma, self.cited(expression)[0])) or expression


lexis_of = cache(Lexis)
