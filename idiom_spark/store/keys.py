"""Keys: hashes of all that a result was made from."""

import json
import tomllib
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import xxhash
from pydantic_core import to_jsonable_python


def key_of(*ingredients: Any) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(to_jsonable_python(ingredients), sort_keys=True).encode())


def id_of(*ingredients: Any) -> int:
    return int.from_bytes(bytes.fromhex(key_of(*ingredients))[:8], signed=True)


def unique_name() -> str:
    """A folder name that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{uuid.uuid4().hex[:8]}"


def _files_below(folder: Traversable, *suffixes: str) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _files_below(entry, *suffixes)
        elif entry.name.endswith(suffixes):
            yield entry


@cache
def code_digest() -> str:
    """Stands for the whole program. After any upgrade a release is published anew, from the stages that still hold."""
    sources = _files_below(files("idiom_spark"), ".py", ".toml", ".json", ".js", ".css", ".html")
    return key_of([xxhash.xxh3_128_hexdigest(each.read_bytes()) for each in sources], version("simplemma"))


@cache
def stages() -> dict[str, dict[str, Any]]:
    """The stages of `stages.toml`, by their names."""
    return tomllib.loads((files(__package__) / "stages.toml").read_text(encoding="utf-8"))


@cache
def stage_key(table: str) -> str:
    """Stands for the code that computes a table, and for the data files and dictionaries that this code reads."""
    own = {name: stage for name, stage in stages().items() if table in stage["tables"]}
    if not own:
        raise KeyError(f"stages.toml lists no table `{table}`")
    folders = sorted({folder for stage in own.values() for folder in stage.get("data", ())})
    data = [
        each for folder in folders for each in _files_below(files("idiom_spark").joinpath(*folder.split(".")), ".toml")
    ]
    return key_of(
        table,
        {name: stage["version"] for name, stage in own.items()},
        [tomllib.loads(each.read_text(encoding="utf-8")) for each in data],
        [version(package) for stage in own.values() for package in stage.get("packages", ())],
    )
