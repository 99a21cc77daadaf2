"""The settings of a run. `docs/configuration.md` describes each."""

import codecs
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, model_validator

from idiom_spark.config.cues import CUES, WEIGHTS
from idiom_spark.config.signals import ASSOCIATION, SCORE_WEIGHTS, SCORES, SIGNALS
from idiom_spark.text.codes import language_code
from idiom_spark.text.languages.schemes import WORD_CLASSES, load_schemes

NARROW_PATTERNS = ("NP-V", "PP-V", "A-N", "N-N", "V-Prt")
# Any other two content words that a tree connects
BROAD_PATTERNS = ("Obl-V", "Adv-V", "V-V", "S-V", "N-PP", "Coord", "Mod")
SEQUENCE = "Seq"
BUILT_IN_PATTERNS = (*NARROW_PATTERNS, *BROAD_PATTERNS, SEQUENCE)
ENTRY_PATTERNS = VERBAL_ENTRY, OTHER_ENTRY = "Entry-V", "Entry"  # a dictionary's entries, with and without a verb
MAX_PATTERN_WORDS = 6
OTHER_JOBS = ("classify", "ngrams")  # sections of the same file that those jobs read and check

Direction = Literal["source-to-target", "target-to-source", "intersection", "union", "refined", "grow-diag-final-and"]


def _line_based(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name.removesuffix("-sig")
        newline = "\n".encode(name)
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding that Python knows") from None
    if newline != b"\n":
        raise ValueError(f"files in {encoding} cannot be split into lines; convert them to UTF-8")
    return name


def _one_of(choices: list[str]) -> AfterValidator:
    def check(value: str) -> str:
        if value.lower() not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
        return value.lower()

    return AfterValidator(check)


_listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Paths = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], _listed]
Words = Annotated[tuple[str, ...], _listed]
Encoding = Annotated[str, AfterValidator(_line_based)]
LanguageCode = Annotated[str, AfterValidator(language_code)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, lt=2**31)]
Weights = Annotated[dict[Annotated[str, _one_of(list(SIGNALS))], FiniteFloat], Field(min_length=1)]
CueWeights = Annotated[dict[Annotated[str, _one_of(list(CUES))], FiniteFloat], Field(min_length=1)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)


class Alignment(Settings):
    """The word alignments with one other language."""

    language: LanguageCode
    source: Paths = ()
    target: Paths = ()
    originals: Paths = ()
    text: Paths = ()
    links: Paths = ()
    reverse_links: Paths = ()
    giza: Paths = ()
    reverse_giza: Paths = ()
    first_index: Literal[0, 1] = 0
    join: Literal["letters", "ids", "order"] = "letters"
    direction: Direction | None = None
    encoding: Encoding | None = None

    @property
    def is_giza(self) -> bool:
        return bool(self.giza or self.reverse_giza)

    @model_validator(mode="after")
    def _one_format(self) -> Self:
        has_links = bool(self.links or self.reverse_links)
        has_texts = (bool(self.source), bool(self.target), bool(self.text))
        if self.is_giza and (has_links or any(has_texts)):
            raise ValueError("`giza` files hold their own texts and links; drop `source`, `target`, `text` and `links`")
        if not self.is_giza and not (has_links and has_texts in ((True, True, False), (False, False, True))):
            raise ValueError("give `source`, `target` and `links`, or `text` and `links`, or `giza`")
        return self


class Reading(Settings):
    encoding: Encoding = "utf-8"
    labels: Annotated[str, _one_of(["auto", *load_schemes()])] = "auto"
    max_malformed: Share = 0.01
    min_coverage: Share = 0.1


class PatternWord(Settings):
    word_class: Annotated[str, _one_of(list(WORD_CLASSES)), Field(alias="class")]
    head: Count | None = None
    relation: Words = ()
    lemmas: Words = ()


class Pattern(Settings):
    """A small dependency tree. Its words stand in citation order, and `head` counts from 1."""

    name: Annotated[str, Field(pattern=r"^[\w+-]+$")]
    words: Annotated[tuple[PatternWord, ...], Field(min_length=2, max_length=MAX_PATTERN_WORDS)]

    @property
    def root(self) -> int:
        return next(slot for slot, word in enumerate(self.words) if word.head is None)

    @property
    def classes(self) -> list[str]:
        return [word.word_class for word in self.words]

    def edges(self) -> list[tuple[int, int]]:
        """The slots of each head and dependent that the root reaches, heads first."""
        edges, reached = [], [self.root]
        for head in reached:
            dependents = [slot for slot, word in enumerate(self.words) if word.head == head + 1]
            edges += [(head, slot) for slot in dependents]
            reached += dependents
        return edges

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        if sum(word.head is None for word in self.words) != 1 or len(self.edges()) != len(self.words) - 1:
            raise ValueError("exactly one word must have no `head`, and every other word's `head` must lead to it")
        if any(bool(word.relation) != bool(word.head) for word in self.words):
            raise ValueError("a word has either both `head` and `relation`, or neither")
        return self


class Candidates(Settings):
    patterns: Annotated[Words, Field(min_length=1)] | None = None
    entries: Annotated[str, Field(min_length=1)] | None = None
    split_compounds: bool = False
    wordings: bool = True
    grow: bool = True
    min_frequency: Count = 5
    verbs: Words = ()
    top: Count | None = None
    top_by: Annotated[str, _one_of(["frequency", *ASSOCIATION])] = "log_likelihood"


class Translation(Settings):
    direction: Direction = "source-to-target"
    default_translations: Count = 4


class Ranking(Settings):
    by: Annotated[str, _one_of([*SCORES, "frequency", *SIGNALS])] = "score"
    weights: Weights = SCORE_WEIGHTS
    figurative_weights: Weights = WEIGHTS["figurativeness"]
    idiom_weights: CueWeights = WEIGHTS["idiom_score"]
    min_score: FiniteFloat = 0.3
    min_figurativeness: FiniteFloat = 0.0
    min_idiom_score: FiniteFloat = 3.0


class Dictionary(Settings):
    enabled: bool = True
    examples: Annotated[int, Field(ge=1, le=20)] = 3
    max_expressions: Count = 20_000


class Vectors(Settings):
    enabled: bool = False
    pretrained: str | None = None
    beta: Share = 0.5
    neighbours: Annotated[int, Field(ge=1, le=500)] = 50


class Config(Settings):
    language: LanguageCode
    parses: Annotated[Paths, Field(min_length=1)]
    alignments: tuple[Alignment, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    reading: Reading = Reading()
    candidates: Candidates = Candidates()
    translation: Translation = Translation()
    ranking: Ranking = Ranking()
    dictionary: Dictionary = Dictionary()
    vectors: Vectors = Vectors()

    @model_validator(mode="before")
    @classmethod
    def _without_other_jobs(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if key in cls.model_fields or key not in OTHER_JOBS}

    def direction_of(self, alignment: Alignment) -> Direction:
        return alignment.direction or self.translation.direction
