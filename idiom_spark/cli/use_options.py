"""The arguments that `classify`, `collect` and `convert` share."""

import argparse
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from idiom_spark.classify.reading import read_expressions
from idiom_spark.classify.uses import WORD
from idiom_spark.config import LanguageCode
from idiom_spark.evaluation.options import add_encoding
from idiom_spark.store.sheet_reader import clean


def add_expressions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--expression", type=_expression, action="append", default=[], metavar="TEXT", help="one to look for"
    )
    parser.add_argument("--expressions", type=Path, metavar="FILE", help="one a line, or a table that names them")


def _expression(text: str) -> str:
    if not WORD.search(text):
        raise argparse.ArgumentTypeError("it has no words")
    return clean(text)


def expressions(arguments: argparse.Namespace) -> tuple[str, ...]:
    listed = read_expressions(arguments.expressions, arguments.encoding) if arguments.expressions else []
    return tuple(dict.fromkeys([*arguments.expression, *listed]))


def add_reading(parser: Any) -> None:
    parser.add_argument("--language", type=_language, metavar="CODE", help="such as de (default: guessed)")
    add_encoding(parser)


def _language(text: str) -> str:
    try:
        return TypeAdapter(LanguageCode).validate_python(text)
    except ValidationError:
        raise argparse.ArgumentTypeError(f"expected a code such as de or pt-BR, found `{text}`") from None
