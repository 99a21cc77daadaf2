"""Which spaCy model parses the corpus. This is found out without importing spaCy, which takes seconds."""

import json
import re
import shlex
from dataclasses import dataclass
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from idiom_spark.errors import ConfigError
from idiom_spark.text.codes import base_language
from idiom_spark.text.languages import load_language
from idiom_spark.text.lemmas import has_dictionary

# The languages for which spaCy 3.8 publishes a parser.
LANGUAGES = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh"
SIZES = ("md", "lg", "sm")


@dataclass(frozen=True)
class Model:
    name: str
    version: str
    folder: Path | None  # unless it is an installed package


def find_model(parser: str | None, language: str, root: Path) -> Model:
    """`parser` is a package's name, or a folder whose path starts at `root`."""
    base = base_language(language)
    name = parser or default_model(base)
    is_package = name.isidentifier() and not (root / name).is_dir()
    folder = _package_folder(name) if is_package else (root / Path(name).expanduser()).resolve()
    if folder is None:
        raise ConfigError(f"the spaCy model {name} is not installed. Run: python -m spacy download {name}")
    if not is_package and not (folder / "config.cfg").is_file():  # a package's folder holds the model's
        folder = next((found.parent for found in sorted(folder.glob("*/config.cfg"))), folder)
    try:
        meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise ConfigError(f"{folder} is no spaCy model, as it has no meta.json that can be read") from None
    if base_language(meta.get("lang", "xx")) not in (base, "xx"):
        raise ConfigError(f"{name} is a model for `{meta['lang']}`, but the corpus's language is `{language}`")
    if not any("parser" in component for component in meta.get("pipeline", ())):
        raise ConfigError(f"{name} has no dependency parser")
    if missing := [need for need in meta.get("requirements", ()) if not _is_installed(need)]:
        raise ConfigError(f"{name} needs a further package. Run: pip install {shlex.join(missing)}")
    known = load_language(base)
    # A word splitter with a dictionary of its own gives lemmas too.
    has_lemmas = known.tokeniser_packages or any("lemma" in component for component in meta["pipeline"])
    if known.inflects and not has_lemmas and not has_dictionary(base):
        raise ConfigError(
            f"{name} has no lemmatiser, and simplemma has no dictionary for `{base}`. Add one to the model"
        )
    return Model(name, meta.get("version", ""), None if is_package else folder)


def _is_installed(requirement: str) -> bool:
    """One that has a condition is taken on trust."""
    return ";" in requirement or any(distributions(name=re.split(r"[^\w.-]", requirement)[0]))


def default_model(language: str) -> str:
    if language not in LANGUAGES.split():
        raise ConfigError(f"spaCy publishes no model for `{language}`. Name the folder of your own")
    names = [f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_{size}" for size in SIZES]
    return next(filter(_package_folder, names), names[0])


def _package_folder(name: str) -> Path | None:
    spec = find_spec(name)
    return Path(spec.origin).parent if spec and spec.origin else None
