"""Ranks within groups that are too large for one task.

A window over a whole group would send it to one task. So the group is cut into strata that follow its order. A window
ranks each stratum, and an aggregation counts the rows that come before it.
"""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

STRATA_PER_UNIT = 64
_LAST = 2**62


def stratum_of(value: Column) -> Column:
    """A coarse number that never falls as the value rises, on any scale. Null comes last."""
    return F.coalesce(F.floor(F.signum(value) * F.sqrt(F.sqrt(F.abs(value))) * STRATA_PER_UNIT), F.lit(_LAST))


def _stratified(
    rows: DataFrame, group: Sequence[str], value: Column, within: dict[str, Column], *ties: Column | str
) -> DataFrame:
    """Add the window functions `within` as if they ran over each whole group, and the `group_size`."""
    stratum, whole = stratum_of(value), Window.partitionBy(*group)
    stratum_id = F.xxhash64(*group, stratum).alias("stratum_id")
    sizes = (
        rows.groupBy(*group, stratum.alias("stratum"))
        .count()
        .select(
            F.xxhash64(*group, "stratum").alias("stratum_id"),
            (F.sum("count").over(whole.orderBy("stratum")) - F.col("count")).alias("rows_before"),
            F.sum("count").over(whole).alias("group_size"),
        )
    )
    rising = Window.partitionBy("stratum_id").orderBy(value.asc_nulls_last(), *ties)
    ranked = rows.select("*", stratum_id).withColumns(
        {name: function.over(rising) for name, function in within.items()}
    )
    placed = ranked.join(F.broadcast(sizes), "stratum_id", "inner")
    return placed.withColumns({name: F.col(name) + F.col("rows_before") for name in within}).drop(
        "stratum_id", "rows_before"
    )


def with_row_number(rows: DataFrame, name: str, group: Sequence[str], value: Column, *ties: Column | str) -> DataFrame:
    """Number each group's rows from 1, by rising `value` with nulls last, and then by `ties`."""
    return _stratified(rows, group, value, {name: F.row_number()}, *ties).drop("group_size")


def with_tied_ranks(rows: DataFrame, group: Sequence[str], value: str) -> DataFrame:
    """Add the `first_rank` and `last_rank` of the rows with each row's value, from 1, and the `group_size`."""
    return _stratified(rows, group, F.col(value), {"first_rank": F.rank(), "last_rank": F.count("*")})
