"""An index of the words in many short texts, which also completes and corrects them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from idiom_spark.text.citations import free_words, plain_words
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import common_base, lemma_of
from idiom_spark.text.typed import bare, telling_words

ONE_MISTAKE, TWO_MISTAKES = 4, 8  # the letters that a word needs to be corrected that far
SHORTEST_BEGINNING = 2
BATCH = 2**17
Vocabulary = dict[str, list[int]]  # for each key, the numbers of the tokens that have it


class Words:
    """Says which of many short texts have a word. Without `lemmatise`, inflected forms are different words."""

    def __init__(self, texts: pa.ChunkedArray, language: Language, lemmatise: bool = True) -> None:
        self.language, self.size, self.lemmatise = language, len(texts), lemmatise
        # In batches, as all words of a million expressions at once would take several times the finished index.
        numbers: dict[str, int] = {}
        tokens, owners = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for start in range(0, len(texts), BATCH):
            split = pc.split_pattern(texts[start : start + BATCH].fill_null("").combine_chunks(), " ")
            coded = pc.dictionary_encode(split.flatten())
            known = [numbers.setdefault(token, len(numbers)) for token in coded.dictionary.to_pylist()]
            tokens.append(np.array(known, np.int32)[coded.indices.to_numpy()])
            owners.append(pc.list_parent_indices(split).to_numpy().astype(np.int32) + np.int32(start))
        self.tokens, token = list(numbers), np.concatenate(tokens)
        self._starts = np.concatenate([[0], np.bincount(token, minlength=len(numbers)).cumsum()])
        self._owners = np.concatenate(owners)[np.argsort(token)]

    def having(self, tokens: Iterable[int]) -> np.ndarray:
        """For each text, whether it has one of these tokens."""
        found = np.zeros(self.size, bool)
        for token in tokens:
            found[self._owners[self._starts[token] : self._starts[token + 1]]] = True
        return found

    def count(self, tokens: Iterable[int]) -> int:
        return sum(self._starts[token + 1] - self._starts[token] for token in set(tokens))

    def total(self, weight: Callable[[str], int]) -> np.ndarray:
        """For each text, the sum over its tokens."""
        weights = np.repeat(np.array([weight(token) for token in self.tokens], np.int8), np.diff(self._starts))
        totals = np.zeros(self.size, np.int8)
        np.add.at(totals, self._owners, weights)
        return totals

    @cached_property
    def by_spelling(self) -> Vocabulary:
        return self._vocabulary(lambda word: bare(word, self.language))

    @cached_property
    def by_base(self) -> Vocabulary:
        return self._vocabulary(lambda word: common_base(word, self.language.code)) if self.lemmatise else {}

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self.by_spelling)

    def _vocabulary(self, key: Callable[[str], str]) -> Vocabulary:
        vocabulary = defaultdict(list)
        for number, token in enumerate(self.tokens):
            for word in plain_words(token, self.language):
                vocabulary[key(word)].append(number)
        return dict(vocabulary)

    def forms(self, word: str) -> list[int]:
        """The tokens that are this word."""
        spelt, code = self.by_spelling.get(bare(word, self.language), []), self.language.code
        bases = {common_base(each, code) for each in (word, lemma_of(word, code))} if self.lemmatise else ()
        return spelt + [token for base in bases for token in self.by_base.get(base, ())]

    def completions(self, beginning: str) -> list[int]:
        """The tokens that begin like this."""
        start, spellings = bare(beginning, self.language), self._spellings
        if len(start) < SHORTEST_BEGINNING and start.isascii():
            return []
        words = takewhile(lambda word: word.startswith(start), spellings[bisect_left(spellings, start) :])
        return [token for word in words for token in self.by_spelling[word]]

    def corrections(self, word: str) -> list[int]:
        """The tokens that this word may be a mistake for."""
        spelt = bare(word, self.language)
        mistakes = (len(spelt) >= ONE_MISTAKE) + (len(spelt) >= TWO_MISTAKES)
        alike = process.extract(spelt, self._spellings, scorer=OSA.distance, score_cutoff=mistakes, limit=20)
        return [token for spelling, _, _ in alike for token in self.forms(spelling)]

    def containing(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """For each text, whether it has all of the typed words; and whether it has if the last is unfinished."""
        free = free_words(self.language)
        words = telling_words(text, self.language)
        if not (words := [word for word in words if word.lower() not in free] or words):
            return self.having([]), self.having([])
        first = np.ones(self.size, bool)
        for word in words[:-1]:
            first &= self.having(self.forms(word))
        whole = first & self.having(self.forms(words[-1]))
        return whole, whole | (first & self.having(self.completions(words[-1])))

    def resembling(self, text: str) -> np.ndarray:
        """For each text, whether it has all of the typed words once their mistakes are corrected."""
        having = [
            self.having(self.forms(word) or self.corrections(word)) for word in telling_words(text, self.language)
        ]
        return np.logical_and.reduce(having) if having else self.having([])
