"""Finding the expression that someone typed, whatever its case, word order and inflection."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.text.languages import Language

SPELLINGS = ("expression", "lemmas")
SUGGESTIONS = 8
MISTYPED_WEIGHT = 0.25  # of a word that had to be corrected, against one that the ranking has
PUNCTUATION = ".,;:!?\"'„“”‚‘’«»()…"

Readings = set[str]  # the words that one typed word may stand for


class Index:
    """Searches `ranking`, which has `expression`, `lemmas`, `pattern` and `frequency`. Answers are its row numbers."""

    def __init__(self, ranking: pa.Table, language: Language) -> None:
        self.ranking, self.language = ranking, language
        joined = language.contractions | language.fused_phrases
        self.parts = {language.fold(word): language.fold(words) for word, words in joined.items()}
        self.dropped = set(map(language.fold, language.articles + language.reflexives))
        self.optional = set(map(language.fold, language.possessives + language.negative_determiners))

    def matches(self, text: str) -> list[int]:
        """The expressions that `text` is a form of, the likeliest first."""
        text = " ".join(unicodedata.normalize("NFC", text).split())
        # The exact spelling comes first because folding merges a few distinct words, such as Maße and Masse.
        exact = pc.or_(*(pc.equal(self.ranking[name], text) for name in SPELLINGS))
        if rows := np.flatnonzero(exact.to_numpy()).tolist():
            return self._likeliest_first(rows, text)
        for typed in self._attempts(text):
            rows = [
                number
                for number, row in self._rows(self._with_all_but_optional(typed))
                if any(self._fits(typed, self._bare(row[name])) for name in SPELLINGS)
            ]
            if rows:
                return self._likeliest_first(rows, text)
        return []

    def near(self, text: str) -> list[int]:
        """The expressions that share most with `text`, allowing for typing mistakes."""
        shared = np.zeros(len(self.ranking))
        for readings in self._inflected(text):
            weight = 1.0
            if not readings & self._spellings.keys():
                weight = MISTYPED_WEIGHT
                readings = set(difflib.get_close_matches(min(readings), self._spellings, n=3, cutoff=0.8))
            has_it = self._containing(readings)
            shared += weight * has_it / np.log(2 + has_it.sum())  # a rare word says more than a preposition
        order = np.lexsort([-self.ranking["frequency"].to_numpy(), -shared])[:SUGGESTIONS]
        return order[shared[order] > 0].tolist()

    def _attempts(self, text: str) -> Iterator[list[Readings]]:
        """Readings of the text, the cheapest and surest first."""
        yield [{word} for word in self._bare(text)]
        yield (typed := self._inflected(text))
        if self.language.particle_prefix:  # nimmt Platz ein
            *words, last = text.split() or [""]
            particle, typed = self.language.fold(last.strip(PUNCTUATION)), self._inflected(" ".join(words))
            for verb, readings in enumerate(typed):
                yield [*typed[:verb], {particle + word for word in readings}, *typed[verb + 1 :]]

    def _bare(self, text: str) -> list[str]:
        """Folded words, with contractions undone and without articles and reflexives."""
        folded = (word.strip(PUNCTUATION) for word in self.language.fold(text).split())
        return [part for word in folded for part in self.parts.get(word, word).split() if part not in self.dropped]

    def _inflected(self, text: str) -> list[Readings]:
        typed = []
        for word in text.split():
            bare = self._bare(word)
            typed += [{*bare, *self._lemmas(word.strip(PUNCTUATION))}] if len(bare) == 1 else [{part} for part in bare]
        return typed

    def _lemmas(self, word: str) -> Readings:
        import simplemma  # slow to load, and most searches end before they need it

        lower = self.language.modernise(word)
        try:
            lemmas = {simplemma.lemmatize(form, self.language.code) for form in (lower, lower.capitalize())}
        except ValueError:  # a language that it does not know
            return set()
        return set(map(self.language.fold, lemmas))

    def _fits(self, typed: Sequence[Readings], words: list[str]) -> bool:
        """Whether the typed words are `words` in some order, apart from a possessive or a negation."""
        if not typed:
            return not words
        first, rest = typed[0], typed[1:]
        return any(
            self._fits(rest, words[:place] + words[place + 1 :]) for place, word in enumerate(words) if word in first
        ) or (bool(first & self.optional) and self._fits(rest, words))

    @cached_property
    def _words(self) -> tuple[pa.Array, np.ndarray]:
        """Every word of every spelling, and its row."""
        both = pc.binary_join_element_wise(*(self.ranking[name] for name in SPELLINGS), " ")
        split = pc.split_pattern(both.combine_chunks(), " ")
        return split.flatten(), pc.list_parent_indices(split).to_numpy()

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """For each bare word, the ranking's words that hold it."""
        spellings = defaultdict(list)
        for word in pc.unique(self._words[0]).to_pylist():
            for bare in self._bare(word):
                spellings[bare].append(word)
        return dict(spellings)

    def _containing(self, readings: Readings) -> np.ndarray:
        words, rows = self._words
        wanted = pa.array([word for bare in readings for word in self._spellings.get(bare, [])], pa.string())
        found = np.zeros(len(self.ranking), bool)
        found[rows[pc.is_in(words, wanted).to_numpy(zero_copy_only=False)]] = True
        return found

    def _with_all_but_optional(self, typed: list[Readings]) -> list[int]:
        needed = [self._containing(readings) for readings in typed if not readings & self.optional]
        return np.flatnonzero(np.all(needed, axis=0)).tolist() if needed else []

    def _rows(self, numbers: list[int]) -> Iterator[tuple[int, dict[str, Any]]]:
        return zip(numbers, self.ranking.take(pa.array(numbers, pa.int64())).to_pylist(), strict=True)

    def _likeliest_first(self, numbers: list[int], text: str) -> list[int]:
        def order(row: dict[str, Any]) -> tuple[bool, int, str, str]:
            as_typed = self.language.fold(text) in {self.language.fold(row[name]) for name in SPELLINGS}
            return not as_typed, -row["frequency"], row["pattern"], row["lemmas"]

        return [number for number, _ in sorted(self._rows(numbers), key=lambda pair: order(pair[1]))]
