"""Sums of floats that do not depend on the order of their terms, so that results do not depend on partitioning."""

from pyspark.sql import Column, WindowSpec
from pyspark.sql import functions as F

FRACTION_BITS = 40


def exact_sum(terms: Column, over: WindowSpec | None = None, fraction_bits: int = FRACTION_BITS) -> Column:
    """A sum in 64-bit fixed point. With the default precision it must stay below 8 million, as sums of shares do."""
    unit = 2.0**fraction_bits
    total = F.sum(F.rint(terms * unit).cast("long"))
    return (total if over is None else total.over(over)) / unit


def in_fixed_point(term: Column) -> Column:
    """A term just as `exact_sum` counts it, so that it can be taken out again."""
    return F.rint(term * 2.0**FRACTION_BITS) / 2.0**FRACTION_BITS


def weighted_sum(values: Column, weights: Column) -> Column:
    """Weights are counts, so this leaves room for a sum of 8 billion."""
    return exact_sum(values * weights, fraction_bits=30)


def weighted_mean(values: Column, weights: Column) -> Column:
    """Null values are left out, and the mean of none is null."""
    return F.try_divide(weighted_sum(values, weights), F.sum(F.when(values.isNotNull(), weights)))
