"""Reading a config file and its overrides, with every mistake reported at once."""

import difflib
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from idiom_spark.errors import ConfigError
from idiom_spark.text.codes import same_language

MAX_CONFIG_BYTES = 16 * 2**20

Model = TypeVar("Model", bound=BaseModel)


def load_config(
    model: type[Model],
    path: Path | None,
    presets: Sequence[Path] = (),
    overrides: Sequence[str] = (),
    check: Callable[[Model], Iterable[str]] = lambda _: (),
) -> Model:
    """The file's settings, under those of the presets and the `key=value` overrides.

    `check` gives the mistakes that lie between settings, or in the files that they name.
    """
    settings = _read(path) if path else {}
    for preset in presets:
        _merge(settings, _read(preset))
    mistakes = [mistake for override in overrides if (mistake := _override(settings, override, _default_tables(model)))]
    config = None
    try:
        config = model.model_validate(settings)
    except ValidationError as error:
        mistakes += _describe_all(model, error.errors())
        config = _sound_part(model, settings, error.errors())
    mistakes += check(config) if config else ()
    if mistakes or config is None:
        raise ConfigError(f"{path or '--set'}:" + "".join(f"\n  {mistake}" for mistake in mistakes))
    return config


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_CONFIG_BYTES >> 20} MB, so it is no config file.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}.") from None


def _merge(settings: dict[str, Any], preset: dict[str, Any]) -> None:
    for key, value in preset.items():
        is_section = isinstance(value, dict) and isinstance(settings.get(key), dict)
        settings[key] = settings[key] | value if is_section else value


def _override(settings: dict[str, Any], override: str, defaults: dict[str, dict[str, Any]]) -> str | None:
    key, equals, text = (piece.strip() for piece in override.partition("="))
    if not equals:
        return f"--set {override}: write it as key=value"
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = [item.strip() for item in text.strip("[]").split(",")] if "," in text and "{" not in text else text
    *sections, name = key.split(".")
    places: list[Any] = [settings]
    for section in sections:
        places = [inner for place in places for inner in _enter(place, section, defaults.get(section, {}))]
    if not places or not all(isinstance(place, dict) for place in places):
        return f"--set {override}: there is no section `{'.'.join(sections)}`"
    for place in places:
        place[name] = value
    return None


def _default_tables(model: type[BaseModel]) -> dict[str, dict[str, Any]]:
    """The defaults of the settings that are tables, such as weights. `--set` changes one entry and keeps the rest."""
    sections = [field.default for field in model.model_fields.values() if isinstance(field.default, BaseModel)]
    return {name: value for section in sections for name, value in section if isinstance(value, dict)}


def _enter(place: Any, section: str, default: dict[str, Any]) -> list[Any]:
    """The tables that `section` names inside `place`. Those of a list go by their language, as in `alignments.en`."""
    if isinstance(place, list):
        entries = [(str(entry.get("language")), entry) for entry in place if isinstance(entry, dict)]
        exact = [entry for code, entry in entries if code.lower() == section.lower()]
        return exact or [entry for code, entry in entries if same_language(code, section)]
    return [place.setdefault(section, dict(default))] if isinstance(place, dict) else []


def _describe_all(model: type[BaseModel], errors: list[ErrorDetails]) -> list[str]:
    # pydantic also calls a list too short when its entries are wrong.
    inner = {error["loc"][:depth] for error in errors for depth in range(len(error["loc"]))}
    return [_describe(model, error) for error in errors if error["type"] != "too_short" or error["loc"] not in inner]


def _describe(model: type[BaseModel], error: ErrorDetails) -> str:
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
    if error["type"] == "extra_forbidden":
        known = _setting_names(model)
        close = difflib.get_close_matches(str(error["loc"][-1]).lower(), known, n=1)
        return f"{place}: unknown setting" + (f". Did you mean `{known[close[0]]}`?" if close else "")
    if error["type"] == "missing":
        return f"{place}: missing"
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}".lstrip(": ")
    return f"{place}: found {error['input']!r}. {error['msg'].replace('tuple', 'list')}"


def _setting_names(model: type[BaseModel], prefix: str = "") -> dict[str, str]:
    """For each setting's short name, such as `top`, its full one: `candidates.top`."""
    inner: dict[str, str] = {}
    for name, field in model.model_fields.items():
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                inner = _setting_names(kind, f"{prefix}{name}.") | inner
    return inner | {field.alias or name: prefix + (field.alias or name) for name, field in model.model_fields.items()}


def _sound_part(model: type[Model], settings: dict[str, Any], errors: list[ErrorDetails]) -> Model | None:
    """The config without its faulty settings, so that the rest can be checked in the same run."""
    for error in errors:
        place: Any = settings
        try:
            for step in error["loc"][:-1]:
                place = place[step]
            if isinstance(place, dict):
                del place[error["loc"][-1]]
        except (LookupError, TypeError):
            continue
    try:
        return model.model_validate(settings)
    except ValidationError:
        return None
