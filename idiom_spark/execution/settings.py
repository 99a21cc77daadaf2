"""Spark's settings."""

import os

# The stages are written for these.
REQUIRED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.inMemoryColumnarStorage.batchSize": "32",  # a kept row holds a megabyte of lines
}
# These yield to the site's and the user's settings.
PREFERRED = {
    "spark.sql.files.maxPartitionBytes": "32m",
    "spark.sql.files.openCostInBytes": "512k",  # or thousands of small files would need hundreds of tasks
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
    "spark.sql.optimizer.windowGroupLimitThreshold": "-1",  # it would sort every parse twice
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    # Without these, glibc gives every large array's memory back, and the kernel has to map it in again.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(2**28),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(2**28),
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.buffer.size": str(2**20),
    # A task that is run again may pack the same rows in another order, which is no reason to start over.
    "spark.sql.shuffle.orderIndependentChecksum.enabled": "false",
    "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch": "false",
    "spark.sql.codegen.cache.maxEntries": "1000",
}
PREFERRED_LOCALLY = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.python.unix.domain.socket.enabled": "true",  # TCP stalls for some 20 ms in each task
    "spark.sql.shuffle.partitions": str(max(16, 4 * (os.cpu_count() or 1))),
    "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version": "2",
}
