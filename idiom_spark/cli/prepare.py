"""`prepare CONFIG --out OUT`"""

import json
from collections.abc import Iterator

import click

from idiom_spark.cli import options, rank
from idiom_spark.cli.options import ConfigFile, Job
from idiom_spark.cli.progress import download_bar
from idiom_spark.cli.runner import Result, run_job
from idiom_spark.execution.session import plain_errors
from idiom_spark.pipelines.prepare import CORPUS, JOB, prepare
from idiom_spark.pipelines.prepare_config import prepare_mistakes
from idiom_spark.prepare import opus
from idiom_spark.prepare.config import PrepareConfig


@click.command()
@options.config_file
@options.job
@click.option("--rank", "then_rank", is_flag=True, help="go on to rank the corpus and write its report")
def command(file: ConfigFile, job: Job, then_rank: bool) -> None:
    """Parse and align raw text. CONFIG is a TOML file that names the texts and the settings."""
    config = file.load(PrepareConfig, prepare_mistakes)
    _download(config)
    result = run_job(
        JOB,
        job,
        lambda spark, announce: prepare(spark, config, file.folder, job.out, announce),
        _describe,
        main_file=CORPUS,
        quiet=True,
    )
    summary = result.for_scheduler()
    if then_rank:
        with plain_errors(), result.files.on_disk(f"{result.outcome.release}/{CORPUS}") as corpus:
            summary["rank"] = rank.run(ConfigFile(corpus), job, quiet=True).for_scheduler()
    if job.as_json:
        print(json.dumps(summary))
    elif not then_rank:
        print("To rank it, run the same command with --rank.")


def _download(config: PrepareConfig) -> None:
    """Fetch the archives from OPUS before Spark starts, so that no executor waits for them."""
    for text in config.texts:
        if text.opus and text.language:
            name = opus.archive_name(text.opus, (config.language, text.language))
            with download_bar(name) as show:
                opus.download(config.opus_url, name, show)


def _describe(result: Result) -> Iterator[str]:
    counts = result.counts

    def now(count: int, what: str) -> str:
        return f" ({count:,} {what} now)" if result.outcome.is_new else ""

    yield f"{counts['sentences']:,} sentences, by {counts['parser']}{now(counts['newly_parsed'], 'parsed')}"
    for language, each in counts["languages"].items():
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in each["dropped"].items())
        aligned = f"{each['pairs']:,} pairs, by {counts['aligner']}{now(each['newly_aligned'], 'aligned')}"
        yield f"{language}: {aligned}" + (f"; the table dropped lists {dropped}" if dropped else "")
