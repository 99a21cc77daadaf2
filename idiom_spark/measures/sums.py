"""Sums that do not depend on the order of their terms, so that results do not depend on partitioning."""

from pyspark.sql import Column, WindowSpec
from pyspark.sql import functions as F


def exact_sum(terms: Column, window: WindowSpec | None = None, bits: int = 40) -> Column:
    """The sum in fixed point. With 40 binary places it must stay below 8 million, so weigh by shares, not counts."""
    total = F.sum(F.rint(terms * 2.0**bits).cast("long"))
    return (total if window is None else total.over(window)) / 2.0**bits


def entropy_term(share: Column) -> Column:
    """One outcome's part of an entropy, in nats."""
    return F.when(share > 0, share * F.log(1 / share)).otherwise(0.0)
