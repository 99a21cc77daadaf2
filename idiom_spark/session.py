"""Starting Spark, and turning its failures into messages."""

import atexit
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.errors import IdiomSparkError, InputError

MIN_JAVA = 17
LOCAL_MEMORY = "3g"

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
# The JVM of this job mostly moves compressed bytes. Its optimising compiler would take more time than it saves.
MOVES_BYTES = "rank"


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    version = re.search(r'version "(\d+)', banner)
    if not version or int(version[1]) < MIN_JAVA:
        where = f" in JAVA_HOME ({home})" if home else ""
        raise IdiomSparkError(
            f"Spark needs Java {MIN_JAVA} or later, and there is none{where}. "
            "Install it with `sudo apt install default-jre-headless` or `brew install openjdk@17`."
        )


def _launch_local_jvm(job: str, settings: Mapping[str, str]) -> None:
    require_java()
    given, archive = os.getenv("SPARK_SUBMIT_OPTS", ""), Path(sys.prefix, "spark-classes.jsa")  # from setup.sh
    options = {
        "-XX:+UseParallelGC": "GC" not in given,
        "-XX:TieredStopAtLevel=1": job == MOVES_BYTES,
        f'"-XX:SharedArchiveFile={archive}"': archive.exists(),
        f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties').as_uri()}": True,
    }
    os.environ["SPARK_SUBMIT_OPTS"] = " ".join([*(option for option, applies in options.items() if applies), given])
    os.environ.setdefault("SPARK_DRIVER_MEMORY", LOCAL_MEMORY)
    with Path(os.environ.get("IDIOM_SPARK_LOG", os.devnull)).open("a") as log:
        SparkContext._ensure_initialized(
            gateway=launch_gateway(
                SparkConf().setAll(list(settings.items())), popen_kwargs={"stdout": log, "stderr": log}
            )
        )


def _silence(jvm: Any) -> None:
    """When the JVM closes their Unix sockets, idle workers print a stack trace through its standard error."""
    with suppress(Py4JError, OSError):
        jvm.System.err.close()


def start_spark(job: str, settings: Mapping[str, str] | None = None) -> SparkSession:
    """Join the JVM that spark-submit started, or else start one in local mode."""
    if SparkContext._gateway is None and "PYSPARK_GATEWAY_PORT" not in os.environ:
        _launch_local_jvm(job, settings or {})
    SparkContext._ensure_initialized()
    conf = SparkConf().setAppName(f"idiom-spark {job}").setAll(list({**(settings or {}), **REQUIRED}.items()))
    is_local = re.fullmatch(r"local(\[.*\])?", conf.get("spark.master") or "local")
    if is_local:
        os.environ["PYSPARK_PYTHON"] = sys.executable
        atexit.register(_silence, SparkContext._jvm)
    for key, value in (PREFERRED | PREFERRED_LOCALLY if is_local else PREFERRED).items():
        conf.setIfMissing(key, value)
    if is_local and job == MOVES_BYTES:
        conf.setIfMissing("spark.shuffle.compress", "false")
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    return SparkSession.builder.config(conf=conf).getOrCreate()


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise what an executor or the JVM raised as an error of ours, without the stack traces around it."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        text = str(error)
        if raised := re.search(r"idiom_spark\.errors\.InputError: (.*?)(?:\n\n|\n\s+at |\Z)", text, re.DOTALL):
            raise InputError(raised[1].strip()) from error
        causes = re.findall(r"^(?:Caused by: |: )?([\w.$]+(?:Error|Exception): .*)$", text, re.MULTILINE)
        cause = causes[-1] if causes else text.strip().partition("\n")[0]
        raise IdiomSparkError(
            f"Spark failed: {cause[:600]}\nThe last release is untouched. For Spark's log, set IDIOM_SPARK_LOG=FILE."
        ) from error


def small_table(spark: SparkSession, rows: Sequence[Mapping[str, Any]], schema: str) -> DataFrame:
    """A few rows from the driver. Unlike `createDataFrame`, this starts no Python worker."""
    parsed = F.from_json(F.lit(json.dumps(rows)), f"array<struct<{schema}>>")
    return spark.range(0, 1, 1, 1).select(F.inline(parsed))
