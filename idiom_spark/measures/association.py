"""How strongly the parts of an expression attract each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import add, mul

import numpy as np
from scipy.special import xlogy

from idiom_spark.execution.arrays import Array, ratio


@dataclass(frozen=True)
class Counts:
    """Contingency tables by their margins, as floats: their products overflow 64-bit integers."""

    observed: Array
    singles: tuple[Array, ...]  # how often each part stands in its place
    total: Array
    pairs: tuple[Array, ...] = ()  # of three parts: the first and second, the first and third, the second and third

    @property
    def expected(self) -> Array:
        return self._independent(self.singles)

    def _independent(self, margins: Sequence[Array]) -> Array:
        return reduce(lambda count, margin: count * margin / self.total, margins)

    def cells(self) -> list[tuple[Array, Array]]:
        """Each cell's observed and expected count, for two or three parts."""
        size = len(self.singles)
        subsets = [set(subset) for length in range(size + 1) for subset in combinations(range(size), length)]
        margins = list(zip(subsets, [self.total, *self.singles, *self.pairs, self.observed], strict=True))
        cells = []
        for has in product((True, False), repeat=size):
            present = {place for place in range(size) if has[place]}
            # By inclusion and exclusion
            terms = [
                -margin if len(subset - present) % 2 else margin for subset, margin in margins if subset >= present
            ]
            sides = [
                single if is_there else self.total - single for single, is_there in zip(self.singles, has, strict=True)
            ]
            cells.append((reduce(add, terms), self._independent(sides)))
        return cells


def log_likelihood(counts: Counts) -> Array:
    """G² (Dunning 1993), negative where the pair is rarer than expected."""
    terms = [xlogy(observed, np.nan_to_num(ratio(observed, expected), nan=1)) for observed, expected in counts.cells()]
    return np.sign(counts.observed - counts.expected) * np.abs(2 * reduce(add, terms))


def chi_squared(counts: Counts) -> Array:
    terms = [np.nan_to_num(ratio((observed - expected) ** 2, expected)) for observed, expected in counts.cells()]
    return reduce(add, terms)


def pmi(counts: Counts) -> Array:
    """Pointwise mutual information in bits (Church and Hanks 1990). Of more parts, specific total correlation."""
    # With one division, equal ratios give equal results, and so tie in a ranking.
    return np.log2(counts.observed * counts.total ** (len(counts.singles) - 1) / reduce(mul, counts.singles))


def npmi(counts: Counts) -> Array:
    """PMI as a share of what parts reach that only occur together (Bouma 2009)."""
    highest = (len(counts.singles) - 1) * np.log2(counts.total / counts.observed)
    return np.nan_to_num(ratio(pmi(counts), highest), nan=1)


def lmi(counts: Counts) -> Array:
    return counts.observed * pmi(counts)


def sii(counts: Counts) -> Array:
    """Specific interaction information in bits (Van de Cruys 2011). Of two parts, it is PMI."""
    if len(counts.singles) == 2:
        return pmi(counts)
    return np.log2(counts.total * reduce(mul, counts.pairs) / (counts.observed * reduce(mul, counts.singles)))


def t_score(counts: Counts) -> Array:
    return (counts.observed - counts.expected) / np.sqrt(counts.observed)


def dice(counts: Counts) -> Array:
    return len(counts.singles) * counts.observed / reduce(add, counts.singles)


def log_dice(counts: Counts) -> Array:
    """Rychlý (2008)."""
    return 14 + np.log2(dice(counts))


def salience(counts: Counts) -> Array:
    """Kilgarriff and Tugwell (2001)."""
    return pmi(counts) * np.log(counts.observed)


FORMULAS = (log_likelihood, chi_squared, pmi, t_score, dice, log_dice, salience)
