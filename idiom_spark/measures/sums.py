"""Sums that do not depend on the order of their terms, so that results do not depend on partitioning.

They are taken in fixed point, and must stay below 8 million in Spark and 8,000 in NumPy. So weigh by shares.
"""

import numpy as np
from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array, Groups

_UNIT = 2.0**40


def exact_sum(terms: Column) -> Column:
    return F.sum(F.rint(terms * _UNIT).cast("long")) / _UNIT


def exact_sums(groups: Groups, terms: Array) -> Array:
    return groups.sum(np.rint(terms * _UNIT)) / _UNIT
