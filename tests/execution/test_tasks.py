"""A larger cluster gets more tasks."""

from types import SimpleNamespace

import pytest
from pyspark import SparkContext

from idiom_spark.corpus.blocks import _tasks
from idiom_spark.execution.settings import PARTITIONS, fitted_to

MB = 2**20


@pytest.fixture
def with_cores(spark, monkeypatch):
    chosen = spark.conf.get(PARTITIONS, None)
    spark.conf.unset(PARTITIONS)
    yield lambda cores: monkeypatch.setattr(SparkContext, "defaultParallelism", cores)
    if chosen:
        spark.conf.set(PARTITIONS, chosen)


@pytest.mark.parametrize("cores", [2, 16, 400])
def test_every_core_gets_work_in_reading_and_after_each_shuffle(spark, with_cores, cores):
    with_cores(cores)
    part = SimpleNamespace(inputs={"parses": SimpleNamespace(file=SimpleNamespace(size=5 * MB))})
    tasks = _tasks(spark, [part] * 200)
    assert tasks >= cores and tasks % cores == 0
    with fitted_to(spark, 1000 * MB):
        assert int(spark.conf.get(PARTITIONS)) == 2 * cores


def test_a_large_input_gets_more_partitions_than_there_are_cores(spark, with_cores):
    with_cores(2)
    with fitted_to(spark, 51_200 * MB):
        assert spark.conf.get(PARTITIONS) == "100"


def test_the_users_number_of_partitions_stands(spark, with_cores):
    spark.conf.set(PARTITIONS, "7")
    with fitted_to(spark, 1000 * MB):
        assert spark.conf.get(PARTITIONS) == "7"
    spark.conf.unset(PARTITIONS)
