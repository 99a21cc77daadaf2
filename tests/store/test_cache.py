"""Damage in the cache is noticed and rebuilt."""

import os
import shutil

import pytest
from pyspark.sql import functions as F

from idiom_spark.errors import IdiomSparkError
from idiom_spark.execution.session import plain_errors
from idiom_spark.schemas import REPEATS
from idiom_spark.store.cache import Cache


@pytest.fixture
def build(spark, tmp_path):
    """Gives the table's lines, and counts in `runs` how often it was computed."""

    def stage():
        build.runs += 1
        return spark.range(0, 1000, 1, 2).select(F.lit(1).alias("part"), F.col("id").alias("line"))

    def build(out="out"):
        cache = Cache(spark, str(tmp_path / out))
        with plain_errors(), cache.folders.dropping_unreadable():
            return sorted(row.line for row in cache.build(REPEATS, stage).frame.collect())

    build.runs = 0
    return build


def flip_a_byte(part):
    content = bytearray(part.read_bytes())
    content[100] ^= 1
    part.write_bytes(content)


DAMAGE = {
    "a lost part": lambda part: part.unlink(),
    "a cut part": lambda part: part.write_bytes(part.read_bytes()[:-9]),
    "a part twice": lambda part: shutil.copy(part, part.with_name("copy.parquet")),
    "an edit of the same size": flip_a_byte,
    "a cut manifest": lambda part: part.with_name("_manifest.json").write_text('{"tab'),
    "another manifest": lambda part: part.with_name("_manifest.json").write_text("[]"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_table_is_built_again_once(build, tmp_path, damage):
    build()
    damage(min(tmp_path.rglob("part-*.parquet")))
    assert build() == build() == list(range(1000))
    assert build.runs == 2


def test_a_copy_serves_as_it_is(build, tmp_path):
    build()
    shutil.copytree(tmp_path / "out", tmp_path / "copy", copy_function=shutil.copyfile)
    assert (build("copy"), build.runs) == (list(range(1000)), 1)


def test_a_bit_that_rots_unseen_fails_one_run_and_no_more(build, tmp_path):
    build()
    before = (part := min(tmp_path.rglob("part-*.parquet"))).stat()
    flip_a_byte(part)
    os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(IdiomSparkError):
        build()
    assert build() == list(range(1000))


def test_a_stage_that_fails_ends_those_that_wait_for_it(spark, tmp_path):
    cache = Cache(spark, str(tmp_path))
    with pytest.raises(ZeroDivisionError), cache.concurrently():
        cache.build(REPEATS, lambda rows: rows, cache.build(REPEATS, lambda: 1 / 0))
    assert not list(tmp_path.rglob("_manifest.json"))
