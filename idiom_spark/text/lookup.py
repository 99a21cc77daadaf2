"""Finding the expression that someone typed in a ranking, and the nearest ones if it is not there."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.text.citations import free_words, is_form_of, plain_words
from idiom_spark.text.display import printable
from idiom_spark.text.keys import SPELT_ALIKE, closeness, expression_key, spelling_key
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import common_base, lemma_of

SPELLINGS = ("lemmas", "expression")
SUGGESTIONS = 8
MISTYPED_WEIGHT = 0.25  # of a word that had to be corrected, against one that the ranking has

Row = dict[str, Any]
Vocabulary = dict[str, list[str]]  # for each word of a key, the ranking's words that have it


class Index:
    """Searches `ranking`, which has `expression`, `lemmas`, `pattern` and `frequency`. Answers are its row numbers."""

    def __init__(self, ranking: pa.Table, language: Language) -> None:
        self.ranking, self.language = ranking, language

    def matches(self, text: str) -> list[int]:
        """The rows that are the same expression as `text`, or else have its words in another order; likeliest first."""
        text = " ".join(printable(unicodedata.normalize("NFC", text)).split())
        exact = pc.or_(*(pc.equal(self.ranking[name], text) for name in SPELLINGS))
        if rows := self._rows(exact.to_numpy()):
            return _likeliest_first(rows)
        # Most searches end here, before the lemmatiser has to be loaded.
        rows = self._with_all(spelling_key(text, self.language).split(), self._by_spelling)
        if found := self._closest(text, rows, SPELT_ALIKE):
            return found
        words = expression_key(text, self.language.code).split()
        if found := self._closest(text, self._with_all(words, self._by_base)):
            return found
        determiners = self.language.possessives + self.language.negative_determiners
        for bag in words, self._bases(text), self._bases(text, without=determiners):
            if found := self._in_any_order(bag):
                return found
        return []

    def near(self, text: str) -> list[int]:
        """The expressions that share most with `text`, allowing for typing mistakes."""
        shared = np.zeros(len(self.ranking))
        for word in spelling_key(text, self.language).split():
            own, weight = self._by_base.get(common_base(word, self.language.code), []), 1.0
            if not (own := own + self._by_spelling.get(word, [])):
                alike = difflib.get_close_matches(word, self._by_spelling, n=3, cutoff=0.8)
                own, weight = [each for spelling in alike for each in self._by_spelling[spelling]], MISTYPED_WEIGHT
            has_it = self._containing(own)
            shared += weight * has_it / np.log(2 + has_it.sum())  # a rare word says more than a preposition
        order = np.lexsort([-self.ranking["frequency"].to_numpy(), -shared])[:SUGGESTIONS]
        return order[shared[order] > 0].tolist()

    def _closest(self, text: str, rows: dict[int, Row], farthest: float = np.inf) -> list[int]:
        found = {
            number: closeness(text, row["lemmas"], row["expression"], self.language) for number, row in rows.items()
        }
        steps = {number: value // 2 for number, value in found.items() if value is not None and value <= farthest}
        return sorted(_likeliest_first({number: rows[number] for number in steps}), key=steps.__getitem__)

    def _bases(self, text: str, without: Sequence[str] = ()) -> list[str]:
        """A base for each word but articles and reflexives, with no guess at which word is the verb."""
        language, code = self.language, self.language.code
        words = (word for word in plain_words(text, language) if word.lower() not in free_words(language))
        return [common_base(lemma_of(word, code), code) for word in words if not is_form_of(word, without, language)]

    def _in_any_order(self, bases: list[str]) -> list[int]:
        def has_them(name: str) -> bool:
            return sorted(bases) in map(sorted, (self._bases(name), expression_key(name, self.language.code).split()))

        rows = self._with_all(bases, self._by_base).items()
        return _likeliest_first({number: row for number, row in rows if any(has_them(row[name]) for name in SPELLINGS)})

    @cached_property
    def _words(self) -> tuple[pa.Array, np.ndarray]:
        """Every word of every spelling, and its row."""
        both = pc.binary_join_element_wise(*(self.ranking[name] for name in SPELLINGS), " ")
        split = pc.split_pattern(both.combine_chunks(), " ")
        return split.flatten(), pc.list_parent_indices(split).to_numpy()

    def _vocabulary(self, keys_of: Callable[[str], Iterable[str]]) -> Vocabulary:
        vocabulary = defaultdict(list)
        for word in pc.unique(self._words[0]).to_pylist():
            for key in keys_of(word):
                vocabulary[key].append(word)
        return dict(vocabulary)

    @cached_property
    def _by_spelling(self) -> Vocabulary:
        return self._vocabulary(lambda word: spelling_key(word, self.language).split())

    @cached_property
    def _by_base(self) -> Vocabulary:
        language = self.language
        return self._vocabulary(lambda word: [common_base(part, language.code) for part in plain_words(word, language)])

    def _containing(self, wanted: list[str]) -> np.ndarray:
        """For each row, whether it has one of these words."""
        words, rows = self._words
        found = np.zeros(len(self.ranking), bool)
        found[rows[pc.is_in(words, pa.array(wanted, pa.string())).to_numpy(zero_copy_only=False)]] = True
        return found

    def _with_all(self, words: list[str], vocabulary: Vocabulary) -> dict[int, Row]:
        has_word = [self._containing(vocabulary.get(word, [])) for word in words]
        return self._rows(np.all(has_word, axis=0)) if words else {}

    def _rows(self, is_wanted: np.ndarray) -> dict[int, Row]:
        numbers = np.flatnonzero(is_wanted)
        return dict(zip(numbers.tolist(), self.ranking.take(numbers).to_pylist(), strict=True))


def _likeliest_first(rows: dict[int, Row]) -> list[int]:
    return sorted(
        rows, key=lambda number: (-rows[number]["frequency"], rows[number]["pattern"], rows[number]["lemmas"])
    )
