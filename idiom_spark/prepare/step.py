"""Whether parallel lines are in step: whether each stands beside its own translation, and not another line's.

Each line is compared with the translations on the lines around it, by their lengths and by the words that they share or
that the text itself shows to go together. That needs no dictionary. One line says little, so the evidence is added up
over the stretch of lines where it is strongest.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from idiom_spark.execution.arrays import Array, Coded, flatten

REACH = 10  # lines before and after, whose translations are compared
LEARNED_OFFSETS = range(-2, 3)  # word pairs are also learned from these neighbours, in case all lines have slipped
FEWEST_MEETINGS, LEAST_DICE = 3, 0.4  # of two words that go together
LENGTH_WEIGHT, CLEAR_MARGIN = 0.5, 0.05
# A line counts 1 if a neighbour's translation fits it better than its own and as well as most others, and it counts
# this much against if that fits worse than its own.
AGAINST, MOST_OTHERS = 2, 0.7
SLIP_EVIDENCE, LEAST_SLIP_EVIDENCE = 15, 8  # the second is for a file of few lines
# Where no neighbour has the translation, the line's own fits no better than theirs.
UNRELATED_AGAINST, UNRELATED_EVIDENCE, FEWEST_TOKENS = 0.6, 15, 4
FAR_REACH, FAR_CORRELATION = 2000, 0.6  # of the lengths, where such a stretch's translations stand further off

# A word's first letters, a number, a mark, or one character of a script without spaces.
_TOKEN = re.compile(r"([\u0e00-\u0eff\u3040-\u9fff]|\d+|[?!:(\"])|([^\W\d_]{1,5})[^\W\d_\u0e00-\u0eff\u3040-\u9fff]*")


class Slip(NamedTuple):
    pairs: range
    offset: int | None  # how many lines further down the translations stand, if they were found


def find_slips(sources: Sequence[str], targets: Sequence[str]) -> list[Slip]:
    """The stretches of pairs that are out of step, in their order."""
    if len(sources) < LEAST_SLIP_EVIDENCE:
        return []
    offsets = [offset for offset in range(-REACH, REACH + 1) if offset and abs(offset) < len(sources)]
    source_words, target_words = _words(sources, targets)
    # A repeated pair is no further evidence, and an empty line is none.
    firsts = {pair: index for index, pair in reversed(list(enumerate(zip(sources, targets, strict=True)))) if all(pair)}
    counts = np.isin(np.arange(len(sources)), list(firsts.values()))
    lengths = _lengths(sources), _lengths(targets)
    fits = _word_fits(source_words, target_words, counts, [0, *offsets])
    fits -= LENGTH_WEIGHT * np.abs([lengths[0] - _shifted(lengths[1], offset) for offset in (0, *offsets)])
    gains = np.nan_to_num(fits[1:] - fits[0]) * counts
    better, worse = gains > CLEAR_MARGIN, gains < -CLEAR_MARGIN

    needed = np.clip(len(firsts) / 3, LEAST_SLIP_EVIDENCE, SLIP_EVIDENCE)
    evidence = (better & (gains >= np.quantile(gains, MOST_OTHERS, axis=0))) - AGAINST * worse.astype(float)
    is_sentence = np.minimum(source_words.sum(axis=1), target_words.sum(axis=1)) >= FEWEST_TOKENS
    unrelated = (better.mean(axis=0) - UNRELATED_AGAINST * worse.mean(axis=0)) * is_sentence
    # On this scale, 1 is enough for a slip.
    evidence = np.vstack([evidence / needed, unrelated / UNRELATED_EVIDENCE])
    slips: list[Slip] = []
    while True:
        sums = np.cumsum(np.pad(evidence, ((0, 0), (1, 0))), axis=1)
        rises = sums - np.minimum.accumulate(sums, axis=1)
        row, stop = map(int, np.unravel_index(rises.argmax(), rises.shape))
        if rises[row, stop] < 1:
            return sorted(slips, key=lambda slip: slip.pairs.start)
        start = int(np.flatnonzero(rises[row, :stop] < 1e-9)[-1])
        offset = offsets[row] if row < len(offsets) else _far_offset(*lengths, start, stop)
        slips.append(Slip(range(start, stop), offset))
        evidence[:, start:stop] = -1


def _words(sources: Sequence[str], targets: Sequence[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Which line has which word, for each side. A word that both sides have gets the same column."""

    def counted(rows: pa.Array) -> tuple[sparse.csr_array, list[str]]:
        strings, offsets = flatten(rows)
        coded = Coded.of(strings)
        cells = np.ones(len(strings), np.float32), coded.codes, offsets
        return sparse.csr_array(cells, shape=(len(rows), len(coded.dictionary) + 1)), [*coded.values, ""]

    # What stands between two spaces is cut into words once, however often it recurs.
    lines, stretches = counted(pc.utf8_split_whitespace(pc.utf8_lower(pa.array([*sources, *targets], pa.string()))))
    found = [[mark or word for mark, word in _TOKEN.findall(text)] for text in stretches]
    both = (lines @ counted(pa.array(found, pa.list_(pa.string())))[0]).minimum(1)
    return both[: len(sources)], both[len(sources) :]


