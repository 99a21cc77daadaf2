"""Segments: the sentences and pairs of a text, in its order. Pairs are tokenised and filtered here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa

from idiom_spark.execution.batches import Batches
from idiom_spark.prepare.config import MAX_TOKENS, Filter
from idiom_spark.prepare.sentences import tokens
from idiom_spark.prepare.shapes import Shape
from idiom_spark.prepare.tables import SEGMENTS
from idiom_spark.schemas.packed import SPACE_IN_NAME

MAX_CHARACTERS = 10 * MAX_TOKENS


@dataclass
class Segment:
    part: int
    chunk: int
    position: int
    line: int
    name: str | None = None
    opens: int = 0
    sentence: str | None = None
    source: str | None = None
    target: str | None = None
    dropped: str | None = None
    offset: int | None = None
    target_name: str | None = None
    original: str | None = None


def batch_of(segments: list[Segment]) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist(list(map(vars, segments)), SEGMENTS.arrow)


def id_prefix(file: str) -> str:
    """How a file's `sent_id`s start. They may have no spaces."""
    return re.sub(r"\s", SPACE_IN_NAME, file) + ":"


def filtered(batches: Batches, shapes: Mapping[int, Shape], settings: Filter) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield batch_of([_filtered(Segment(**row), shapes[row["part"]], settings) for row in batch.to_pylist()])


def _filtered(segment: Segment, shape: Shape, settings: Filter) -> Segment:
    def split(text: str, language: str | None) -> list[str]:
        # The tokeniser's time grows with the square of a run without spaces.
        return tokens(text, language or "") if len(text) <= MAX_CHARACTERS else ["…"] * (MAX_TOKENS + 1)

    sentence, is_pair = segment.sentence or "", segment.target is not None and not segment.dropped
    if len(sentence) > MAX_TOKENS and len(split(sentence, shape.source_language)) > MAX_TOKENS:
        segment.sentence, segment.source, segment.dropped = None, segment.source or sentence, "long"
    elif is_pair:
        source, target = split(segment.source or "", shape.source_language), split(segment.target or "", shape.language)
        segment.dropped = why_dropped(len(source), len(target), settings)
        if not segment.dropped:
            segment.original, segment.source, segment.target = segment.target, " ".join(source), " ".join(target)
    return segment


def why_dropped(source_tokens: int, target_tokens: int, settings: Filter) -> str | None:
    """Why a pair of these lengths is not aligned, or None if it is (Mündelein 2008, section 5.3)."""
    fewer, more = sorted((source_tokens, target_tokens))
    if not fewer:
        return "empty"
    if more > settings.max_words:
        return "long"
    return "ratio" if more > settings.max_ratio * fewer else None
