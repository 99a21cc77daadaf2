"""`attest CONFIG --list PATH --translations FILE --out OUT`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from idiom_spark.cli import options
from idiom_spark.cli.ngrams import config_of, describe_corpus
from idiom_spark.cli.options import Command, ConfigFile, Job, SeveralValues, checked
from idiom_spark.cli.runner import Result, run_job, table_of, top_of_rankings
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.pipelines.attest import JOB, AttestSettings, attest
from idiom_spark.text.codes import same_language
from idiom_spark.text.languages import load_language

FIGURES = ("recall", "precision", "f_measure")


@click.command(cls=Command)
@options.config_file
@click.option(
    "--list",
    "lists",
    multiple=True,
    metavar="PATH",
    help="a wordnet, or one entry a line (default: the entries of --translations)",
)
@click.option("--source-language", default="en", metavar="CODE", help="the list's (default: en)")
@click.option(
    "--translations",
    multiple=True,
    metavar="FILE",
    help="a table with the columns source and translation, or the Ding dictionary",
)
@click.option("--model", metavar="NAME", help="or else a translation model's folder, or its name on Hugging Face")
@click.option(
    "--min-hits", type=click.IntRange(1), default=1, metavar="K", help="keep what occurs K times (default: 1)"
)
@click.option("--exact", is_flag=True, help="do not count inflected forms")
@click.option(
    "--titles",
    cls=SeveralValues,
    multiple=True,
    metavar="FILE...",
    help="title pairs to evaluate against, as `titles` reads them",
)
@options.encoding
@options.job
def command(file: ConfigFile, job: Job, **given: Any) -> None:
    """Keep those translations of a word list that a corpus attests. CONFIG is as for `ngrams`."""
    if bool(given["translations"]) == bool(given["model"]):
        raise click.UsageError("Give one of --translations and --model.")
    config = config_of(file)
    paths = {"--list": given["lists"], "--translations": given["translations"], "--titles": given["titles"]}
    mistakes = [mistake for name, each in paths.items() for mistake in path_mistakes(Path.cwd(), name, each)]
    if given["model"] and not given["lists"]:
        mistakes.append("--model needs a --list to translate")
    corpus = config.model_dump(mode="json", exclude={"ngrams"})
    language = load_language(config.language).code
    if same_language(given["source_language"], language):
        mistakes.append(
            f"--source-language: the corpus is in `{language}`, so name the other language that the list is in"
        )
    settings = checked(AttestSettings, mistakes, language=language, corpus=corpus, **given)
    run_job(
        JOB, job, lambda spark, announce: attest(spark, config, file.folder, settings, job.out, announce), _describe
    )


def _describe(result: Result) -> Iterator[RenderableType]:
    counts = result.counts
    yield describe_corpus(counts)
    yield "{entries:,} entries; {entries_translated:,} of them have {translations:,} translations".format(**counts)
    yield "{attested:,} translations are attested, {attested_multiword:,} of them of several words".format(**counts)
    if counts["thresholds"]:
        yield "\nAgainst title pairs, in percent"
        rows = [
            [
                row["min_hits"],
                row["kept"],
                *("-" if row[name] is None else f"{100 * row[name]:.2f}" for name in FIGURES),
            ]
            for row in counts["thresholds"]
        ]
        yield table_of(["hits at least", "kept", "recall", "precision", "F"], rows)
    yield from top_of_rankings(result)