def _word_fits(sources: sparse.csr_array, targets: sparse.csr_array, counts: Array, offsets: list[int]) -> Array:
    """For each offset and line, the cosine of its words, translated, with those of that many lines further down."""
    size, rows = sources.shape[0], np.flatnonzero(counts)
    in_sources, in_targets = sources[rows].sum(axis=0), targets[rows].sum(axis=0)
    # Names, numbers and marks stand for themselves, and are about as frequent on both sides.
    is_shared = 3 * np.minimum(in_sources, in_targets) > np.maximum(in_sources, in_targets)
    lexicon = sparse.csr_array(sparse.diags(is_shared.astype(np.float32)))
    for offset in LEARNED_OFFSETS:
        met = (sources[rows].T @ targets[(rows + offset) % size]).tocoo()
        chance = in_sources[met.row] * in_targets[met.col] / max(len(rows), 1)
        dice = 2 * (met.data - chance) / np.maximum(in_sources[met.row] + in_targets[met.col], 1)
        kept = (met.data >= FEWEST_MEETINGS) & (dice >= LEAST_DICE)
        lexicon = lexicon.maximum(sparse.csr_array((dice[kept], (met.row[kept], met.col[kept])), shape=met.shape))
    rarity = np.log((len(rows) + 1) / (in_targets + 1))
    translated = (sources @ lexicon).minimum(1)
    known = targets.multiply((lexicon.sum(axis=0) > 0)[None]).tocsr()
    totals = translated @ rarity, known @ rarity
    weighted = translated.multiply(rarity[None]).tocsr()
    fits = []
    for offset in offsets:
        others = (np.arange(size) + offset) % size
        fits.append(2 * weighted.multiply(known[others]).sum(axis=1) / (totals[0] + totals[1][others] + 4))
    return np.array(fits)


def _lengths(lines: Sequence[str]) -> Array:
    """The logarithm of each line's length, less the mean. NaN for an empty line."""
    lengths = np.log([len(line) + 10 if line else np.nan for line in lines])
    return lengths - np.nanmean(lengths) if any(lines) else lengths


def _shifted(values: Array, offset: int) -> Array:
    """For each place, the value `offset` places further down. NaN past the ends."""
    return np.pad(values, abs(offset), constant_values=np.nan)[abs(offset) + offset :][: len(values)]


def _far_offset(sources: Array, targets: Array, start: int, stop: int) -> int | None:
    """The offset at which a stretch's lengths recur in the translations, if there is one."""
    own = np.nan_to_num(sources[start:stop] - np.nanmean(sources[start:stop]))
    others = np.pad(np.nan_to_num(targets), FAR_REACH)[start : stop + 2 * FAR_REACH]
    spreads = np.sqrt((own @ own) * np.convolve(others**2, np.ones(len(own)), "valid"))
    correlations = np.correlate(others, own) / np.maximum(spreads, 1e-6)
    offset = int(correlations.argmax()) - FAR_REACH
    return offset if offset and correlations.max() > FAR_CORRELATION else None
