"""`status CONFIG --out OUT`"""

import json
from dataclasses import asdict

import click

from idiom_spark.cli import options
from idiom_spark.cli.options import ConfigFile, Job
from idiom_spark.cli.rank import config_of
from idiom_spark.cli.runner import place_of, spark_session
from idiom_spark.pipelines.status import status

STALE = 5


@click.command()
@options.config_file
@options.job
@click.option("--exit-code", is_flag=True, help=f"exit with {STALE} if the release is stale")
def command(file: ConfigFile, job: Job, exit_code: bool) -> None:
    """Say whether the latest ranking is stale, and why. CONFIG is as for `rank`."""
    config = config_of(file)
    with spark_session("status", job) as (files, _):
        found = status(files, config, file.folder, job.out)
    release = found.release and place_of(found.release)
    if job.as_json:
        print(json.dumps(asdict(found) | {"release": release}))
    else:
        print(f"{release or job.out} is {'stale:' if found.is_stale else 'up to date.'}")
        for reason in found.reasons:
            print(f"  {reason}")
        if found.running:
            print(f"Runs under way: {found.running}")
    if found.is_stale and exit_code:
        raise click.exceptions.Exit(STALE)
