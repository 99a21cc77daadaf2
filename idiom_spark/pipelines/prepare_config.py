"""What can be wrong with a config of `prepare`, and the config that it writes for `rank`."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from idiom_spark.config import Config
from idiom_spark.corpus.parts import is_relative, path_mistakes
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.prepare.aligning import ENDINGS
from idiom_spark.prepare.config import PrepareConfig
from idiom_spark.prepare.models import find_model
from idiom_spark.prepare.opus import archive_name
from idiom_spark.text.codes import language_name
from idiom_spark.text.languages import load_language

LIBRARIES = ("spacy", "sentencex", "thot", "defusedxml", "tomli_w")


def prepare_mistakes(config: PrepareConfig, folder: Path) -> Iterator[str]:
    if missing := [library for library in LIBRARIES if not find_spec(library)]:
        yield f'`prepare` needs {", ".join(missing)}. Run: pip install ".[prepare]"'
    if config.aligning.aligner == "eflomal" and not find_spec("eflomal"):
        yield 'aligning.aligner: eflomal is not installed. Run: pip install ".[eflomal]"'
    for code in dict.fromkeys(filter(None, [config.language, *(text.language for text in config.texts)])):
        needed = load_language(code).tokeniser_packages
        if absent := " ".join(package for module, package in needed.items() if not find_spec(module)):
            yield f"{language_name(code)} needs a further package to be split into words. Run: pip install {absent}"
    try:
        find_model(config.parser, config.language, folder)
    except ConfigError as error:
        yield f"parser: {error}"
    for name in ("parses", "alignments"):
        if getattr(config, name):
            yield f"{name}: `prepare` makes these itself. To rank your own, run `rank`"
    for number, text in enumerate(config.texts, start=1):
        # With its last letter in brackets, a zip file is looked for and not refused.
        packed = [f"{path[:-1]}[{path[-1]}]" if path.lower().endswith(".zip") else path for path in text.text]
        for role, patterns in (("source", text.source), ("target", text.target), ("text", packed)):
            found = path_mistakes(folder, f"texts[{number}].{role}", patterns)
            yield from (mistake.replace(".zi[p]", ".zip") for mistake in found)
        if text.language == config.language:
            yield f"texts[{number}].language: this is the corpus's own language. Name that of the translation"
        try:
            if text.opus:
                archive_name(text.opus, (config.language, text.language or ""))
        except ConfigError as error:
            yield f"texts[{number}].opus: {error}"
    # Mistakes in the settings for `rank` should not wait until the text is parsed.
    links = {text.language: {role: ["/"] for role in ENDINGS} for text in config.texts if text.language}
    yield from config_mistakes(Config.model_validate(rank_settings(config, folder, ["/"], links)), folder)


def rank_settings(
    config: PrepareConfig, folder: Path, parses: list[str], links: Mapping[str, Mapping[str, list[str]]]
) -> dict[str, Any]:
    """The config that `rank` reads a release by. `links` has each language's files by their role."""
    shared = Config.model_fields.keys() - {"language", "parses", "alignments"}
    given = config.model_dump(mode="json", by_alias=True, include=shared, exclude_unset=True, exclude_none=True)
    given.get("reading", {}).pop("encoding", None)
    if config.vectors.pretrained and is_relative(config.vectors.pretrained):
        given["vectors"]["pretrained"] = f"file:{folder.resolve() / config.vectors.pretrained}"
    alignments = [{"language": language, **files} for language, files in links.items()]
    return {"language": config.language, "parses": parses, "alignments": alignments, **given}
