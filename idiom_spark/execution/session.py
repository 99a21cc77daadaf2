"""Starting Spark, and turning its failures into messages."""

import atexit
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from idiom_spark.errors import IdiomSparkError, InputError
from idiom_spark.execution.settings import PREFERRED, PREFERRED_LOCALLY, REQUIRED

MIN_JAVA = 17
LOCAL_MEMORY = "3g"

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
