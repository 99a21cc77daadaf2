"""`merge [FOLDER...] --out OUT`"""

from collections.abc import Iterator, Sequence

import click
from rich.console import RenderableType

from idiom_spark.cli import options
from idiom_spark.cli.options import Job, checked
from idiom_spark.cli.runner import Result, run_job, table_of, top_of_rankings
from idiom_spark.pipelines.merge import JOB, NGRAM_SHARE, MergeSettings, merge


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...")
@click.option(
    "--ngram-share",
    default=NGRAM_SHARE,
    metavar="SHARE",
    help=f"how much of the top of each n-gram ranking to take (default: {NGRAM_SHARE})",
)
@options.job
def command(folders: Sequence[str], ngram_share: float, job: Job) -> None:
    """Merge the jobs' results into one lexicon. Each FOLDER is where a job wrote its results (default: OUT)."""
    settings = checked(MergeSettings, [], folders=folders or [job.out], ngram_share=ngram_share)
    run_job(JOB, job, lambda spark, announce: merge(spark, settings, job.out, announce), _describe)


def _describe(result: Result) -> Iterator[RenderableType]:
    counts, sources = result.counts, result.counts["sources"]
    rows = [
        [job, each["entries"], each["found_before"], *(each["shared"].get(other, "") for other in sources)]
        for job, each in sources.items()
    ]
    yield table_of(["source", "entries", "found above", *(f"in {job}" for job in sources)], rows)
    yield f"\nUnion: {counts['union'] - counts['names']:,} without names, {counts['union']:,} with them"
    yield from top_of_rankings(result)
