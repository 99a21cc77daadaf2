"""Spark's settings: those that the stages need, those that suit them, and those that follow the input's size."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pyspark.sql import SparkSession

PARTITIONS = "spark.sql.shuffle.partitions"
# In bytes of uncompressed input
SMALL_INPUT, INPUT_PER_PARTITION = 8 * 2**20, 512 * 2**20
PARTITIONS_PER_CORE = 2

# The stages are written for these.
REQUIRED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.inMemoryColumnarStorage.batchSize": "32",  # a kept row holds a megabyte of lines
    "parquet.page.verify-checksum.enabled": "true",
}
# These yield to the site's and the user's settings.
PREFERRED = {
    "spark.sql.files.maxPartitionBytes": "64m",
    "spark.sql.files.openCostInBytes": "512k",  # or thousands of small files would need hundreds of tasks
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
    "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false",  # slow to plan on wide rows
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": "64m",
    "spark.sql.requireAllClusterKeysForCoPartition": "false",  # rows that one word brought together stay together
    "spark.sql.codegen.aggregate.map.twolevel.enabled": "false",  # it only pays for few groups
    "spark.sql.codegen.maxFields": "200",
    "spark.sql.codegen.cache.maxEntries": "1000",
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),  # any other limit is checked anew after every row
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    # Without these, glibc gives every large array's memory back, and the kernel has to map it in again.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(2**28),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(2**28),
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.buffer.size": str(2**20),
    # A task that is run again may add up its batches differently, which is no reason to start over.
    "spark.sql.shuffle.orderIndependentChecksum.enabled": "false",
    "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch": "false",
}
PREFERRED_LOCALLY = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version": "2",
    "spark.shuffle.compress": "false",  # no network is crossed
    "spark.shuffle.checksum.enabled": "false",
    "spark.shuffle.file.buffer": "256k",
    "spark.buffer.pageSize": "4m",  # every sort and aggregation of every task clears one page, by default of 64 MB
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "100",
}
# On a few rows, compiling a query and planning its shuffles take far longer than running it.
FOR_SMALL_INPUT = {
    PARTITIONS: "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
}


def is_local(master: object) -> bool:
    """Whether tasks run inside the driver."""
    return bool(re.fullmatch(r"local(\[.*\])?", str(master)))


@contextmanager
def overridden(spark: SparkSession, settings: Mapping[str, str]) -> Iterator[None]:
    """Give the session these settings for the block, and hand it back as it was."""
    before = {key: spark.conf.get(key, None) for key in settings}
    try:
        for key, value in settings.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, old in before.items():
            spark.conf.unset(key) if old is None else spark.conf.set(key, old)


@contextmanager
def fitted_to(spark: SparkSession, input_bytes: int) -> Iterator[None]:
    """As many partitions as the cluster's cores and the input's size call for, unless the user has chosen a number."""
    partitions = max(PARTITIONS_PER_CORE * spark.sparkContext.defaultParallelism, input_bytes // INPUT_PER_PARTITION)
    fitted = FOR_SMALL_INPUT if input_bytes < SMALL_INPUT else {PARTITIONS: str(partitions)}
    # Executors may still be starting, so a cluster gets at least Spark's own number. It merges small partitions.
    if input_bytes >= SMALL_INPUT and not is_local(spark.sparkContext.master):
        fitted = {PARTITIONS: str(max(partitions, 200))}
    with overridden(spark, {} if spark.conf.get(PARTITIONS, None) else fitted):
        yield


def has_one_partition(spark: SparkSession) -> bool:
    return spark.conf.get(PARTITIONS) == "1"
