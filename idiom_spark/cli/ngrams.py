"""`ngrams CONFIG --out OUT`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from idiom_spark.candidates.ngrams.config import CorpusConfig, config_mistakes
from idiom_spark.cli import options
from idiom_spark.cli.options import ConfigFile, Job
from idiom_spark.cli.runner import Result, run_job, set_aside, top_of_rankings
from idiom_spark.pipelines.ngrams import JOB, ngrams


@click.command()
@options.config_file
@options.job
def command(file: ConfigFile, job: Job) -> None:
    """Rank a corpus's n-grams by association. CONFIG is a TOML file that names the input and the settings."""
    config = config_of(file)

    def describe(result: Result) -> Iterator[RenderableType]:
        yield describe_corpus(result.counts)
        by_size = result.counts["ngrams"]
        found = ", ".join(f"{by_size.get(str(size), 0):,} of {size} words" for size in config.ngrams.sizes)
        fitting = " and fit the patterns" if config.ngrams.patterns else ""
        yield f"N-grams that reach ngrams.min_frequency = {config.ngrams.min_frequency}{fitting}: {found}"
        yield from top_of_rankings(result)

    run_job(JOB, job, lambda spark, announce: ngrams(spark, config, file.folder, job.out, announce), describe)


def config_of(file: ConfigFile) -> CorpusConfig:
    def mistakes(config: CorpusConfig, folder: Path) -> Iterator[str]:
        yield from config_mistakes(config, folder)
        for override in file.overrides:
            if (section := override.partition("=")[0].partition(".")[0].strip()) in config.foreign_sections():
                yield f"--set {override}: this job does not read `{section}`, only `reading` and `ngrams`"

    return file.load(CorpusConfig, mistakes)


def describe_corpus(counts: dict[str, Any]) -> str:
    return f"{counts['words']:,} tokens in {counts['sentences']:,} sentences{set_aside(counts['sentences_set_aside'])}"
