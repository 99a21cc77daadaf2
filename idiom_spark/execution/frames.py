"""DataFrames from the driver's values, and from other DataFrames."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def small_table(spark: SparkSession, rows: Sequence[Mapping[str, Any]], schema: str) -> DataFrame:
    """A few rows from the driver. Unlike `createDataFrame`, this starts no Python worker."""
    parsed = F.from_json(F.lit(json.dumps(rows)), f"array<struct<{schema}>>")
    return spark.range(0, 1, 1, 1).select(F.inline(parsed))


def union(frames: Iterable[DataFrame]) -> DataFrame:
    return reduce(DataFrame.unionByName, frames)


def with_file(rows: DataFrame, files: Mapping[int, str], part: str = "part", file: str = "file") -> DataFrame:
    """Add the name of each row's corpus part."""
    names = [{part: each, file: name} for each, name in files.items()]
    return rows.join(F.broadcast(small_table(rows.sparkSession, names, f"{part} long, {file} string")), part, "left")
