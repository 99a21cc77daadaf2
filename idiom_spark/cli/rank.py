"""`rank CONFIG --out OUT`"""

from collections.abc import Iterator

import click
from rich.console import RenderableType
from rich.text import Text

from idiom_spark.cli import options
from idiom_spark.cli.options import ConfigFile, Job
from idiom_spark.cli.runner import TOP, Result, run_job, set_aside, table_of
from idiom_spark.config import Config
from idiom_spark.pipelines.rank import JOB, rank
from idiom_spark.pipelines.rank_config import config_mistakes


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
    counts, measure = result.counts, config.ranking.by
    yield f"{counts['sentences']:,} parsed sentences{set_aside(counts['sentences_set_aside'])}"
    for language, each in counts["languages"].items():
        share = int(10_000 * each["joined"] / each["pairs"]) / 100
        joined = f"{each['joined']:,} of {each['pairs']:,} pairs found their parse ({share:.2f}%)"
        yield f"{language}: {joined}{set_aside(each['set_aside'])}"
    shown = ["rank", "expression", "kind", "frequency"]
    columns = list(dict.fromkeys(["pattern", *shown, measure]))
    top = result.table("rankings", columns=columns, filters=[("rank", "<=", TOP)]).sort_values("rank")
    for pattern in sorted(counts["candidates"], key=lambda name: (not name.endswith("P-V"), name)):
        rows = top[top["pattern"] == pattern].to_dict("records")
        yield Text(f"\n{pattern}, {counts['candidates'][pattern]:,} candidates", "bold")
        cells = [[*(row[name] for name in shown), f"{row[measure]:.2f}"] for row in rows]
        yield table_of([*shown, measure], cells, left=[1, 2])
    if top.empty:
        least = config.candidates.min_frequency
        yield f"\nNo expression passes the settings under [candidates], such as min_frequency = {least}."
    if result.outcome.is_new and result.outcome.manifest["previous"]:
        changed = ", ".join(f"{count:,} {kind}" for kind, count in counts["changes"].items())
        yield f"\nSince the last release: {changed}; see the table changes."
