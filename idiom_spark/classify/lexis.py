"""What a word may be a form of, in text that no parser has seen."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

import simplemma

from idiom_spark.classify.uses import WORD
from idiom_spark.text.languages import load_language

SAMPLE_TEXTS, SAMPLE_LETTERS = 200, 300


@cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


def guess_language(texts: Iterable[str]) -> str:
    import py3langid  # loads its model

    return py3langid.classify(" ".join(text[:SAMPLE_LETTERS] for text in islice(texts, SAMPLE_TEXTS)))[0]


class Lexis:
    """Every word that it gives is folded: in lowercase and today's spelling. Get one from `lexis_of`."""

    def __init__(self, code: str) -> None:
        self.language = language = load_language(code)
        joined = language.contractions | language.fused_phrases
        self.parts = {language.fold(word): language.fold(words).split() for word, words in joined.items()}
        determiners = language.articles + language.possessives + language.negative_determiners
        placeholders = read_data("languages")["placeholders"].get(language.code, [])
        self.optional = {*determiners, *language.reflexives, *placeholders}
        rules = read_data("languages")["other_lemmas"].get(language.code, [])
        self.other_lemmas = [(re.compile(old), new) for old, new in rules]
        remembered = lru_cache(2**18)
        self.fold, self.lemma, self.readings = remembered(self._fold), remembered(self._lemma), remembered(self._all)
        self.cited, self.key = remembered(self._cited), remembered(self._key)

    def _fold(self, word: str) -> str:
        # Russian marks stress and the dots of ё in some texts only.
        return self.language.fold(word).replace("\u0301", "").replace("ё", "е")

    def _look_up(self, word: str) -> str:
        try:
            return self.fold(simplemma.lemmatize(word, self.language.code))
        except ValueError:  # a language without a dictionary
            return self.fold(word)

    def _lemma(self, word: str) -> str:
        plain = self.language.modernise(word).replace("\u0301", "")
        return self._look_up(plain.capitalize() if word[0].isupper() and self.language.capital_nouns else plain)

    def _all(self, word: str) -> frozenset[str]:
        """The word, and whatever it may be a form or a contraction of."""
        lemma = self.lemma(word.lower())
        found = {self.fold(word), self.lemma(word), lemma, self._look_up(lemma), *self.parts.get(self.fold(word), ())}
        for old, new in self.other_lemmas:
            found |= {self._look_up(old.sub(new, each)) for each in found if old.search(each)}
        return frozenset(found)

    def _cited(self, expression: str) -> list[str]:
        """The words that every use of the expression has, as the citation form writes them."""
        written = WORD.findall(unicodedata.normalize("NFC", expression))
        words = [part for word in written for part in self.parts.get(self.fold(word), [word])]
        verb = self.verb_place(words)  # German `sein` is a verb as well as a possessive
        needed = [word for place, word in enumerate(words) if place == verb or not self.is_optional(word)]
        return needed or words

    def is_optional(self, word: str) -> bool:
        return not self.optional.isdisjoint((self.fold(word), self.lemma(word)))

    def verb_place(self, words: list[str]) -> int | None:
        """Where the cited words have their verb, if they seem to have one."""
        place = len(words) - 1 if self.language.verb_last else 0
        infinitive = read_data("languages")["infinitives"].get(self.language.code)
        if not infinitive or len(words) < 2 or self.fold(words[place]) in self.language.articles:
            return None
        word = words[place] if self.language.capital_nouns else words[place].lower()
        return place if re.fullmatch(infinitive, word) else None

    def _key(self, expression: str) -> str:
        """Equal for the spellings of one expression, such as `ins Wasser fallen` and `in Wasser fallen`."""
        return " ".join(map(self.lemma, self.cited(expression))) or expression


lexis_of = cache(Lexis)
