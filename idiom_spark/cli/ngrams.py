"""`ngrams CONFIG --out OUT`"""

import argparse
from collections.abc import Iterator
from typing import Any

from idiom_spark.candidates.ngrams.config import CorpusConfig, config_mistakes
from idiom_spark.cli.listing import run_listing
from idiom_spark.cli.options import add_config_arguments, add_job_arguments
from idiom_spark.config.loading import load_config
from idiom_spark.pipelines.ngrams import JOB, ngrams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_job_arguments(parser)


def config_of(arguments: argparse.Namespace) -> CorpusConfig:
    def check(config: CorpusConfig) -> Iterator[str]:
        yield from config_mistakes(config, arguments.config.parent)
        for override in arguments.set:
            if (section := override.partition("=")[0].partition(".")[0].strip()) in config.foreign_sections():
                yield f"--set {override}: this job does not read `{section}`, only `reading` and `ngrams`"

    return load_config(CorpusConfig, arguments.config, arguments.preset, arguments.set, check)


def run(arguments: argparse.Namespace) -> None:
    config = config_of(arguments)

    def describe(counts: dict[str, Any]) -> Iterator[str]:
        yield describe_corpus(counts)
        found = ", ".join(f"{counts['ngrams'].get(str(size), 0):,} of {size} words" for size in config.ngrams.sizes)
        fitting = " and fit the patterns" if config.ngrams.patterns else ""
        yield f"N-grams that reach ngrams.min_frequency = {config.ngrams.min_frequency}{fitting}: {found}"

    folder = arguments.config.parent
    run_listing(
        JOB, arguments, lambda spark, announce: ngrams(spark, config, folder, arguments.out, announce), describe
    )


def describe_corpus(counts: dict[str, Any]) -> str:
    malformed = counts["sentences_set_aside"]
    set_aside = f"; {malformed:,} malformed, listed in the table set_aside" if malformed else ""
    return f"{counts['words']:,} tokens in {counts['sentences']:,} sentences{set_aside}"
