"""`attest CONFIG --list PATH --translations FILE --out OUT`"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from idiom_spark.cli.listing import checked, run_listing, table_of
from idiom_spark.cli.ngrams import config_of, describe_corpus
from idiom_spark.cli.options import add_config_arguments, add_job_arguments
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.evaluation import options
from idiom_spark.pipelines.attest import JOB, AttestSettings, attest
from idiom_spark.text.languages import load_language

FIGURES = ("recall", "precision", "f_measure")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--list",
        action="append",
        default=[],
        metavar="PATH",
        help="a wordnet, or one entry a line (default: the entries of --translations)",
    )
    parser.add_argument("--source-language", default="en", metavar="CODE", help="the list's (default: en)")
    translator = parser.add_mutually_exclusive_group(required=True)
    translator.add_argument(
        "--translations",
        action="append",
        default=[],
        metavar="FILE",
        help="a table with the columns source and translation, or the Ding dictionary",
    )
    translator.add_argument("--model", metavar="NAME", help="a translation model's folder, or its name on Hugging Face")
    parser.add_argument(
        "--min-hits", type=options.whole_number(1), default=1, metavar="K", help="keep what occurs K times (default: 1)"
    )
    parser.add_argument("--exact", action="store_true", help="do not count inflected forms")
    parser.add_argument(
        "--titles",
        nargs="+",
        default=[],
        metavar="FILE",
        help="title pairs to evaluate against, as `titles` reads them",
    )
    options.add_encoding(parser)
    add_job_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    config = config_of(arguments)
    paths = {"--list": arguments.list, "--translations": arguments.translations, "--titles": arguments.titles}
    mistakes = [mistake for name, given in paths.items() for mistake in path_mistakes(Path.cwd(), name, given)]
    if arguments.model and not arguments.list:
        mistakes.append("--model needs a --list to translate")
    language = load_language(config.language).code
    if arguments.source_language.strip().lower() == language:
        mistakes.append(
            f"--source-language: the corpus is in `{language}`, so name the other language that the list is in"
        )
    settings = checked(
        AttestSettings,
        mistakes,
        language=language,
        corpus=config.model_dump(mode="json", exclude={"ngrams"}),
        lists=arguments.list,
        **{
            name: getattr(arguments, name)
            for name in ("source_language", "translations", "model", "titles", "min_hits", "exact", "encoding")
        },
    )
    folder = arguments.config.parent
    run_listing(
        JOB,
        arguments,
        lambda spark, announce: attest(spark, config, folder, settings, arguments.out, announce),
        _describe,
    )


def _describe(counts: dict[str, Any]) -> Iterator[RenderableType]:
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
