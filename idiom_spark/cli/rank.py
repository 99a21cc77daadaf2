"""`rank CONFIG --out OUT`"""

from collections import Counter
from collections.abc import Iterator

import click
from rich.console import RenderableType

from idiom_spark.cli import options
from idiom_spark.cli.options import ConfigFile, Job
from idiom_spark.cli.runner import Result, run_job, set_aside, table_of
from idiom_spark.config import Config
from idiom_spark.pipelines.rank import JOB, rank
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.store.published import Release
from idiom_spark.workbench.catalogue import Catalogue, Filters

SHOWN = 25


@click.command()
@options.config_file
@options.job
def command(file: ConfigFile, job: Job) -> None:
    """Rank a corpus's expressions by idiomaticity. CONFIG is a TOML file that names the input and the settings."""
    run(file, job)


def config_of(file: ConfigFile) -> Config:
    return file.load(Config, config_mistakes)


def run(file: ConfigFile, job: Job, quiet: bool = False) -> Result:
    config = config_of(file)
    return run_job(
        JOB,
        job,
        lambda spark, announce: rank(spark, config, file.folder, job.out, announce),
        lambda result: _describe(result, config),
        quiet=quiet,
    )


def _describe(result: Result, config: Config) -> Iterator[RenderableType]:
    counts = result.counts
    yield f"{counts['sentences']:,} parsed sentences{set_aside(counts['sentences_set_aside'])}"
    for language, each in counts["languages"].items():
        share = int(10_000 * each["joined"] / each["pairs"]) / 100
        joined = f"{each['joined']:,} of {each['pairs']:,} pairs found their parse ({share:.2f}%)"
        yield f"{language}: {joined}{set_aside(each['set_aside'])}"
    if by_pattern := Counter(counts["candidates"]):
        listed = ", ".join(f"{count:,} {name}" for name, count in by_pattern.most_common())
        yield f"{by_pattern.total():,} candidates: {listed}\n"
        yield _best(result)
    else:
        least = config.candidates.min_frequency
        yield f"\nNo expression passes the settings under [candidates], such as min_frequency = {least}."
    if result.outcome.is_new and result.outcome.manifest["previous"]:
        changed = ", ".join(f"{count:,} {kind}" for kind, count in counts["changes"].items())
        yield f"\nSince the last release: {changed}; see the table changes."


def _best(result: Result) -> RenderableType:
    """The top of the one list, as the workbench shows it."""
    with result.files.on_disk(f"{result.outcome.release}/rankings") as folder:
        catalogue = Catalogue(Release(folder.parent, result.outcome.manifest))
        numbers = catalogue.select(Filters())[:SHOWN]
        values = catalogue.values(catalogue.by)[numbers]
    shown = ["expression", "kind", "pattern", "frequency"]
    rows = enumerate(zip(catalogue.named(numbers).to_pylist(), values, strict=True), start=1)
    cells = [[place, *(row[name] or "" for name in shown), f"{value:.2f}"] for place, (row, value) in rows]
    return table_of(["", *shown, catalogue.by], cells, left=[1, 2, 3])
