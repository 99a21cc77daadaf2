"""Sentence alignment after Gale and Church (1993), helped by paragraphs, speakers and numbers.

A bead is a few sentences and the few that translate them. The cheapest chain of beads is sought in a band around the
diagonal, which is widened while the chain touches its edge.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import log_ndtr

from idiom_spark.execution.arrays import Array, offsets_of

VARIANCE = 6.8  # of the difference in length, per character
# The paper's shares, and two rarer kinds. The last two kinds are gaps, whose length does not count.
KINDS = {(1, 1): 0.89, (2, 1): 0.045, (1, 2): 0.045, (2, 2): 0.011, (3, 1): 0.003, (1, 3): 0.003}
KINDS |= {(1, 0): 0.01, (0, 1): 0.01}
_STEPS, _PRIOR = np.array(list(KINDS)), -np.log(list(KINDS.values()))
_TARGET_GAP = len(KINDS) - 1

# By what starts with a sentence: nothing, a paragraph, a speech, a chapter. A bead pays for crossing such a start,
# and for having it on one side only.
START_COST = np.array([0, 1.5, 4, 5])
SAME_MARK, SAME_NUMBERS, OTHER_NUMBERS = -3, -2, 1
# A bead is a guess where the nearest beads cost more than this on average, or the pairs in a wider stretch do.
USUAL_COST, NEAR, NEAR_COST, WIDE, WIDE_COST = 1.0, 11, 2.5, 61, 1.85
BAND, MAX_CELLS = 40, 50_000_000


class Sentence(NamedTuple):
    text: str
    line: int = 0
    level: int = 0  # an index into START_COST
    mark: str = ""  # the id of the speech or chapter that starts here


class Bead(NamedTuple):
    source: range
    target: range
    is_sure: bool


@dataclass(frozen=True)
class _Side:
    """Sums over the sentences before each position, and what starts at it."""

    length: Array
    numbers: Array
    crossed: Array
    start: Array
    mark: Array


def _side(sentences: Sequence[Sentence], scale: float) -> _Side:
    def hashed(words: list[str]) -> int:
        return sum(zlib.crc32(word.encode()) for word in words)

    start = START_COST[[*(each.level for each in sentences), 0]]
    return _Side(
        length=offsets_of(np.array([len(each.text) for each in sentences])) * scale,
        numbers=offsets_of(np.array([hashed(re.findall(r"\d+|\?", each.text)) for each in sentences])),
        crossed=np.concatenate([[0], np.cumsum(start)]),
        start=start,
        mark=np.array([*(hashed([each.mark]) for each in sentences), 0]),
    )


def align_sentences(sources: Sequence[Sentence], targets: Sequence[Sentence]) -> list[Bead]:
    """Beads that cover both texts, in order."""
    if not sources or not targets:
        return [Bead(range(len(sources)), range(len(targets)), is_sure=False)]
    source, target = _side(sources, 1), _side(targets, _scale(sources, targets))
    reach, widest = BAND + abs(len(sources) - len(targets)), max(MAX_CELLS // len(sources) // 2, BAND)
    while True:
        # Even the narrowest band must let each row reach the next.
        kinds, touches = _cheapest_chain(source, target, max(min(reach, widest), len(targets) // len(sources) + 1))
        if not touches or reach >= widest:
            break
        reach *= 4
    stops = np.cumsum(_STEPS[kinds], axis=0)
    starts = stops - _STEPS[kinds]
    costs = _fit(source, target, kinds, *starts.T, *stops.T)
    is_pair = _STEPS[kinds].all(axis=1)
    sure = is_pair & (_around(costs, NEAR) < NEAR_COST)
    sure[is_pair] &= _around(costs[is_pair], WIDE) < WIDE_COST
    return [
        Bead(range(start[0], stop[0]), range(start[1], stop[1]), is_sure)
        for start, stop, is_sure in zip(starts.tolist(), stops.tolist(), sure.tolist(), strict=True)
    ]


def _around(costs: Array, size: int) -> Array:
    return uniform_filter1d(costs, size, mode="constant", cval=USUAL_COST)


def _scale(sources: Sequence[Sentence], targets: Sequence[Sentence]) -> float:
    """Source characters per target character. Where one text lacks whole passages, their totals would mislead."""
    lengths = [np.array([len(each.text) for each in side]) for side in (sources, targets)]
    fewer, more = sorted(map(len, lengths))
    measure = np.mean if fewer >= 20 and more > 1.15 * fewer else np.sum
    return float(measure(lengths[0]) / measure(lengths[1]))


def _fit(source: _Side, target: _Side, kind: Array, i0: Array, j0: Array, i1: Array, j1: Array) -> Array:
    """The cost of the beads from (i0, j0) to (i1, j1), by their kind, their lengths and their numbers."""
    first, second = source.length[i1] - source.length[i0], target.length[j1] - target.length[j0]
    deviation = np.abs(first - second) / np.sqrt(VARIANCE * (first + second + 1) / 2)
    numbers = source.numbers[i1] - source.numbers[i0]
    agreement = np.where(
        numbers != target.numbers[j1] - target.numbers[j0], OTHER_NUMBERS, SAME_NUMBERS * (numbers > 0)
    )
    return _PRIOR[kind] + _STEPS[kind].all(axis=-1) * (agreement - np.log(2) - log_ndtr(-deviation))


def _structure(source: _Side, target: _Side, i0: Array, j0: Array, i1: Array, j1: Array) -> Array:
    crossed = source.crossed[i1] - source.crossed[i0 + 1] + target.crossed[j1] - target.crossed[j0 + 1]
    same_mark = (source.mark[i0] == target.mark[j0]) & (source.mark[i0] > 0)
    return crossed + np.abs(source.start[i0] - target.start[j0]) + SAME_MARK * same_mark


def _cheapest_chain(source: _Side, target: _Side, reach: int) -> tuple[Array, bool]:
    """The kinds of beads on the cheapest path, and whether it touches the edge of the band that was searched."""
    rows, columns = len(source.length), len(target.length)
    width = min(2 * reach + 1, columns)
    lefts = np.clip(np.arange(rows) * (columns - 1) // (rows - 1) - reach, 0, columns - width)
    kinds, steps = np.arange(_TARGET_GAP)[:, None], _STEPS[:_TARGET_GAP, :, None]
    best_kind, totals = np.full((rows, width), _TARGET_GAP, np.int8), np.full((4, columns), np.inf)
    gaps = np.arange(width) * _PRIOR[_TARGET_GAP]
    totals[0, :width] = gaps
    for row in range(1, rows):
        i1, j1 = np.array(row), np.arange(lefts[row], lefts[row] + width)
        i0, j0 = np.maximum(row - steps[:, 0], 0), np.maximum(j1 - steps[:, 1], 0)
        costs = totals[i0 % 4, j0] + _fit(source, target, kinds, i0, j0, i1, j1)
        costs[:-1] += _structure(source, target, i0[:-1], j0[:-1], i1, j1)
        costs[(row < steps[:, 0]) | (j1 < steps[:, 1])] = np.inf
        # Gaps in the source lead along the row, and a running minimum finds the best place to start them.
        direct = costs.min(axis=0) - gaps
        cheapest = np.minimum.accumulate(direct)
        best_kind[row] = np.where(cheapest < direct, _TARGET_GAP, costs.argmin(axis=0))
        totals[row % 4, lefts[max(row - 4, 0)] : j1[0]] = np.inf
        totals[row % 4, j1] = cheapest + gaps

    chain, row, column, touches = [], rows - 1, columns - 1, False
    while row or column:
        touches |= column - lefts[row] in (0, width - 1) and 0 < column < columns - 1
        chain.append(best_kind[row, column - lefts[row]])
        row, column = row - _STEPS[chain[-1], 0], column - _STEPS[chain[-1], 1]
    return np.array(chain[::-1]), touches
