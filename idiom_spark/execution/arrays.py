"""Flat NumPy and Arrow arrays that stand for many ragged rows, so that no loop runs per token."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Coded:
    """A column of strings as codes into a dictionary. Functions run once per type rather than per token."""

    codes: Array
    dictionary: pa.Array

    @classmethod
    def of(cls, strings: pa.Array) -> Self:
        return cls.from_arrow(pc.dictionary_encode(strings))

    @classmethod
    def from_arrow(cls, encoded: pa.DictionaryArray) -> Self:
        return cls(encoded.indices.to_numpy(), encoded.dictionary.cast(pa.string()))

    @classmethod
    def listing(cls, strings: list[str]) -> Self:
        return cls(np.arange(len(strings)), pa.array(strings, pa.string()))

    @classmethod
    def of_letters(cls, letters: Array) -> Self:
        """An array of single ASCII bytes, such as word classes."""
        return cls(letters.view(np.uint8).astype(np.int64), pa.array([chr(code) for code in range(128)], pa.string()))

    @property
    def values(self) -> list[str]:
        return self.dictionary.to_pylist()

    def __getitem__(self, index: Array) -> "Coded":
        return Coded(self.codes[index], self.dictionary)

    def apply(self, kernel: Callable[[pa.Array], pa.Array]) -> "Coded":
        """An Arrow function of each value."""
        return Coded(self.codes, kernel(self.dictionary))

    def map(self, function: Callable[[str], str], only: str | None = None) -> "Coded":
        """`only` is a regular expression that spares Python the values that `function` would leave alone."""
        if only is None:
            used = self.compact()
            return Coded(used.codes, pa.array(list(map(function, used.values)), pa.string()))
        chosen = pc.match_substring_regex(self.dictionary, only)
        changed = pa.array(list(map(function, self.dictionary.filter(chosen).to_pylist())), pa.string())
        return Coded(self.codes, pc.replace_with_mask(self.dictionary, chosen, changed))

    def numbers(self, function: Callable[[str], Any], dtype: DTypeLike = np.int32) -> Array:
        return np.fromiter(map(function, self.values), dtype, len(self.dictionary)).take(self.codes)

    def _per_token(self, per_type: pa.Array) -> Array:
        return per_type.to_numpy(zero_copy_only=False).take(self.codes)

    def isin(self, wanted: Iterable[str]) -> Array:
        return self._per_token(pc.is_in(self.dictionary, pa.array(list(wanted), pa.string())))

    def matches(self, regex: str) -> Array:
        return self._per_token(pc.match_substring_regex(self.dictionary, regex))

    def lengths(self) -> Array:
        return self._per_token(pc.utf8_length(self.dictionary))

    def hashes(self) -> Array:
        return hashes(self.dictionary)[self.codes]

    def replaced(self, index: Array, other: "Coded") -> "Coded":
        codes, other = self.codes.copy(), other.compact()
        codes[index] = other.codes + len(self.dictionary)
        return Coded(codes, pa.concat_arrays([self.dictionary, other.dictionary]))

    def extended(self, other: "Coded") -> "Coded":
        other = other.compact()
        codes = np.concatenate([self.codes, other.codes + len(self.dictionary)])
        return Coded(codes, pa.concat_arrays([self.dictionary, other.dictionary]))

    def compact(self) -> "Coded":
        """Without the dictionary's unused entries."""
        used = marked(self.codes, len(self.dictionary))
        return self if used.all() else Coded((np.cumsum(used) - 1)[self.codes], self.dictionary.filter(used))

    def combine(self, other: "Coded", function: Callable[[str, str], str]) -> "Coded":
        """`function` of each two values that stand side by side."""
        return self.apply_with(
            other, lambda left, right: pa.array(list(map(function, left.to_pylist(), right.to_pylist())), pa.string())
        )

    def apply_with(self, other: "Coded", kernel: Callable[[pa.Array, pa.Array], pa.Array]) -> "Coded":
        """An Arrow function of each two values that stand side by side."""
        size = max(len(other.dictionary), 1)
        pairs = pc.dictionary_encode(pa.array(self.codes.astype(np.int64) * size + other.codes))
        left, right = np.divmod(pairs.dictionary.to_numpy(), size)
        return Coded(pairs.indices.to_numpy(), kernel(self.dictionary.take(left), other.dictionary.take(right)))

    def alphabetical(self) -> "Coded":
        """With codes in the order of their strings, so that ties fall the same way in any batch."""
        order = pc.sort_indices(self.dictionary).to_numpy()
        return Coded(np.argsort(order)[self.codes], self.dictionary.take(order))

    def strings(self) -> pa.Array:
        return self.dictionary.take(self.codes)

    def at(self, index: int) -> str:
        return self.dictionary[self.codes[index]].as_py()


