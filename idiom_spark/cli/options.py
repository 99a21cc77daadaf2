"""The arguments that all Spark jobs share, and the session that they start."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyspark.sql import SparkSession

from idiom_spark.cli.progress import Progress
from idiom_spark.execution.session import plain_errors, start_spark
from idiom_spark.store.files import local_path


def add_config_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "config", type=Path, nargs="?" if optional else None, help="a TOML file that names the input and the settings"
    )
    parser.add_argument(
        "--preset",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a TOML file of settings that override the config's",
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override one setting")


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, help="the folder or URI that holds the results and the cache")
    add_spark_arguments(parser)


def add_spark_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    parser.add_argument(
        "--conf", type=_spark_setting, action="append", default=[], metavar="KEY=VALUE", help="a Spark setting"
    )


def _spark_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as KEY=VALUE")
    return key, value


def place_of(uri: str) -> str:
    """A local folder as a plain path."""
    return str(local_path(uri) or uri)


@contextmanager
def spark_job(job: str, arguments: argparse.Namespace) -> Iterator[tuple[SparkSession, Progress]]:
    progress = Progress()
    with plain_errors():
        with progress.live(), progress("Spark"):
            spark = start_spark(job, dict(arguments.conf))
        progress.watch(spark)
        yield spark, progress
