"""Which translation each use has. Only a sample was read closely, so the others are matched with what that showed."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.corpus.links import words_at
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    best,
    distinct,
    expand,
    flatten,
    marked,
    matches,
    mixed,
    occurrences_in,
    offsets_of,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import LINK_RECORD, SEPARATOR
from idiom_spark.translations.cores import LINKED_REACH
from idiom_spark.translations.entries import CITED, MAIN
from idiom_spark.translations.lexicon import lexicon_of
from idiom_spark.translations.marks import pair_texts, token_marks

_BITS = 32  # two indexes share a number
_LOW = (1 << _BITS) - 1
_USE = ("pair", "parse_id", "positions")


def use_ids(expression: Array, uses: pa.RecordBatch) -> Array:
    return mixed(expression, *(uses[name].to_numpy() for name in _USE))


def learned(read: DataFrame, covered: DataFrame) -> DataFrame:
    """A row for each use that was read, by its id, and one for each key of a covered expression, by the key's."""
    columns = "use", "expression", "language", "rank", "translation", "target_marks", "patterns"
    keys = by_key(covered, "expression").select(F.xxhash64("key").alias("use"), "expression")
    return read.where(F.col("use").isNotNull()).select(*columns).unionByName(keys, allowMissingColumns=True)


def translated(
    uses: pa.RecordBatch, pairs: pa.RecordBatch, known: Lookup, target_words: Lookup
) -> tuple[Array, pa.Array]:
    """For uses in one language: the row of `known` that has their translation, or -1, and their marks in the target.

    A use has the columns `_USE`, its `expression`, its `size`, and as `at` its row of `pairs`.
    """
    row = known.rows(use_ids(uses["expression"].to_numpy(), uses))
    unread = np.flatnonzero(row < 0)
    marks = known.array("target_marks").take(pa.array(row, mask=row < 0))
    if not len(unread):
        return row, marks
    strings, offsets = unpack(pairs["target"], " ")
    tokens, others = Coded.of(strings), uses.take(unread)
    language = pairs["language"][0].as_py()
    words = list(map(lexicon_of(target_words, language).__getitem__, tokens.values))
    clause = np.cumsum(np.array([word.is_punctuation for word in words])[tokens.codes]) + rows_of(offsets)
    keys = Coded(tokens.codes, pa.array([word.key for word in words]))
    use, token = _linked(others, pairs, offsets)
    patterns = _patterns(known, language)
    row[unread], shown = patterns.found(others["expression"].to_numpy(), use, token, keys, clause)
    shown = distinct(np.append(shown, (use << _BITS | token)[row[unread][use] < 0]))
    found = token_marks(pair_texts(pairs), tokens, offsets, shown & _LOW, shown >> _BITS, len(unread))
    return row, pc.replace_with_mask(marks, pa.array(marked(unread, len(row))), found)


def _linked(uses: pa.RecordBatch, pairs: pa.RecordBatch, offsets: Array) -> tuple[Array, Array]:
    """Each token that is linked to a use, beside that use."""
    links, link_offsets = unpack_records(pairs["links"], LINK_RECORD)
    pair, (use, position) = rows_of(link_offsets), words_at(uses["positions"].to_numpy(), uses["size"].to_numpy())
    word, link = matches(uses["at"].to_numpy()[use] << _BITS | position, pair << _BITS | links["source"])
    return use[word], offsets[pair[link]] + links["target"][link]


class _Patterns:
    """The `patterns` of one language's translations. Of two that fit a use, the one with the lower number wins."""

    def __init__(self, known: Lookup, language: str) -> None:
        rows = pc.indices_nonzero(pc.equal(known.array("language"), language)).to_numpy().astype(np.int64)
        texts, offsets = flatten(known.array("patterns").take(rows))
        row = rows[rows_of(offsets)]
        needed = occurrences_in(texts, SEPARATOR) + 1 - pc.count_substring(texts, SEPARATOR + CITED).to_numpy()
        order = np.lexsort((known.array("rank").take(row).to_numpy(), -needed))
        words, self.starts = unpack(texts.take(order), SEPARATOR)
        self.row, self.needed, pattern = row[order], needed[order], rows_of(self.starts)
        self.keys = Coded.of(pc.utf8_slice_codeunits(words, 1))
        is_main = pc.starts_with(words, MAIN).to_numpy(zero_copy_only=False)
        self.anchored = pattern[is_main]
        self.anchors = mixed(known.column("expression", 0)[self.row[self.anchored]], self.keys.codes[is_main])
        self.words = pattern << _BITS | self.keys.codes

    def found(self, expression: Array, use: Array, token: Array, keys: Coded, clause: Array) -> tuple[Array, Array]:
        """The row of the longest translation whose words stand around a linked token, and codes of its tokens."""
        unknown = len(self.keys.dictionary)
        key = pc.index_in(keys.dictionary, self.keys.dictionary).fill_null(unknown).to_numpy()[keys.codes]
        link, anchor = matches(mixed(expression[use], key[token]), self.anchors)
        use, token, pattern = use[link], token[link], self.anchored[anchor]
        option, word = expand(self.starts[pattern], self.starts[pattern] + self.needed[pattern])
        nearest = _nearest(key, clause, self.keys.codes[word], token[option])
        first, last = (
            each.reduceat(nearest, offsets_of(self.needed[pattern])[:-1]) for each in (np.minimum, np.maximum)
        )
        whole = np.flatnonzero(first >= 0)
        won = whole[best(use[whole], pattern[whole])]
        # The function words of the citation form stand between the others, or just beside them.
        near, at = expand(np.maximum(first[won] - 2, 0), np.minimum(last[won] + 2, len(key)))
        near = won[near]
        is_shown = (clause[at] == clause[token[near]]) & np.isin(pattern[near] << _BITS | key[at], self.words)
        row = np.full(len(expression), -1)
        row[use[won]] = self.row[pattern[won]]
        return row, (use[near] << _BITS | at)[is_shown]


_patterns = lru_cache(8)(_Patterns)


def _nearest(key: Array, clause: Array, wanted: Array, token: Array) -> Array:
    """For each token, the nearest one in its clause that has the wanted key, or -1."""
    codes = np.sort(key.astype(np.int64) << _BITS | np.arange(len(key)))
    sought = wanted.astype(np.int64) << _BITS | token
    after = np.searchsorted(codes, sought)
    sides = codes[np.maximum(after - 1, 0)], codes[np.minimum(after, len(codes) - 1)]
    left, right = (np.where(clause[side & _LOW] == clause[token], abs(side - sought), _LOW) for side in sides)
    return np.where(np.minimum(left, right) <= LINKED_REACH, np.where(left <= right, *sides) & _LOW, -1)
