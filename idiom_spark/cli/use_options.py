"""The arguments that `classify`, `collect` and `convert` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from pydantic import TypeAdapter, ValidationError

from idiom_spark.classify.reading import read_expressions
from idiom_spark.cli import options
from idiom_spark.config import LanguageCode
from idiom_spark.store.sheet_reader import clean
from idiom_spark.text.tokens import WORD


@dataclass(frozen=True)
class Wanted:
    """Which expressions to look for, and how to read the texts that use them."""

    named: Sequence[str]
    listed: Path | None
    language: str | None
    encoding: str

    def expressions(self) -> tuple[str, ...]:
        listed = read_expressions(self.listed, self.encoding) if self.listed else []
        return tuple(dict.fromkeys([*self.named, *listed]))


def _expression(text: str) -> str:
    if not WORD.search(text):
        raise click.BadParameter("it has no words")
    return clean(text)


def _language(text: str) -> str:
    try:
        return TypeAdapter(LanguageCode).validate_python(text)
    except ValidationError:
        raise click.BadParameter(f"expected a code such as de or pt-BR, found `{text}`") from None


wanted = options.bundled(
    "wanted",
    Wanted,
    click.option("--expression", "named", type=_expression, multiple=True, metavar="TEXT", help="one to look for"),
    click.option("--expressions", "listed", type=Path, metavar="FILE", help="one a line, or a table that names them"),
    click.option(
        "--language", type=_language, metavar="CODE", help="of your own sentences, such as de (default: guessed)"
    ),
    options.encoding,
)
