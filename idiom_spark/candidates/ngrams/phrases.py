"""How often given phrases occur in a corpus. Each token is looked at once for each word of the longest match."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.tokens import Types, chunks
from idiom_spark.execution.arrays import Array, Coded, expand, flatten
from idiom_spark.execution.batches import Batches
from idiom_spark.schemas import LONG
from idiom_spark.schemas.table import Table

_HITS = Table("hits", 1, phrase=(LONG, "its place in the list"), count=(LONG, "its occurrences in a chunk"))

Spell = Callable[[str], str]  # a token as it stands in a phrase: no, one or several words, separated by spaces


def phrase_counts(tokens: DataFrame, phrases: Sequence[str], spell: Spell) -> dict[str, int]:
    """The phrases that occur within a sentence, with their counts. They are all different, and spelt by `spell`."""
    trie = Trie(phrases)
    hits = tokens.select("tokens").dropna().transform(_HITS.from_batches, lambda rows: trie.hits(rows, spell))
    return {phrases[place]: count for place, count in hits.groupBy("phrase").agg(F.sum("count")).collect()}


class Trie:
    """Level k holds the phrases' beginnings of k + 1 words, each as its parent's number and its last word's."""

    def __init__(self, phrases: Sequence[str]) -> None:
        strings, offsets = flatten(pc.split_pattern(pa.array(phrases, pa.string()), " "))
        words, lengths = Coded.of(strings), np.diff(offsets)
        self.words, self.size = words.dictionary, len(phrases)
        self.levels: list[tuple[Array, Array]] = []
        phrase, node = np.arange(len(phrases)), np.zeros(len(phrases), np.int64)
        while len(phrase):
            depth = len(self.levels)
            keys, node = np.unique(self._keys(node, words.codes[offsets[phrase] + depth]), return_inverse=True)
            ends, ending = lengths[phrase] == depth + 1, np.full(len(keys), -1)
            ending[node[ends]] = phrase[ends]
            self.levels.append((keys, ending))
            phrase, node = phrase[~ends], node[~ends]

    def _keys(self, parents: Array, words: Array) -> Array:
        return parents * (len(self.words) + 1) + words

    def hits(self, sentences: Batches, spell: Spell) -> Iterator[pa.RecordBatch]:
        for _, tokens, room in chunks(sentences):
            counts = self._count(self._stream(Types.of(tokens.dictionary).form.map(spell)[tokens.codes], room))
            found = np.flatnonzero(counts)
            yield _HITS.batch(len(found), phrase=found, count=counts[found])

    def _stream(self, spelt: Coded, room: Array) -> Array:
        """The words' numbers. One that no phrase has stands for all unknown words, and ends each sentence."""
        unknown = len(self.words)
        strings, offsets = flatten(pc.split_pattern(spelt.dictionary, " "))
        numbers = pc.index_in(strings, self.words).fill_null(unknown).to_numpy()
        starts = offsets[spelt.codes]
        token, item = expand(starts, np.where(spelt.isin({""}), starts, offsets[spelt.codes + 1]))
        return np.insert(numbers[item], np.searchsorted(token, np.flatnonzero(room == 0), "right"), unknown)

    def _count(self, stream: Array) -> Array:
        counts = np.zeros(self.size, np.int64)
        at = np.flatnonzero(stream < len(self.words))
        node = np.zeros(len(at), np.int64)
        for keys, ending in self.levels:
            wanted = self._keys(node, stream[at])
            node = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            goes_on = keys[node] == wanted
            at, node = at[goes_on] + 1, node[goes_on]
            counts += np.bincount(ending[node] + 1, minlength=self.size + 1)[1:]
        return counts
