"""`prune OUT`"""

import argparse
import json
from dataclasses import asdict

from idiom_spark.cli.options import add_spark_arguments, place_of, spark_job
from idiom_spark.errors import ConfigError
from idiom_spark.store.files import Files
from idiom_spark.store.prune import prune


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", help="the folder or URI that holds the results and the cache")
    parser.add_argument("--keep", type=int, default=3, metavar="N", help="how many releases to keep (default: 3)")
    parser.add_argument("--dry-run", action="store_true", help="say what would go, and delete nothing")
    add_spark_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.keep < 1:
        raise ConfigError("--keep must be at least 1: the latest release always stays.")
    with spark_job("prune", arguments) as (spark, _):
        pruned = prune(Files(spark), arguments.out, arguments.keep, arguments.dry_run)
    if arguments.json:
        print(json.dumps(asdict(pruned)))
        return
    for uri in [*pruned.releases, *pruned.cached, *pruned.leases] if arguments.dry_run else ():
        print(f"Would delete {place_of(uri)}")
    print(
        f"{'Would free' if arguments.dry_run else 'Freed'} {pruned.bytes / 1e6:,.1f} MB: "
        f"{len(pruned.releases)} releases and {len(pruned.cached)} cached tables."
    )
