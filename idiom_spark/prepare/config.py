"""The settings of `prepare`. `docs/prepare.md` describes each."""

from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from idiom_spark.config import Config, Count, Encoding, LanguageCode, Paths, Settings

MAX_TOKENS = 500  # of a sentence that is parsed

Column = Annotated[Count | str, Field(union_mode="left_to_right")]


class Text(Settings):
    """Text in the corpus's language, alone or with its translation into `language`."""

    language: LanguageCode | None = None
    source: Paths = ()
    target: Paths = ()
    format: Literal["lines", "documents"] = "lines"
    text: Paths = ()
    columns: tuple[Column, Column] | None = None
    opus: Annotated[str, Field(pattern=r"^\w[\w.+-]*(/\w[\w.+-]*)?$")] | None = None
    encoding: Encoding | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(map(bool, (self.source, self.text, self.opus))) != 1 or (self.target and not self.source):
            raise ValueError("give `source` and `target`, or `source` alone, or `text`, or `opus`")
        if self.source and not self.target and self.language:
            raise ValueError("`language` is that of the translation. Add `target`, or drop `language`")
        if (self.target or not self.source) and not self.language:
            raise ValueError("add `language`, the language of the translation")
        if self.columns and not self.text:
            raise ValueError("`columns` goes with `text`")
        if self.format == "documents" and not self.source:
            raise ValueError('`format = "documents"` goes with `source`')
        return self


class Filter(Settings):
    max_words: Annotated[int, Field(ge=1, le=MAX_TOKENS)] = 60
    max_ratio: Annotated[FiniteFloat, Field(ge=1)] = 5
    drop_out_of_step: bool = False


class Aligning(Settings):
    aligner: Literal["auto", "eflomal", "thot"] = "auto"
    stems: Annotated[tuple[Annotated[int, Field(ge=0, le=100)], ...], Field(min_length=1, max_length=9)] = (4, 5, 7)
    sample: Annotated[int, Field(ge=100, le=1_000_000)] = 200_000


class PrepareConfig(Config):
    """The settings that it shares with `rank` are passed on to it."""

    parses: Paths = ()
    texts: Annotated[tuple[Text, ...], Field(min_length=1)]
    parser: Annotated[str, Field(min_length=1)] | None = None
    opus_url: Annotated[str, Field(pattern=r"^https?://")] = "https://object.pouta.csc.fi"
    filter: Filter = Filter()
    aligning: Aligning = Aligning()
