"""Word alignment with eflomal.

The links on which both directions agree in the sample become priors for both (after Liang, Taskar and Klein 2006).
With those the sampler needs only a few rounds on each shard, from which it goes on learning.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from scipy import sparse

from idiom_spark.corpus.pairs import Tokens
from idiom_spark.errors import IdiomSparkError
from idiom_spark.execution.arrays import Array, Coded, Groups, rows_of
from idiom_spark.prepare.runs import Bitext, stems, sweeps

# Arguments of `sweeps`
LEARNING, WITH_PRIORS = (1500, 8), (350, 2)
# Counted as linked to nothing for each word, or rare ones would collect the links that no other wants (Moore 2004).
SMOOTHING = 30


@dataclass(frozen=True)
class Priors:
    """How often two words were linked in both directions. The empty word stands for no link."""

    sources: Coded
    targets: Coded
    counts: Array
    jumps: list[list[list[int]]]  # for each direction: distances between neighbours' links, and their counts

    @classmethod
    def of(cls, text: Bitext, forward: Array, reverse: Array) -> Self:
        targets = np.flatnonzero((forward >= 0) & (reverse[forward] == np.arange(len(forward))))
        sources = forward[targets]
        lone_sources, lone_targets = (
            np.delete(np.arange(len(reverse)), sources),
            np.delete(np.arange(len(forward)), targets),
        )
        empty = Coded.listing([""])
        left = text.source.tokens.extended(empty)[np.concatenate([sources, lone_sources, lone_targets * 0 - 1])]
        right = text.target.tokens.extended(empty)[np.concatenate([targets, lone_sources * 0 - 1, lone_targets])]
        same = Groups.by(left.codes, right.codes)
        jumps = [_jumps(text.source, forward), _jumps(text.target, reverse)]
        return cls(left[same.first()], right[same.first()], np.bincount(same.of), jumps)

    def saved(self) -> bytes:
        words = (side.strings().to_pylist() for side in (self.sources, self.targets))
        return json.dumps([*words, self.counts.tolist(), self.jumps]).encode()

    @classmethod
    def loaded(cls, saved: bytes) -> Self:
        sources, targets, counts, jumps = json.loads(saved)
        return cls(Coded.of(pa.array(sources)), Coded.of(pa.array(targets)), np.array(counts), jumps)

    def write(self, file: IO[bytes], given: Bitext, reverse: bool, letters: int) -> None:
        """In the format of eflomal's program, whose words count from 1."""
        words = (self.targets, self.sources) if reverse else (self.sources, self.targets)
        known = [side.tokens.dictionary for side in (given.source, given.target)]
        source, target = (_numbers(stems(side, letters), own) for side, own in zip(words, known, strict=True))
        shape = len(known[0]) + 1, len(known[1]) + 1
        every = np.arange(shape[0])
        smoothed = np.append(self.counts, np.full(shape[0], SMOOTHING))
        lexical = sparse.coo_array((smoothed, (np.append(source, every), np.append(target, every * 0))), shape)
        fertility = sparse.coo_array((self.counts, (source, words[1].lengths() > 0)), (shape[0], 2))
        lexical, fertility = (counts.tocsr()[1:].tocoo() for counts in (lexical, fertility))
        jumps = self.jumps[reverse]
        file.write(f"{shape[0]} {shape[1]} {lexical.nnz} {len(jumps[0])} 0 {fertility.nnz} 0\n".encode())
        cells = [[each.row + 1, each.col, each.data] for each in (lexical, fertility)]
        for columns in (cells[0], jumps, cells[1]):
            table = pa.table({str(number): column for number, column in enumerate(columns)})
            csv.write_csv(table, file, csv.WriteOptions(include_header=False, delimiter=" "))


def _numbers(words: Coded, known: pa.Array) -> Array:
    return pc.index_in(words.dictionary, known).fill_null(-1).to_numpy()[words.codes] + 1


def _jumps(source: Tokens, links: Array) -> list[list[int]]:
    """A pair's first jump is from before its source, and its last one to behind it."""
    linked = links[links >= 0]
    pair = rows_of(source.offsets)[linked]
    is_first = np.diff(pair, prepend=-1) != 0
    before = np.where(is_first, source.offsets[pair] - 1, np.roll(linked, 1))
    out = (source.offsets[pair + 1] - linked)[np.roll(is_first, -1)]
    return [each.tolist() for each in np.unique(np.append(linked - before, out), return_counts=True)]


class Eflomal:
    package = "eflomal"

    def models(self, lengths: Sequence[int]) -> int:
        return 1

    def learn(self, text: Bitext, lengths: Sequence[int], model: int) -> bytes:
        """A first round finds the priors, and a second one on shorter stems improves them."""
        priors = None
        with ThreadPoolExecutor(2) as both:
            for letters in (lengths[len(lengths) // 2], lengths[0]):
                priors = Priors.of(text, *both.map(partial(_run, text, priors, letters), (False, True)))
        assert priors
        return priors.saved()

    def runs(self, text: Bitext, lengths: Sequence[int], models: Sequence[bytes]) -> Iterator[list[Array]]:
        priors = Priors.loaded(models[0])
        return ([_run(text, priors, letters, reverse) for letters in lengths] for reverse in (False, True))


def _run(text: Bitext, priors: Priors | None, letters: int, reverse: bool) -> Array:
    import eflomal

    given = text.given(reverse, letters)
    with tempfile.TemporaryDirectory() as folder:
        source, target, learned, output = (Path(folder, name) for name in ("source", "target", "priors", "links"))
        for path, side in ((source, given.source), (target, given.target)):
            with path.open("wb") as file:
                sentences = np.split(side.tokens.codes.astype(np.uint32), side.offsets[1:-1])
                eflomal.write_text(file, tuple(sentences), len(side.tokens.dictionary))
        if priors:
            with learned.open("wb") as file:
                priors.write(file, given, reverse, letters)
        output.touch()
        eflomal.align(
            str(source),
            str(target),
            links_filename_fwd=str(output),
            priors_filename=str(learned) if priors else None,
            n_iterations=sweeps(len(text), *(WITH_PRIORS if priors else LEARNING)),
            n_samplers=1,
        )
        lines = output.read_text().splitlines()
    if len(lines) != len(text):  # eflomal ignores the exit code of its own program
        raise IdiomSparkError("eflomal stopped before it had aligned all pairs. It may have run out of memory.")
    links = Tokens.of(pa.array(lines, pa.string()))
    ends = np.array([link.split("-") for link in links.tokens.values], int).reshape(-1, 2)[links.tokens.codes]
    return given.indexed(rows_of(links.offsets), *ends.T)
