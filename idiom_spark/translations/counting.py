"""Which translation each use has. Only a sample was read closely, so the others are matched with what that showed."""

from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.execution.arrays import Array, best, distinct, expand, flatten, marked, matches, mixed, rows_of
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import words_at
from idiom_spark.translations.lexicon import lexicon_of
from idiom_spark.translations.tokens import Tokens

_BITS = 32  # two indexes share a number
_LOW = (1 << _BITS) - 1
_USE = ("pair", "parse_id", "positions")


def use_ids(expression: Array, uses: pa.RecordBatch) -> Array:
    return mixed(expression, *(uses[name].to_numpy() for name in _USE))


def learned(read: DataFrame, covered: DataFrame) -> DataFrame:
    """A row for each use that was read and translated, and one for each key of a covered expression, by their ids."""
    columns = "use", "expression", "language", "rank", "translation", "target_marks", "main", "needed", "cited", "reach"
    keys = by_key(covered, "expression").select(F.xxhash64("key").alias("use"), "expression")
    return read.where(F.col("translation").isNotNull()).select(*columns).unionByName(keys, allowMissingColumns=True)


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
    language, others = pairs["language"][0].as_py(), uses.take(unread)
    tokens = Tokens(pairs, lexicon_of(target_words, language))
    pair, source, token = tokens.links()
    use, position = words_at(others["positions"].to_numpy(), others["size"].to_numpy())
    word, link = matches(others["at"].to_numpy()[use] << _BITS | position, pair << _BITS | source)
    use, token = use[word], token[link]
    row[unread], owner, shown = _patterns(known, language).found(others["expression"].to_numpy(), use, token, tokens)
    is_bare = row[unread][use] < 0
    found = tokens.marks(np.append(owner, use[is_bare]), np.append(shown, token[is_bare]), len(unread))
    return row, pc.replace_with_mask(marks, pa.array(marked(unread, len(row))), found)


class _Patterns:
    """The words of one language's translations. Of two that fit a use, the one with the lower number wins."""

    def __init__(self, known: Lookup, language: str) -> None:
        rows = known.table.append_column("row", pa.array(np.arange(len(known.table))))
        rows = rows.filter((pc.field("language") == language) & pc.field("reach").is_valid())
        rows = rows.take(np.lexsort((rows["rank"].to_numpy(), -pc.list_value_length(rows["needed"]).to_numpy())))
        self.row, self.reach, expression = (rows[name].to_numpy() for name in ("row", "reach", "expression"))
        columns = (flatten(rows[name].combine_chunks()) for name in ("main", "needed", "cited"))
        (main, mains), (needed, self.starts), (cited, citeds) = columns
        self.needed, self.anchored = needed.to_numpy(), rows_of(mains)
        self.anchors = mixed(expression[self.anchored], main.to_numpy())
        self.cited = pd.Index(distinct(mixed(rows_of(citeds), cited.to_numpy())))

    def found(self, expression: Array, use: Array, token: Array, tokens: Tokens) -> tuple[Array, Array, Array]:
        """The row of the longest translation whose words stand around a linked token; its tokens, beside their uses."""
        key, clause = tokens.key.view(np.int64), tokens.clause
        link, anchor = matches(mixed(expression[use], key[token]), self.anchors)
        use, token, pattern = use[link], token[link], self.anchored[anchor]
        option, word = expand(self.starts[pattern], self.starts[pattern + 1])
        nearest = _nearest(key, clause, self.needed[word], token[option])
        starts = np.searchsorted(option, np.arange(len(pattern)))
        first, last = np.minimum.reduceat(nearest, starts), np.maximum.reduceat(nearest, starts)
        whole = np.flatnonzero((first >= 0) & (last - first <= self.reach[pattern]))
        won = whole[best(use[whole], pattern[whole])]
        # The function words of the citation form stand between the others, or just beside them.
        near, at = expand(np.maximum(first[won] - 2, 0), np.minimum(last[won] + 2, len(key)))
        near = won[near]
        is_shown = (clause[at] == clause[token[near]]) & (self.cited.get_indexer(mixed(pattern[near], key[at])) >= 0)
        row = np.full(len(expression), -1)
        row[use[won]] = self.row[pattern[won]]
        return row, use[near[is_shown]], at[is_shown]


_patterns = lru_cache(8)(_Patterns)


def _nearest(key: Array, clause: Array, wanted: Array, token: Array) -> Array:
    """For each token, the nearest one in its clause that has the wanted key, or -1."""
    numbers = pd.factorize(np.append(key, wanted))[0] << _BITS
    codes, sought = np.sort(numbers[: len(key)] | np.arange(len(key))), numbers[len(key) :] | token
    after = np.searchsorted(codes, sought)
    sides = codes[np.maximum(after - 1, 0)], codes[np.minimum(after, len(codes) - 1)]
    left, right = (np.where(clause[side & _LOW] == clause[token], abs(side - sought), _LOW) for side in sides)
    return np.where(np.minimum(left, right) < _LOW // 2, np.where(left <= right, *sides) & _LOW, -1)
