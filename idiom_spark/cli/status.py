"""`status CONFIG --out OUT`"""

import argparse
import json
from dataclasses import asdict

from idiom_spark.cli.options import add_config_arguments, add_job_arguments, place_of, spark_job
from idiom_spark.cli.rank import config_of
from idiom_spark.pipelines.status import status
from idiom_spark.store.files import Files

STALE = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_job_arguments(parser)
    parser.add_argument("--exit-code", action="store_true", help=f"exit with {STALE} if the release is stale")


def run(arguments: argparse.Namespace) -> None:
    config = config_of(arguments)
    with spark_job("status", arguments) as (spark, _):
        found = status(Files(spark), config, arguments.config.parent, arguments.out)
    release = found.release and place_of(found.release)
    if arguments.json:
        print(json.dumps(asdict(found) | {"release": release}))
    else:
        print(f"{release or arguments.out} is {'stale:' if found.is_stale else 'up to date.'}")
        for reason in found.reasons:
            print(f"  {reason}")
        if found.running:
            print(f"Runs under way: {found.running}")
    if found.is_stale and arguments.exit_code:
        raise SystemExit(STALE)
