"""From a block of a file to its annotations. The Python call, the command and Spark's tasks all run this."""

import gzip
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import pandas as pd
import pyarrow as pa
from pydantic import Field

from idiom_spark.annotate import documents, page
from idiom_spark.annotate.documents import LAYOUTS, PARSES, Document, ParsedBlock
from idiom_spark.annotate.sources import IDIOM, Expressions, Source, guessed_language, language_of, read_source
from idiom_spark.annotate.tables import ANNOTATED, ANNOTATIONS
from idiom_spark.classify.encoder import DEFAULT_ENCODER
from idiom_spark.classify.judge import Judge
from idiom_spark.classify.search import Found, Search, choose_parser
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use, marks_text
from idiom_spark.config import Reading, Settings, Words
from idiom_spark.corpus.blocks import cut
from idiom_spark.corpus.lines import HEAD_BYTES, Block
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.dictionary.slots import Role
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.store.files import File


class Options(Settings):
    """What `--set` changes. docs/annotate.md describes each."""

    parser: Annotated[str, Field(min_length=1)] | None = None
    kinds: Words = (IDIOM,)
    judge: bool = True
    encoder: Annotated[str, Field(min_length=1)] = DEFAULT_ENCODER
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5
    reading: Reading = Reading()


@dataclass(frozen=True)
class Annotator:
    """Finds and judges the uses of some expressions. Build one with `of`, and call it with each text."""

    search: Search
    judge: Judge | None
    options: Options
    translations: dict[str, str] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)
    unjudged: frozenset[str] = frozenset()

    @classmethod
    def of(cls, expressions: Source, language: str | None = None, **settings: Any) -> "Annotator":
        """`expressions` is a list of them, a file, a release's folder or its `Results`. `settings` are as for --set."""
        if not (language := language or language_of(expressions)):
            raise ConfigError("name the language of the expressions, such as `de`.")
        options = Options(**settings)
        return cls.for_expressions(read_source(expressions, language, options.kinds), language, options)

    @classmethod
    def for_expressions(cls, listed: Expressions, language: str, options: Options) -> "Annotator":
        search = Search.of(listed.variants, language, choose_parser(options.parser, language))
        judge = Judge(options.encoder, language) if options.judge else None
        # `by and large` and `es gibt` name no thing or movement that could be meant literally.
        has = search.queries.has_role
        may_be_literal = has(Role.NOUN, Role.UNKNOWN) | has(Role.VERB) & has(Role.PARTICLE)
        unjudged = listed.unjudged | (set(listed.names) - set(search.queries.entry[may_be_literal].compact().values))
        return cls(search, judge, options, listed.translations, listed.categories, unjudged)

    def __call__(self, text: str, name: str = "text") -> pd.DataFrame:
        """The table `annotations` of a text, which may also be CoNLL-U or cupt. `name` fills the column `file`."""
        role, data = documents.role_of(name, text[:HEAD_BYTES]), text.encode(self.options.reading.encoding, "replace")
        part = Part({role: Input("text", File(name, len(data), 0), "")}, None)
        batches = [rows for block in cut(part, {role: data}, LAYOUTS[role]) for rows in self.annotate_block(block)]
        rows = pa.Table.from_batches(batches, ANNOTATED.arrow).to_pandas()
        if len(problems := rows["problem"].dropna()):
            raise InputError(problems.iloc[0])
        return rows[rows["expression"].notna()].assign(file=name)[list(ANNOTATIONS.columns)].reset_index(drop=True)

    def annotate_block(self, block: Block) -> Iterator[pa.RecordBatch]:
        """Rows of ANNOTATED: one for each use and each problem, and one with the block's page and cupt."""
        reading = self.options.reading
        parsed = ParsedBlock.of(block, self.search, reading) if PARSES in block.data else None
        document = parsed.document() if parsed else documents.read_text(block, self.search, reading)
        rows = [self._row(document, *each) for each in zip(document.uses, self._judged(document), strict=True)]
        named = {"part": block.part.id, "file": block.part.name}
        in_order = sorted(zip(document.uses, rows, strict=True), key=lambda each: (each[0].paragraph, each[0].marks))
        files = {"page": _packed(page.paragraphs_html(document.paragraphs, in_order))}
        if parsed:  # PARSEME marks no literal use
            kept = [number for number, row in enumerate(rows) if row["label"] != LITERAL]
            files["cupt"] = _packed(parsed.cupt(kept, self.categories))
        problems = [
            {"line": line, "problem": f"{block.part.name}, line {line}: {cause}"}
            for line, cause in document.problems.values()
        ]
        every = [*(row for _, row in in_order), {"line": block.owned.start, **files}, *problems]
        yield pa.RecordBatch.from_pylist([named | row for row in every], ANNOTATED.arrow)

    def _judged(self, document: Document) -> list[float]:
        """Each use's probability of being idiomatic, or NaN. It sees its own paragraph, and so no block's bounds."""
        probabilities = [math.nan] * len(document.uses)
        asked = {number: use for number, use in enumerate(document.uses) if use.expression not in self.unjudged}
        if self.judge and asked:
            uses = [Use("", use.expression, document.paragraphs[use.paragraph], use.marks) for use in asked.values()]
            for number, probability in zip(asked, self.judge(uses).tolist(), strict=True):
                probabilities[number] = probability
        return probabilities

    def _row(self, document: Document, use: Found, probability: float) -> dict[str, Any]:
        text, first, (start, end) = document.paragraphs[use.paragraph], use.marks[0][0], use.sentence
        is_judged = not math.isnan(probability)
        return {
            "line": document.lines[use.paragraph] + text.count("\n", 0, first),
            "expression": use.expression,
            "marks": _from(text.rfind("\n", 0, first) + 1, use),
            "label": (IDIOMATIC if probability >= self.options.threshold else LITERAL) if is_judged else None,
            "probability": round(probability, 3) if is_judged else None,
            "words": " ".join(text[low:high] for low, high in use.marks),
            "translations": self.translations.get(use.expression) or None,
            "sentence": text[start:end].replace("\n", " "),
            "sentence_marks": _from(start, use),
        }


def _from(origin: int, use: Found) -> str:
    return marks_text((start - origin, end - origin) for start, end in use.marks)


def _packed(text: str) -> bytes:
    return gzip.compress(text.encode(), 1, mtime=0)


def annotate(
    text: str, expressions: Source | Sequence[str], language: str | None = None, **settings: Any
) -> pd.DataFrame:
    """A row for each use of the expressions in the text. The language is that of a release, or else it is guessed."""
    return Annotator.of(expressions, language or guessed_language(expressions, text), **settings)(text)
