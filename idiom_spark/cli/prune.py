"""`prune OUT`"""

import json
from dataclasses import asdict

import click

from idiom_spark.cli import options
from idiom_spark.cli.options import Job
from idiom_spark.cli.runner import place_of, spark_session
from idiom_spark.errors import ConfigError
from idiom_spark.store.prune import prune


@click.command()
@options.job_on_results
@click.option("--keep", default=3, metavar="N", help="how many releases to keep of each job and corpus (default: 3)")
@click.option("--dry-run", is_flag=True, help="list what would go, and delete nothing")
def command(job: Job, keep: int, dry_run: bool) -> None:
    """Delete old releases in OUT, a folder or URI, and the cached tables that only they used."""
    if keep < 1:
        raise ConfigError("--keep must be at least 1: the latest release always stays.")
    with spark_session("prune", job) as (files, _):
        pruned = prune(files, job.out, keep, dry_run)
    if job.as_json:
        print(json.dumps(asdict(pruned)))
        return
    for uri in [*pruned.releases, *pruned.cached, *pruned.leases] if dry_run else ():
        print(f"Would delete {place_of(uri)}")
    for uri in pruned.spared:
        print(f"Keeping {place_of(uri)}, which may be someone's work")
    print(
        f"{'Would free' if dry_run else 'Freed'} {pruned.bytes / 1e6:,.1f} MB: "
        f"{len(pruned.releases)} releases and {len(pruned.cached)} cached tables."
    )
