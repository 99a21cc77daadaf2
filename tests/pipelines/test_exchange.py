"""Rows arrive whole and in the right company, whatever their form and however many buckets there are."""

import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql import functions as F

from idiom_spark.corpus import exchange
from idiom_spark.execution import cells
from idiom_spark.execution.cells import summed
from idiom_spark.schemas import LONG, STRING
from idiom_spark.schemas.table import Table
from tests.support import blocks_of, frame_of

SUMS = Table("sums", 1, key=(LONG, "a key"), count=(LONG, "its rows"))


@pytest.mark.parametrize("buckets", [3, 9], ids=["directly", "in bundles"])
def test_equal_keys_meet(spark, monkeypatch, buckets):
    def cut(rows):
        exchange.MAX_PIECES = 4
        try:
            return list(exchange.pieces("rows", rows, rows["key"].to_numpy(), buckets))
        finally:
            exchange.MAX_PIECES = usual  # the worker is used again

    usual = exchange.MAX_PIECES
    monkeypatch.setattr(exchange, "MAX_PIECES", 4)
    rows = spark.range(0, 1000, 1, 3).select((F.col("id") % 50 - 25).alias("key"))
    sums = exchange.gather([exchange.scatter(rows, cut)], lambda rows: [summed(rows, ["key"])], SUMS, buckets)
    assert sorted(map(tuple, sums.collect())) == [(key, 20) for key in range(-25, 25)]


def test_each_bucket_has_a_task_of_its_own(spark):
    buckets = spark.range(11).select(F.col("id").cast("int").alias("bucket"))
    placed = buckets.repartition(11, exchange._evenly(11)).select("bucket", F.spark_partition_id())
    assert sorted(map(tuple, placed.collect())) == [(each, each) for each in range(11)]


def test_the_three_forms_hold_the_same_rows(spark):
    columns = {"part": (LONG, "shared"), "word": (STRING, "may be missing"), "ids": (pa.list_(LONG), "a list")}
    plain, filed = Table("rows", 1, **columns), Table("rows", 1, **columns).in_files()
    rows = [{"part": 7, "word": word, "ids": np.arange(size).tolist()} for size, word in enumerate(["ä", None, ""])]
    batch = pa.RecordBatch.from_pylist(rows, plain.arrow)
    frames = (
        frame_of(spark, plain, [batch]),
        frame_of(spark, filed, [batch]),
        blocks_of(spark, plain.in_blocks("part"), rows, part=7),
    )
    for frame in frames:
        assert [row.asDict() for row in plain.rows(frame).collect()] == rows
        assert plain.only("ids", "part").collect(frame).to_pydict() == {"ids": [[], [0], [0, 1]], "part": [7] * 3}


def test_a_large_batch_is_cut_into_several_files(monkeypatch):
    monkeypatch.setattr(cells, "CHUNK_BYTES", 32)
    slices = list(cells.sliced(pa.record_batch({"key": np.arange(13)})))
    assert [each["key"].to_pylist() for each in slices] == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9], [10, 11, 12]]
