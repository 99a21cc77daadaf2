"""How strongly the parts of an expression attract each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, product
from operator import add, mul
from typing import Any, Generic

import numpy as np
from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.measures.information import Numbers, divergence_term


@dataclass(frozen=True)
class Counts(Generic[Numbers]):
    """Contingency tables by their margins, as floats: their products overflow 64-bit integers."""

    observed: Numbers
    singles: tuple[Numbers, ...]  # how often each part stands in its place
    total: Numbers
    pairs: tuple[Numbers, ...] = ()  # of three parts: the first and second, the first and third, the second and third

    @cached_property
    def expected(self) -> Numbers:
        return self._independent(self.singles)

    def _independent(self, margins: Sequence[Numbers]) -> Numbers:
        return reduce(lambda count, margin: count * margin / self.total, margins)

    @cached_property
    def cells(self) -> list[tuple[Numbers, Numbers]]:
        """Each cell's observed and expected count, for two or three parts."""
        size = len(self.singles)
        subsets = [set(subset) for length in range(size + 1) for subset in combinations(range(size), length)]
        counts: list[Any] = [self.total, *self.singles, *self.pairs, self.observed]
        margins = list(zip(subsets, counts, strict=True))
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


def log_likelihood(counts: Counts[Numbers]) -> Numbers:
    """G² (Dunning 1993), negative where the pair is rarer than expected."""
    g_squared = 2 * reduce(add, (divergence_term(observed, expected) for observed, expected in counts.cells))
    excess = counts.observed - counts.expected
    return F.signum(excess) * F.abs(g_squared) if isinstance(excess, Column) else np.sign(excess) * np.abs(g_squared)


def chi_squared(counts: Counts[Column]) -> Column:
    """χ² without Yates's correction. A cell in which nothing is expected adds nothing."""
    terms = (F.try_divide((observed - expected) ** 2, expected) for observed, expected in counts.cells)
    return reduce(add, (F.coalesce(term, F.lit(0.0)) for term in terms))


def pmi(counts: Counts[Column]) -> Column:
    """Pointwise mutual information in bits (Church and Hanks 1990). Of more parts, specific total correlation."""
    # With one division, equal ratios give equal results, and so tie in a ranking.
    return F.log2(counts.observed * counts.total ** (len(counts.singles) - 1) / reduce(mul, counts.singles))


def npmi(counts: Counts[Column]) -> Column:
    """PMI as a share of what parts reach that only occur together (Bouma 2009)."""
    highest = (len(counts.singles) - 1) * F.log2(counts.total / counts.observed)
    return F.coalesce(F.try_divide(pmi(counts), highest), F.lit(1.0))


def lmi(counts: Counts[Column]) -> Column:
    """Local mutual information."""
    return counts.observed * pmi(counts)


def sii(counts: Counts[Column]) -> Column:
    """Specific interaction information in bits (Van de Cruys 2011). Of two parts, it is PMI."""
    if len(counts.singles) == 2:
        return pmi(counts)
    return F.log2(counts.total * reduce(mul, counts.pairs) / (counts.observed * reduce(mul, counts.singles)))


def t_score(counts: Counts[Column]) -> Column:
    return (counts.observed - counts.expected) / F.sqrt(counts.observed)


def dice(counts: Counts[Column]) -> Column:
    return len(counts.singles) * counts.observed / reduce(add, counts.singles)


def log_dice(counts: Counts[Column]) -> Column:
    """Rychlý (2008)."""
    return 14 + F.log2(dice(counts))


def salience(counts: Counts[Column]) -> Column:
    """Kilgarriff and Tugwell (2001)."""
    return pmi(counts) * F.ln(counts.observed)
