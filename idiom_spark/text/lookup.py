"""Finding what someone typed among expressions or translations: the same expression, its words, or the nearest."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.text.citations import free_words, is_form_of, plain_words
from idiom_spark.text.keys import SPELT_ALIKE, closeness, expression_key, spelling_key
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import common_base, is_known, lemma_of
from idiom_spark.text.typed import (
    bare,
    function_words,
    helper_words,
    loose_words,
    slot_words,
    telling_words,
    tidy,
    without,
)
from idiom_spark.text.word_index import Vocabulary, Words

SPELLINGS = ("lemmas", "expression")
SUGGESTIONS = 8
MISTYPED_WEIGHT = 0.8  # of a word that had to be corrected, against one that the ranking has
MAX_COMPARED = 100

Row = dict[str, Any]


def _ungoverned(text: str, language: Language) -> str:
    """`pave the way for` without its `for`. `come up with` keeps its `with`, as it has but one word of its own."""
    *rest, last = text.split() or [""]
    own = sum(word.lower() not in function_words(language) for word in rest)
    return " ".join(rest) if own > 1 and "Prep" in language.closed_words.get(last.lower(), ()) else text


class Index:
    """Searches `ranking`, which has `expression`, `lemmas`, `pattern` and `frequency`. Answers are its row numbers."""

    def __init__(self, ranking: pa.Table, language: Language) -> None:
        self.ranking, self.language = ranking, language

    def same(self, text: str) -> list[int]:
        """The rows that are the same expression as `text`, the likeliest first."""
        text = tidy(text)
        exact = pc.or_(*(pc.equal(self.ranking[name], text) for name in SPELLINGS))
        if rows := self._rows(exact.to_numpy()):
            return _likeliest_first(rows)
        # Most searches end here, before the lemmatiser has to be loaded.
        spelt = [bare(word, self.language) for word in spelling_key(text, self.language).split()]
        if found := self._closest(text, self._made_of(spelt, self.words.by_spelling), SPELT_ALIKE):
            return found
        words = expression_key(text, self.language.code).split()
        return self._closest(text, self._made_of(words, self.words.by_base))

    def matches(self, text: str) -> list[int]:
        """The `same`, also without its pronouns and valency; or else without auxiliaries, or in any order."""
        language, text = self.language, tidy(text)
        loose = loose_words(language) - free_words(language)
        plain, bare_verb = (without(text, words) for words in (loose, loose | helper_words(language)))
        found, more = self.same(text), list[int]()
        for each in {plain, _ungoverned(plain, language)} - {text}:
            more += self.same(each) if len(self._bases(each)) > 1 else []
        if more:  # `turn a blind eye to` may be ranked too, but the commoner `turn a blind eye` is the entry
            rows = dict(zip(found + more, rows_at(self.ranking, found + more).to_pylist(), strict=True))
            spelt = [number for number in found if language.fold(rows[number]["expression"]) == language.fold(text)]
            found = list(dict.fromkeys(spelt + _likeliest_first(rows)))
        if found:
            return found
        determiners = language.possessives + language.negative_determiners
        for each in dict.fromkeys([text, *(each for each in (plain, bare_verb) if len(self._bases(each)) > 1)]):
            if each not in (text, plain) and (found := self.same(each)):
                return found
            key = expression_key(each, language.code).split()
            for bag in dict.fromkeys(map(tuple, [key, self._bases(each), self._bases(each, without=determiners)])):
                if found := self._in_any_order(bag):
                    return found
        return []

    def containing(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have all of its words, and those that have if the last is unfinished."""
        whole, begun = map(self._by_row, self.words.containing(tidy(text)))
        return np.flatnonzero(whole), np.flatnonzero(begun & ~whole)

    def near(self, text: str) -> list[int]:
        """The expressions that share most with `text` and have least else, allowing for typing mistakes."""
        words, free = self.words, free_words(self.language)
        shared, covered = np.zeros(words.size, np.float32), np.zeros(words.size, np.int8)
        typed = [word for word in telling_words(tidy(text), self.language) if word.lower() not in free]
        tells = np.zeros(words.size, bool)
        for word in dict.fromkeys(typed):
            has_it = words.having(words.forms(word))
            is_open = word.lower() not in function_words(self.language)
            # A real word may be a mistake too. Its corrections count for less, and only beside another word.
            is_real = has_it.any() or (len(typed) > 1 and is_known(word, self.language.code))
            has_like = words.having(words.corrections(word)) & ~has_it if is_open else words.having([])
            rarity = 1 / np.log(100 + np.count_nonzero(has_it) + np.count_nonzero(has_like))
            for has, weight, is_enough in (
                (has_it, 1, is_open),
                (has_like, MISTYPED_WEIGHT / (1 + is_real), not is_real),
            ):
                found = np.flatnonzero(has)
                shared[found] += weight * rarity
                covered[found] += 1
                tells[found] |= is_enough
        found = np.flatnonzero(tells)
        value = shared[found] * (1 + np.minimum(covered[found] / np.maximum(self._sizes[found], 1), 1))
        rows = found % max(len(self.ranking), 1)
        best = rows[np.lexsort([-self.ranking["frequency"].to_numpy()[rows], -value])[: 2 * SUGGESTIONS]]
        return list(dict.fromkeys(best.tolist()))[:SUGGESTIONS]

    def around(self, texts: Iterable[str]) -> np.ndarray:
        """The rows that have the rarest word of one of the texts. Many searches are quicker among these alone."""
        words, language, rarest = self.words, self.language, list[int]()
        for text in map(tidy, texts):
            spelt = (bare(word, language) for word in spelling_key(text, language).split())
            for key, vocabulary in (
                (spelt, words.by_spelling),
                (expression_key(text, language.code).split(), words.by_base),
            ):
                rarest += min((vocabulary.get(word, []) for word in key), key=words.count, default=[])
        return np.flatnonzero(self._by_row(words.having(set(rarest))))

    @cached_property
    def words(self) -> Words:
        """Its texts are all rows' first spellings, and then their second."""
        texts = pa.chunked_array(
            [chunk for name in SPELLINGS for chunk in self.ranking[name].cast("string").chunks], "string"
        )
        return Words(texts, self.language)

    def _by_row(self, of_texts: np.ndarray) -> np.ndarray:
        return np.logical_or.reduce(of_texts.reshape(len(SPELLINGS), len(self.ranking)))

    @cached_property
    def _sizes(self) -> np.ndarray:
        """For each text, how many words its key has at least. A slot may take a preposition out of it."""
        language, slots = self.language, slot_words(self.language)
        determiners = language.possessives + language.negative_determiners
        varying = free_words(language) | {language.infinitive_marker, "s"}

        def weight(token: str) -> int:
            if not without(token, slots):
                return -1
            words = (word for word in plain_words(token, language) if word.lower() not in varying)
            return min(sum(not is_form_of(word, determiners, language) for word in words), 1)

        return self.words.total(weight)

    def _made_of(self, words: Sequence[str], vocabulary: Vocabulary) -> dict[int, Row]:
        """The rows that have all of these words, and may have no other."""
        if not words or not all(word in vocabulary for word in words):
            return {}
        is_wanted = self._sizes <= len(words)
        for word in words:
            is_wanted &= self.words.having(vocabulary[word])
        # Thousands of rows pass for a word such as `the`, and only the shortest can be the same expression.
        texts = np.flatnonzero(is_wanted)
        is_wanted[texts[np.argsort(self._lengths[texts], kind="stable")[MAX_COMPARED:]]] = False
        return self._rows(self._by_row(is_wanted))

    @cached_property
    def _lengths(self) -> np.ndarray:
        return self.words.total(lambda _: 1)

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

    def _in_any_order(self, bases: Sequence[str]) -> list[int]:
        def has_them(name: str) -> bool:
            return sorted(bases) in map(sorted, (self._bases(name), expression_key(name, self.language.code).split()))

        rows = self._made_of(bases, self.words.by_base).items()
        return _likeliest_first({number: row for number, row in rows if any(has_them(row[name]) for name in SPELLINGS)})

    def _rows(self, is_wanted: np.ndarray) -> dict[int, Row]:
        numbers = np.flatnonzero(is_wanted)
        return dict(zip(numbers.tolist(), rows_at(self.ranking, numbers).to_pylist(), strict=True))


def rows_at(table: pa.Table, numbers: Sequence[int] | np.ndarray) -> pa.Table:
    """Like `take`, which would first copy each column that is in several chunks, whole."""
    numbers, start, found = np.asarray(numbers, np.int64), 0, []
    order = np.argsort(numbers, kind="stable")
    for batch in table.to_batches():
        first, last = np.searchsorted(numbers[order], [start, start + len(batch)])
        found.append(batch.take(numbers[order[first:last]] - start))
        start += len(batch)
    return pa.Table.from_batches(found, table.schema).take(np.argsort(order))


def _likeliest_first(rows: dict[int, Row]) -> list[int]:
    return sorted(
        rows, key=lambda number: (-rows[number]["frequency"], rows[number]["pattern"], rows[number]["lemmas"])
    )
