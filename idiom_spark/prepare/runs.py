"""One run of a word aligner: the text that it gets, how long it samples, and the vote among several runs.

A run works in one direction, and gives each target token at most one source token. Its result is that token's index
in the whole text, or -1.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.pairs import Tokens
from idiom_spark.execution.arrays import Array, Coded, offsets_by, pack, rows_of

MOST_SWEEPS = 100
LEAST_VOTES = 1 / 3


@dataclass(frozen=True)
class Bitext:
    source: Tokens
    target: Tokens

    @classmethod
    def of(cls, sources: pa.Array, targets: pa.Array) -> Self:
        """From lines of tokens, none of them empty."""
        return cls(Tokens.of(pc.utf8_lower(sources)), Tokens.of(pc.utf8_lower(targets)))

    def __len__(self) -> int:
        return len(self.source.sizes)

    def given(self, reverse: bool, letters: int) -> "Bitext":
        """The text in a run's direction, with its words cut so that inflected forms and compounds share counts."""
        sides = (self.target, self.source) if reverse else (self.source, self.target)
        return Bitext(*(Tokens(stems(side.tokens, letters), side.offsets) for side in sides))

    def indexed(self, pairs: Array, sources: Array, targets: Array) -> Array:
        """A run's result, from links whose positions count within their pair."""
        links = np.full(self.target.offsets[-1], -1)
        links[self.target.offsets[pairs] + targets] = self.source.offsets[pairs] + sources
        return links

    def pharaoh(self, sources: Array, targets: Array) -> pa.Array:
        """A line for each pair, of the links between these tokens."""
        order = np.lexsort((targets, sources))
        pairs = rows_of(self.source.offsets)[sources[order]]
        ends = sources[order] - self.source.offsets[pairs], targets[order] - self.target.offsets[pairs]
        links = pc.binary_join_element_wise(*(pa.array(end).cast(pa.string()) for end in ends), "-")
        return pack(links, offsets_by(pairs, len(self)), " ")


def stems(words: Coded, letters: int) -> Coded:
    return Coded.of(pc.utf8_slice_codeunits(words.dictionary, 0, letters or None))[words.codes]


def sweeps(pairs: int, effort: int, least: int) -> tuple[int, int, int]:
    """The sampler's rounds for IBM model 1, the HMM and the full model. A larger text needs fewer."""
    full = min(max(round(effort / math.sqrt(pairs)), least), MOST_SWEEPS)
    return max(full // 4, 1), full // 4, full


def elected(runs: Sequence[Array], opposite: Sequence[Array]) -> Array:
    """Of the links that a token has in its direction's runs, the one that most runs of both directions have."""
    proposed = np.array(runs)
    tokens = np.arange(proposed.shape[1])
    own = np.sum([proposed == run for run in runs], axis=0)
    votes = (own + np.sum([run[proposed] == tokens for run in opposite], axis=0)) * (proposed >= 0)
    winner = (votes * (len(runs) + 1) + own).argmax(axis=0), tokens
    return np.where(votes[winner] >= LEAST_VOTES * (len(runs) + len(opposite)), proposed[winner], -1)
