"""`latest OUT`"""

import json

import click

from idiom_spark.cli import options
from idiom_spark.cli.options import Job
from idiom_spark.cli.runner import place_of, spark_session
from idiom_spark.errors import InputError
from idiom_spark.store.releases import Releases


@click.command()
@options.job_on_results
@click.option("--job", "name", default="rank", metavar="NAME", help="the job that published it (default: rank)")
def command(job: Job, name: str) -> None:
    """Print the folder of the latest release in OUT, a folder or URI."""
    with spark_session("latest", job) as (files, _):
        release = Releases(files, job.out, name).latest()
    if release is None:
        raise InputError(f"{job.out} holds no release of `{name}`.")
    print(json.dumps({"release": place_of(release)}) if job.as_json else place_of(release))
