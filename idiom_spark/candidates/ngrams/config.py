"""The settings of the jobs that read a monolingual corpus. `docs/ngrams.md` describes each."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from idiom_spark.candidates.ngrams.patterns import regex_of
from idiom_spark.config import OTHER_JOBS, Config, Count, LanguageCode, Paths, Reading, Settings, Words
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.schemas.ngrams import MAX_FULL_TABLE, MAX_SIZE, MEASURES, MIN_SIZE, NEED_FULL_TABLE

MAX_GAPS = 4


def _patterns(texts: tuple[str, ...]) -> tuple[str, ...]:
    for text in texts:
        regex_of(text)
    return texts


def _measure(name: str) -> str:
    if name.lower() not in (choices := ["frequency", *MEASURES]):
        raise ValueError(f"{name!r} is not one of {', '.join(choices)}")
    return name.lower()


_Sizes = Annotated[
    tuple[Annotated[int, Field(ge=MIN_SIZE, le=MAX_SIZE)], ...],
    Field(min_length=1),
    BeforeValidator(lambda value: [value] if isinstance(value, int) else value),
    AfterValidator(lambda sizes: tuple(sorted(set(sizes)))),
]


class Ngrams(Settings):
    sizes: _Sizes = (2, 3)
    gaps: Annotated[int, Field(ge=0, le=MAX_GAPS)] = 0
    count: Literal["lemmas", "forms"] = "lemmas"
    min_frequency: Count = 5
    patterns: Annotated[Words, AfterValidator(_patterns)] = ()
    by: Annotated[str, AfterValidator(_measure)] = "lmi"


class CorpusConfig(Settings):
    language: LanguageCode
    parses: Paths = ()
    text: Paths = ()
    reading: Reading = Reading()
    ngrams: Ngrams = Ngrams()

    @classmethod
    def foreign_sections(cls) -> set[str]:
        """What other jobs read in the same file."""
        return {*Config.model_fields, *OTHER_JOBS} - cls.model_fields.keys()

    @model_validator(mode="before")
    @classmethod
    def _own_sections(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if key not in cls.foreign_sections()}


def config_mistakes(config: CorpusConfig, folder: Path) -> Iterator[str]:
    """What is wrong between the settings, or with the files that they name."""
    if bool(config.parses) == bool(config.text):
        yield "give either `parses` (CoNLL files) or `text` (plain text)"
    yield from path_mistakes(folder, "parses", config.parses)
    yield from path_mistakes(folder, "text", config.text)
    if config.text and config.ngrams.patterns:
        yield "ngrams.patterns: plain text has no word classes. Parse it with `idiom-spark prepare`, and give `parses`"
    if config.ngrams.by in NEED_FULL_TABLE and max(config.ngrams.sizes) > MAX_FULL_TABLE:
        yield f"ngrams.by: {config.ngrams.by} is only measured for 2 and 3 words. Choose another, such as lmi"
