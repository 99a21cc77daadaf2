"""How good an order is. High values come first and missing ones last; ties count as every order of them would.

The metrics of labelled lists work on counts per tie, for the list itself and for its resamples at once.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
CELLS_PER_BATCH = 500_000  # bounds the memory that resamples take


class Ties(NamedTuple):
    """Right and wrong items in each run of equal values, best run first. Each row is one list."""

    right: Integers
    wrong: Integers


def places(values: ArrayLike) -> Integers:
    """Each value's place: 0 for the highest, 1 for the next; missing values share the last place."""
    return np.unique(-np.asarray(values, dtype=float), return_inverse=True)[1]


def count_ties(place: Integers, is_right: ArrayLike) -> Ties:
    """Count the right and wrong items in each run of equal values. The list must not be empty."""
    sizes = np.bincount(place)
    right = np.bincount(place[np.asarray(is_right, dtype=bool)], minlength=len(sizes))
    # No metric sees the order within a stretch of wrong items. Merged, a long list costs what its right items cost.
    starts = np.flatnonzero(np.r_[True, (right[1:] > 0) | (right[:-1] > 0)])
    return Ties(np.add.reduceat(right, starts)[None], np.add.reduceat(sizes - right, starts)[None])


def average_precision(ties: Ties) -> Floats:
    """The mean of the precision at each right item (uninterpolated), expected over all orders within ties."""
    right, size = ties.right, ties.right + ties.wrong
    through = size.cumsum(axis=1)
    above, right_above = through - size, right.cumsum(axis=1) - right
    harmonic = np.r_[0, np.cumsum(1 / np.arange(1, through.max() + 1))]
    reciprocal_ranks = harmonic[through] - harmonic[above]
    # Position j of a tie is right with chance right/size. If so, each of the j-1 before it is right with this chance:
    also_right = (right - 1) / np.maximum(size - 1, 1)
    precisions = (right_above + 1) * reciprocal_ranks + also_right * (size - (above + 1) * reciprocal_ranks)
    return _share((right / np.maximum(size, 1) * precisions).sum(axis=1), right.sum(axis=1))


def precision_at(ties: Ties, k: int) -> Floats:
    """The expected share of right items among the first `k`; NaN for a shorter list."""
    size = ties.right + ties.wrong
    through = size.cumsum(axis=1)
    inside = np.clip(k - (through - size), 0, size)
    return np.where(through[:, -1] >= k, (ties.right * inside / np.maximum(size, 1)).sum(axis=1) / k, np.nan)


def roc_auc(ties: Ties) -> Floats:
    """The chance that a right item stands above a wrong one, a tie counting half."""
    right_above = ties.right.cumsum(axis=1) - ties.right / 2
    return _share((ties.wrong * right_above).sum(axis=1), ties.right.sum(axis=1) * ties.wrong.sum(axis=1))


def precision_recall(values: ArrayLike, is_right: ArrayLike) -> pd.DataFrame:
    """`rank`, `recall` and `precision` at the end of each tie that holds a right item."""
    ties = count_ties(places(values), is_right)
    found, rank = ties.right[0].cumsum(), (ties.right + ties.wrong)[0].cumsum()
    curve = pd.DataFrame({"rank": rank, "recall": found / max(found[-1], 1), "precision": found / rank})
    return curve[ties.right[0] > 0].reset_index(drop=True)


def bootstrap_ties(
    ties: Ties, metrics: Sequence[Callable[[Ties], Floats]], resamples: int, random: np.random.Generator
) -> Floats:
    """A row per metric: its value, then its value in each resample of the items."""
    counts = np.r_[ties.right[0], ties.wrong[0]]
    batches = [np.array([metric(ties) for metric in metrics])]
    for size in _batch_sizes(resamples, len(counts)):
        # Drawing items with replacement is drawing these counts.
        drawn = Ties(*np.hsplit(random.multinomial(counts.sum(), counts / counts.sum(), size), 2))
        batches.append(np.array([metric(drawn) for metric in metrics]))
    return np.hstack(batches)


def bootstrap_spearman(place: Integers, grades: Floats, resamples: int, random: np.random.Generator) -> Floats:
    """Spearman's correlation of early places with high grades, then that of each resample of the items."""
    order = np.lexsort((grades, place))  # so that a seed draws the same items from any input order
    earliness, grades = -place[order], grades[order]
    batches = [_spearman(earliness[None], grades[None])]
    for size in _batch_sizes(resamples, len(order)):
        drawn = random.integers(len(order), size=(size, len(order)))
        batches.append(_spearman(earliness[drawn], grades[drawn]))
    return np.concatenate(batches)


def _spearman(first: NDArray, second: NDArray) -> Floats:
    # scipy's spearmanr would correlate every resample with every other.
    x, y = (rankdata(side, axis=1) - (side.shape[1] + 1) / 2 for side in (first, second))
    return _share((x * y).sum(axis=1), np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1)))


def _batch_sizes(resamples: int, width: int) -> Iterator[int]:
    step = max(CELLS_PER_BATCH // width, 1)
    return (min(step, resamples - done) for done in range(0, resamples, step))


def _share(part: NDArray, whole: NDArray) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
