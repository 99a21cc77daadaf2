"""`python -m idiom_spark.cli.needs JOB ARGS` prints what submit.sh must install for that job, one thing a line."""

import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from idiom_spark.errors import ConfigError
from idiom_spark.prepare.models import default_model
from idiom_spark.text.codes import base_language


def needs(job: str, *words: str) -> Iterator[str]:
    """`extra NAME` and `model NAME`. Mistakes in the arguments are for the job to report."""
    if job == "attest" and any(word.partition("=")[0] == "--model" for word in words) and not find_spec("transformers"):
        yield "extra translate"
    settings = _settings(words, with_config=job == "prepare")
    parser = settings.get("parser")
    if job == "prepare" or (job == "annotate" and parser not in (None, "none")):
        if not all(map(find_spec, ("spacy", "thot"))):
            yield "extra prepare"
        with suppress(ConfigError, KeyError):
            name = parser or default_model(base_language(settings["language"]))
            if name.isidentifier() and "_core_" in name and not find_spec(name):
                yield f"model {name}"


def _settings(words: Sequence[str], with_config: bool) -> dict[str, str]:
    settings: dict[str, object] = {}
    for word in words if with_config else ():
        with suppress(OSError, ValueError):
            settings |= tomllib.loads(Path(word).read_text(encoding="utf-8-sig")) if word.endswith(".toml") else {}
    settings |= dict(word.removeprefix("--set=").partition("=")[::2] for word in words if "=" in word)
    return {name: value for name, value in settings.items() if isinstance(value, str)}


if __name__ == "__main__":
    print(*needs(*sys.argv[1:]), sep="\n")
