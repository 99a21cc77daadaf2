"""Entropy and its relatives, in nats. The terms work on Spark's columns and, inside kernels, on NumPy's arrays."""

from typing import Any, TypeVar

from pyspark.sql import Column, WindowSpec
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array
from idiom_spark.execution.sums import exact_sum

Numbers = TypeVar("Numbers", Column, Array)


def divergence_term(p: Numbers, q: Any) -> Numbers:
    """p ln(p / q), and 0 where p is. Summed over shares it is the Kullback-Leibler divergence, and over counts G²/2."""
    if isinstance(p, Column):
        return F.when(p > 0, p * F.ln(F.try_divide(p, F.lit(q)))).otherwise(0.0)
    from scipy.special import rel_entr  # slow to load, and only kernels need it

    return rel_entr(p, q)


def entropy_term(share: Numbers) -> Numbers:
    return -divergence_term(share, 1.0)


def entropy(share: Column, over: WindowSpec | None = None) -> Column:
    """The entropy of a group's shares (Mündelein 2008, section 4.3)."""
    return exact_sum(entropy_term(share), over)


def chao_shen_entropy(count: Column, size: Column, singletons: Column) -> Column:
    """Chao and Shen (2003): shrink the shares by what the sample likely missed, and weigh up what was hard to see."""
    coverage = 1 - F.try_divide(F.least(singletons, size - 1), size)
    share = count * F.try_divide(coverage, size)
    return exact_sum(F.try_divide(entropy_term(share), 1 - F.pow(1 - share, size)))


def kl_divergence(share: Column, usual_share: Column) -> Column:
    """How far a group's shares depart from the usual ones."""
    return exact_sum(divergence_term(share, usual_share))