@dataclass(frozen=True)
class Groups:
    """Items in numbered groups."""

    of: Array
    size: int

    @classmethod
    def by(cls, *keys: Array) -> Self:
        """Groups numbered in the order of their keys. All keys but the first are small and not negative."""
        numbers = keys[0].astype(np.int64)
        if len(keys) > 1 and len(numbers) and (numbers.min() < 0 or numbers.max() >= len(numbers) * 2):
            numbers = np.unique(numbers, return_inverse=True)[1]
        for key in keys[1:]:
            numbers = numbers * (int(key.max(initial=0)) + 1) + key
        different, of = np.unique(numbers, return_inverse=True)
        return cls(of, len(different))

    @classmethod
    def runs(cls, *keys: Array) -> Self:
        """Neighbours that are equal in all the keys."""
        starts = np.any([np.diff(key, prepend=key[:1] ^ 1) != 0 for key in keys], axis=0)
        return cls(np.cumsum(starts) - 1, int(starts.sum()))

    def first(self) -> Array:
        return first_by(self.of, np.arange(len(self.of)), self.size)


def best(groups: Array, *preferences: Array) -> Array:
    """The index of each group's item with the lowest preferences, or of the first of several."""
    order = np.lexsort((*reversed(preferences), groups))
    return order[np.diff(groups[order], prepend=-1) != 0]


def places(groups: Array, *preferences: Array) -> Array:
    """Each item's place in its group, from 0, by the lowest preferences."""
    order = np.lexsort((*reversed(preferences), groups))
    place = np.empty(len(groups), np.int64)
    place[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return place


def hashes(texts: pa.Array) -> Array:
    """A 64-bit hash of each string."""
    numbers = map(xxhash.xxh3_64_intdigest, texts.cast(pa.binary()).to_pylist())
    return np.fromiter(numbers, np.uint64, len(texts)).view(np.int64)


def mixed(first: Array, *others: Array) -> Array:
    """A 64-bit hash of each row of these integer columns."""
    so_far = pd.util.hash_array(first.astype(np.uint64))
    for column in others:
        so_far = pd.util.hash_array(so_far ^ column.astype(np.uint64))
    return so_far.view(np.int64)


def offsets_of(counts: Array) -> Array:
    """Where rows of these lengths start, followed by where the last one ends."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def offsets_by(rows: Array, size: int) -> Array:
    """The offsets of items that are sorted by their row."""
    return offsets_of(np.bincount(rows, minlength=size))


def rows_of(offsets: Array) -> Array:
    """The row of each item."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def expand(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every number of every range, beside the index of its range."""
    offsets = offsets_of(np.maximum(stops - starts, 0))
    rows = rows_of(offsets)
    return rows, np.arange(len(rows)) + (starts - offsets[:-1])[rows]


def matches(left: Array, right: Array) -> tuple[Array, Array]:
    """An inner join: all index pairs whose values are equal."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    rows, found = expand(np.searchsorted(ordered, left, "left"), np.searchsorted(ordered, left, "right"))
    return rows, order[found]


def distinct(numbers: Array) -> Array:
    """Sorted and without repeats. Several times faster than `np.unique`, which hashes."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]


def marked(index: Array, size: int) -> Array:
    flags = np.zeros(size, bool)
    flags[index] = True
    return flags


def first_by(groups: Array, items: Array, size: int) -> Array:
    """For each of `size` groups its first item, or -1."""
    index = np.full(size, len(groups))
    np.minimum.at(index, groups, np.arange(len(groups)))
    return np.append(items, -1)[index]


def lists(items: pa.Array, offsets: Array) -> pa.Array:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), items)


def pack(strings: pa.Array, offsets: Array, separator: str) -> pa.Array:
    """One string per row."""
    return pc.binary_join(lists(strings, offsets), separator)


def flatten(rows: pa.Array) -> tuple[pa.Array, Array]:
    """The items and offsets of an array of lists."""
    return rows.flatten(), offsets_of(pc.list_value_length(rows).fill_null(0).to_numpy())


def unpack(packed: pa.Array, separator: str) -> tuple[pa.Array, Array]:
    return flatten(pc.split_pattern(packed, separator))


def pack_records(records: Array, offsets: Array) -> pa.Array:
    """One binary value per row."""
    buffers = [None, pa.py_buffer((offsets * records.itemsize).astype(np.int32)), pa.py_buffer(records.tobytes())]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def unpack_records(packed: pa.Array, dtype: DTypeLike) -> tuple[Array, Array]:
    packed = packed.cast(pa.large_binary())
    _, positions, data = packed.buffers()
    bounds = np.frombuffer(positions, np.int64)[packed.offset : packed.offset + len(packed) + 1]
    records = np.frombuffer(memoryview(data or b"")[bounds[0] : bounds[-1]], dtype)
    return records, (bounds - bounds[0]) // records.itemsize


def occurrences_in(texts: pa.Array, character: str) -> Array:
    """How often each text holds an ASCII character. Arrow's `count_substring` takes several times as long."""
    octets, offsets = unpack_records(texts, np.uint8)
    return np.diff(np.searchsorted(np.flatnonzero(octets == ord(character)), offsets))
