"""`dictionary FILE --language de --out OUT [--corpus CONFIG]`"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from idiom_spark.cli.listing import TOP, ReadTable, checked, run_job, table_of
from idiom_spark.cli.options import add_job_arguments
from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.dictionary.reader import COLUMNS, FORMATS, Source
from idiom_spark.errors import ConfigError
from idiom_spark.evaluation import options
from idiom_spark.pipelines.dictionary import JOB, Request, dictionary
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.text.languages import load_language


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="one entry a line, a spreadsheet, Ding's format, or the folder of a ranking"
    )
    parser.add_argument("--language", help="of the entries, such as de (default: the corpus's)")
    parser.add_argument("--format", choices=FORMATS, help="default: by the file's name and its first line")
    parser.add_argument("--column", metavar="NAME", help=f"of a spreadsheet (default: {' or '.join(COLUMNS)})")
    options.add_encoding(parser)
    parser.add_argument("--tagged", metavar="FILE", help="a table of `variant` and `tags` to train the tagger on")
    parser.add_argument("--corpus", type=Path, metavar="CONFIG", help="find the entries in this corpus, and compare")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a corpus setting")
    add_job_arguments(parser)


def request_of(arguments: argparse.Namespace) -> Request:
    config, folder = None, Path()
    if arguments.corpus:
        folder = arguments.corpus.parent
        config = load_config(Config, arguments.corpus, (), arguments.set, partial(config_mistakes, folder=folder))
        config = config.model_copy(update={"candidates": config.candidates.model_copy(update={"entries": None})})
    language = arguments.language or (config and config.language)
    if not language:
        raise ConfigError("--language: name the language of the entries, such as de.")
    paths = {"FILE": [arguments.file], "--tagged": [arguments.tagged] if arguments.tagged else []}
    mistakes = [mistake for name, given in paths.items() for mistake in path_mistakes(Path.cwd(), name, given)]
    if arguments.set and not config:
        mistakes.append("--set: changes a setting of the corpus, so it needs --corpus")
    if config and load_language(config.language).code != load_language(language.strip()).code:
        mistakes.append(f"--language: is `{language}`, but the corpus is in `{config.language}`")
    if arguments.column and arguments.format not in (None, "table"):
        mistakes.append(f"--column: only a table has columns, and --format is `{arguments.format}`")
    given = {name: getattr(arguments, name) for name in ("format", "column", "encoding")}
    return Request(
        arguments.file, checked(Source, mistakes, language=language, **given), arguments.tagged, config, folder
    )


def run(arguments: argparse.Namespace) -> None:
    request = request_of(arguments)
    run_job(JOB, arguments, lambda spark, announce: dictionary(spark, request, arguments.out, announce), _describe)


def _describe(counts: dict[str, Any], table: ReadTable) -> Iterator[RenderableType]:
    total = max(counts["entries"], 1)
    yield "{entries:,} entries with {variants:,} variants; a slash is doubtful in {doubtful:,}".format(**counts)
    if counts["tagger"] == "trained":
        yield "Tagger: trained on {tagged_entries:,} entries and {phrases:,} phrases of the corpus".format(**counts)
    shares = counts["classes"] | {f"none: {reason}": count for reason, count in counts["reasons"].items()}
    yield table_of(
        ["class", "entries", "share"], [[name, count, f"{count / total:.1%}"] for name, count in shares.items()]
    )
    if counts["marked_verbs"]["entries"]:
        yield "Of the {entries:,} entries that are marked as verbs, {classed:,} have a class".format(
            **counts["marked_verbs"]
        )
    if "found" in counts:
        yield (
            "\nIn {sentences:,} sentences, {found:,} entries occur, {occurrences:,} times in all, and {never_found:,} "
            "never (entry_usage)\n{unlisted:,} high-ranked expressions are not in the dictionary (unlisted)".format(
                **counts
            )
        )
        first = table("unlisted").nlargest(TOP, "score")
        rows = [[row.expression, row.kind, row.frequency, f"{row.score:.2f}"] for row in first.itertuples()]
        yield table_of(["expression", "kind", "frequency", "score"], rows) if rows else ""
