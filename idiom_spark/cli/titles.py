"""`titles FILE... --language ar --out OUT`"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from rich.console import RenderableType

from idiom_spark.cli import options
from idiom_spark.cli.options import Job, checked
from idiom_spark.cli.runner import Result, run_job, top_of_rankings
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.lexicons.wikipedia import FACTS
from idiom_spark.pipelines.titles import JOB, TitleSettings, titles
from idiom_spark.text.codes import base_language


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--language", required=True, metavar="CODE", help="whose titles to judge, by its Wikipedia's code")
@options.comma_separated("--others", metavar="CODE,...", help="count only these other languages (default: all)")
@click.option(
    "--wordnet",
    "wordnets",
    multiple=True,
    metavar="PATH",
    help="Princeton WordNet's folder, or a wordnet as a tab file or in WN-LMF; may be repeated",
)
@click.option("--names", multiple=True, metavar="FILE", help="one name a line; may be repeated")
@options.encoding
@options.job
def command(
    files: Sequence[str],
    language: str,
    others: list[str],
    wordnets: Sequence[str],
    names: Sequence[str],
    encoding: str,
    job: Job,
) -> None:
    """Find expressions among Wikipedia's titles.

    Each FILE is Wikidata's JSON dump, Wikipedia's SQL dump of page or langlinks, or a table of titles.
    """
    language = language.strip().lower().replace("_", "-")
    paths = {"FILE": files, "--wordnet": wordnets, "--names": names}
    mistakes = [mistake for name, given in paths.items() for mistake in path_mistakes(Path.cwd(), name, given)]
    if not {language, base_language(language)}.isdisjoint(FACTS["unspaced_languages"]):
        mistakes.append(f"--language: `{language}` has no spaces, so its titles of several words cannot be told")
    settings = checked(
        TitleSettings,
        mistakes,
        files=files,
        language=language,
        others=sorted(set(others)),
        wordnets=wordnets,
        names=names,
        encoding=encoding,
    )
    run_job(JOB, job, lambda spark, announce: titles(spark, settings, job.out, announce), _describe)


def _describe(result: Result) -> Iterator[RenderableType]:
    counts = result.counts
    yield "{pages:,} pages; {administrative:,} administrative and {disambiguation:,} for disambiguation".format(
        **counts
    )
    yield "{titles:,} titles of several words; accepted: {expressions:,} phrases and {names:,} names".format(**counts)
    yield from top_of_rankings(result)
