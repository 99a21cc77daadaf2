"""`latest OUT`"""

import argparse
import json

from idiom_spark.cli.options import add_spark_arguments, place_of, spark_job
from idiom_spark.errors import InputError
from idiom_spark.store.files import Files
from idiom_spark.store.releases import Releases


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", help="the folder or URI that holds the results")
    parser.add_argument("--job", default="rank", help="the job that published it (default: rank)")
    add_spark_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    with spark_job("latest", arguments) as (spark, _):
        release = Releases(Files(spark), arguments.out, arguments.job).latest()
    if release is None:
        raise InputError(f"{arguments.out} holds no release of `{arguments.job}`.")
    print(json.dumps({"release": place_of(release)}) if arguments.json else place_of(release))
