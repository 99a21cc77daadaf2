"""Starting Spark, and turning its failures into messages."""

import logging
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import unquote

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from idiom_spark.errors import IdiomSparkError, InputError
from idiom_spark.execution.settings import PREFERRED, PREFERRED_LOCALLY, REQUIRED, is_local

MIN_JAVA = 17
LOCAL_MEMORY = "3g"
SUBMITTED = "PYSPARK_GATEWAY_PORT"  # spark-submit sets this variable

# In the POSIX locale, which is cron's, Python takes file names for UTF-8. The JVM would not see those beyond ASCII.
_LOCALE = {"LC_ALL": "C.UTF-8"} if sys.getfilesystemencoding() == "utf-8" else {}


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


def _prepare_local_jvm(settings: Mapping[str, str]) -> None:
    """Set the environment in which PySpark launches a JVM."""
    require_java()
    given, archive = os.getenv("SPARK_SUBMIT_OPTS", ""), Path(sys.prefix, "spark-classes.jsa")  # from setup.sh
    own, has_no_file = Path(__file__).parent, "VMOptionsFile" not in given
    options = {
        "-XX:+UseParallelGC": "GC" not in given,
        # The JVM refuses a second file of options, and the directives need those of ours.
        f'"-XX:VMOptionsFile={own / "jvm.options"}" "-XX:CompilerDirectivesFile={own / "compiler.json"}"': has_no_file,
        f'"-XX:SharedArchiveFile={archive}"': archive.exists(),
        f"-Dlog4j2.configurationFile={(own / 'log4j2.properties').as_uri()}": True,
    }
    os.environ["SPARK_SUBMIT_OPTS"] = " ".join([*(option for option, applies in options.items() if applies), given])
    os.environ.setdefault("SPARK_DRIVER_MEMORY", LOCAL_MEMORY)
    arguments = shlex.join(word for key, value in settings.items() for word in ("--conf", f"{key}={value}"))
    os.environ["PYSPARK_SUBMIT_ARGS"] = f"{arguments} {os.getenv('PYSPARK_SUBMIT_ARGS', 'pyspark-shell')}"
    os.environ.update(_LOCALE)


@contextmanager
def _output_to_log() -> Iterator[None]:
    """A process that is started in the block inherits Spark's log as its standard output and error."""
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with Path(os.environ.get("IDIOM_SPARK_LOG", os.devnull)).open("a") as log:
            for stream in saved:
                os.dup2(log.fileno(), stream)
        yield
    finally:
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)


def start_spark(job: str, settings: Mapping[str, str] | None = None) -> SparkSession:
    """Join the JVM that spark-submit started, or else start one in local mode."""
    launches = SUBMITTED not in os.environ and SparkSession.getActiveSession() is None
    if launches:
        _prepare_local_jvm(settings or {})
    # This reaches the JVM without starting a context, so that SparkConf shows what the site and the user have set.
    with _output_to_log() if launches else nullcontext():
        SparkContext.setSystemProperty("spark.app.name", f"idiom-spark {job}")
    conf = SparkConf().setAll(list({**(settings or {}), **REQUIRED}.items()))
    preferred = PREFERRED | {f"spark.executorEnv.{name}": value for name, value in _LOCALE.items()}
    if is_local(conf.get("spark.master") or "local"):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        preferred |= PREFERRED_LOCALLY
    for key, value in preferred.items():
        conf.setIfMissing(key, value)
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    on_interrupt = signal.getsignal(signal.SIGINT)
    spark = SparkSession.builder.config(conf=conf).getOrCreate()
    if signal.getsignal(signal.SIGINT) is not on_interrupt:  # PySpark's own handler calls the JVM in mid-call
        signal.signal(signal.SIGINT, on_interrupt)
    return spark


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise what an executor or the JVM raised as an error of ours, without the stack traces around it."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        text = str(error)
        if raised := re.search(r"idiom_spark\.errors\.InputError: (.*?)(?:\n\n|\n\s+at |\Z)", text, re.DOTALL):
            raise InputError(raised[1].strip()) from error
        if named := re.search(r"Relative path in absolute URI: \.?(.*?)(?:\.crc)?$", text, re.MULTILINE):
            raise InputError(
                f"{unquote(named[1])}: Spark cannot use a file or folder with a colon in its name. Rename it."
            ) from error
        causes = re.findall(r"^(?:Caused by: |: )?([\w.$]+(?:Error|Exception): .*)$", text, re.MULTILINE)
        cause = causes[-1] if causes else text.strip().partition("\n")[0]
        raise IdiomSparkError(
            f"Spark failed: {cause[:600]}\nThe last release is untouched. For Spark's log, set IDIOM_SPARK_LOG=FILE."
        ) from error
