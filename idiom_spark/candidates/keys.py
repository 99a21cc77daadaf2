"""Words and expression keys on the executors, with the lemmatiser's errors repaired."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, Coded, hashes, marked, pack, unpack
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages.schemes import WORD_CLASSES


def lemmas_of(words: pa.Array) -> pa.Array:
    return pc.binary_slice(words.cast(pa.binary()), 0, -2).cast(pa.string())


def class_names_of(words: pa.Array) -> pa.Array:
    letters = pc.binary_slice(words.cast(pa.binary()), -1, 2**30)
    return pa.array(list(WORD_CLASSES)).take(pc.index_in(letters, pa.array(list(WORD_CLASSES.values()))))


def expression_ids(patterns: pa.Array, lemmas: pa.Array) -> Array:
    return hashes(pc.binary_join_element_wise(patterns, lemmas, SEPARATOR))


@dataclass(frozen=True)
class Keys:
    """Keys taken apart. Each has its pattern and then its words in `items`."""

    items: pa.Array
    offsets: Array

    @cached_property
    def _is_word(self) -> Array:
        return ~marked(self.offsets[:-1], len(self.items))

    @property
    def patterns(self) -> pa.Array:
        return self.items.take(self.offsets[:-1])

    @cached_property
    def words(self) -> pa.Array:
        return self.items.filter(self._is_word)

    @cached_property
    def word_offsets(self) -> Array:
        return self.offsets - np.arange(len(self.offsets))

    @cached_property
    def lemmas(self) -> pa.Array:
        return pack(lemmas_of(self.words), self.word_offsets, " ")

    @property
    def ids(self) -> Array:
        return expression_ids(self.patterns, self.lemmas)


class Repairs:
    def __init__(self, repairs: str) -> None:
        """`repairs` is packed: each wrong word, followed by the right one."""
        words = pc.split_pattern(pa.array([repairs or None], pa.string()), SEPARATOR).flatten()
        wrong = hashes(words.take(np.arange(0, len(words), 2)))
        order = np.argsort(wrong)
        self._wrong, self._right = wrong[order], words.take(2 * order + 1)

    def types(self, words: pa.Array) -> pa.Array:
        """Like `words`, where they all differ."""
        if not len(self._wrong):
            return words
        ids = hashes(words)
        place = np.searchsorted(self._wrong[:-1], ids)
        return pc.coalesce(self._right.take(pa.array(place, mask=self._wrong[place] != ids)), words)

    def words(self, words: pa.Array) -> pa.Array:
        return Coded.of(words).apply(self.types).strings()

    def keys(self, keys: pa.Array) -> Keys:
        items, offsets = unpack(keys, SEPARATOR)
        return Keys(self.words(items), offsets)

    def ids(self, keys: pa.Array) -> Array:
        """The id of each key's expression: a hash of its pattern and its repaired lemmas."""
        coded = Coded.of(keys)
        return self.keys(coded.dictionary).ids[coded.codes]
