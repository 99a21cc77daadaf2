"""`titles FILE... --language ar --out OUT`"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from idiom_spark.cli.listing import checked, run_listing
from idiom_spark.cli.options import add_job_arguments
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.evaluation import options
from idiom_spark.lexicons.wikipedia import FACTS
from idiom_spark.pipelines.titles import JOB, TitleSettings, titles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="Wikidata's JSON dump, Wikipedia's SQL dumps of page and langlinks, or a table of titles",
    )
    parser.add_argument("--language", required=True, help="whose titles to judge, by its Wikipedia's code")
    parser.add_argument(
        "--others",
        type=options.listed(str),
        action="extend",
        default=[],
        metavar="CODE,...",
        help="count only these other languages (default: all)",
    )
    parser.add_argument(
        "--wordnet",
        action="append",
        default=[],
        metavar="PATH",
        help="Princeton WordNet's folder, or a tab file of Open Multilingual Wordnet; may be repeated",
    )
    parser.add_argument("--names", action="append", default=[], metavar="FILE", help="one name a line; may be repeated")
    options.add_encoding(parser)
    add_job_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    language = arguments.language.strip().lower().replace("_", "-")
    paths = {"FILE": arguments.files, "--wordnet": arguments.wordnet, "--names": arguments.names}
    mistakes = [mistake for name, given in paths.items() for mistake in path_mistakes(Path.cwd(), name, given)]
    if language in FACTS["unspaced_languages"]:
        mistakes.append(f"--language: `{language}` has no spaces, so its titles of several words cannot be told")
    settings = checked(
        TitleSettings,
        mistakes,
        files=arguments.files,
        language=language,
        others=sorted(set(arguments.others)),
        wordnets=arguments.wordnet,
        names=arguments.names,
        encoding=arguments.encoding,
    )
    run_listing(JOB, arguments, lambda spark, announce: titles(spark, settings, arguments.out, announce), _describe)


def _describe(counts: dict[str, Any]) -> Iterator[str]:
    yield "{pages:,} pages; {administrative:,} administrative and {disambiguation:,} for disambiguation".format(
        **counts
    )
    yield "{titles:,} titles of several words; accepted: {expressions:,} phrases and {names:,} names".format(**counts)
