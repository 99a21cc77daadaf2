"""The arguments that several commands share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from idiom_spark.config.loading import Model, load_config
from idiom_spark.errors import ConfigError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class SeveralValues(click.Option):
    """An option of a `Command` that takes all the words up to the next option: `--train a.tsv b.tsv`."""


class Command(click.Command):
    """Click's options take one value each, so this repeats a `SeveralValues` before each further value."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        greedy = {name for each in self.params if isinstance(each, SeveralValues) for name in each.opts}
        words: list[str] = []
        for word in args:
            if len(words) > 1 and words[-2] in greedy and not word.startswith("-"):
                words.append(words[-2])
            words.append(word)
        return super().parse_args(ctx, words)


def comma_separated(name: str, kind: click.ParamType = click.STRING, **attributes: Any) -> Decorator:
    """An option for which `--k 10,50` and `--k 10 --k 50` are the same."""

    def split(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> list[Any]:
        return [kind.convert(part.strip(), option, context) for text in texts for part in text.split(",")]

    return click.option(name, multiple=True, callback=split, **attributes)


def bundled(name: str, bundle: type, *parameters: Decorator) -> Decorator:
    """Add the parameters to a command, which gets their values as one argument: the dataclass `bundle`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def with_bundle(**values: Any) -> Any:
            own = {field.name: values.pop(field.name) for field in fields(bundle)}
            return command(**values, **{name: bundle(**own)})

        for parameter in reversed(parameters):
            parameter(with_bundle)
        return with_bundle

    return decorate


def checked(model: type[Model], mistakes: Sequence[str], /, **arguments: Any) -> Model:
    """The settings of these arguments. What is wrong with them is reported together with the other `mistakes`."""
    try:
        settings = model(**arguments)
    except ValidationError as error:
        for each in error.errors():
            option = str(each["loc"][0]).replace("_", "-")
            mistakes = [*mistakes, f"--{option}: {each['msg'].removeprefix('Value error, ')}"]
    if mistakes:
        raise ConfigError("\n".join(mistakes))
    return settings


@dataclass(frozen=True)
class ConfigFile:
    """A TOML file that names the input and the settings, and what the command line changes in it."""

    path: Path
    presets: Sequence[Path] = ()
    overrides: Sequence[str] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent

    def load(self, model: type[Model], mistakes: Callable[[Model, Path], Iterable[str]]) -> Model:
        return load_config(model, self.path, self.presets, self.overrides, lambda config: mistakes(config, self.folder))


@dataclass(frozen=True)
class Job:
    """Where a Spark job works, and how."""

    out: str
    as_json: bool
    conf: Sequence[tuple[str, str]]


def _spark_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter("write it as KEY=VALUE")
    return key, value


def as_json(what: str) -> Decorator:
    return click.option("--json", "as_json", is_flag=True, help=f"print {what} as JSON")


def force(what: str) -> Decorator:
    return click.option("--force", is_flag=True, help=f"replace {what} if it exists")


presets = click.option(
    "--preset",
    "presets",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="a TOML file of settings that override the config's",
)
overrides = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="override one of the config's settings"
)
config_file = bundled("file", ConfigFile, click.argument("path", type=Path, metavar="CONFIG"), presets, overrides)

_spark = (
    as_json("the summary"),
    click.option("--conf", type=_spark_setting, multiple=True, metavar="KEY=VALUE", help="a Spark setting"),
)
_out = click.option(
    "--out", required=True, metavar="OUT", help="the folder or URI that holds the results and the cache"
)
job = bundled("job", Job, _out, *_spark)
job_on_results = bundled("job", Job, click.argument("out"), *_spark)

encoding = click.option(
    "--encoding", default="utf-8", metavar="NAME", help="of CSV and TSV files, such as cp1252 (default: utf-8)"
)
patterns = comma_separated("--pattern", metavar="NAME,...", help="only these patterns (default: all)")
min_frequency = click.option(
    "--min-frequency", type=click.IntRange(0), default=1, metavar="N", help="only candidates seen N times or more"
)
unlisted_wrong = click.option(
    "--unlisted-wrong", is_flag=True, help="count candidates that the gold lacks as wrong, in its patterns"
)
