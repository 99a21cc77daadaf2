"""Text with a sentence, or a pair of them, on each line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import pyarrow as pa

from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.text import utf8
from idiom_spark.errors import InputError
from idiom_spark.prepare.segments import Segment, batch_of, id_prefix
from idiom_spark.prepare.sentences import cleaned
from idiom_spark.prepare.shapes import Columns, Shape, plain
from idiom_spark.prepare.step import find_slips
from idiom_spark.prepare.tables import CHUNK, DOCUMENT, OUT_OF_STEP, PARAGRAPH
from idiom_spark.store.sheet_rows import ROW_LINES, split_rows
from idiom_spark.text.identification import require_language

# The margin shows whether a blank line came before the block, and holds the rows that cross its edges.
LAYOUT = Layout(lines=CHUNK, margin=ROW_LINES)

Row = tuple[int, str, str | None, str | None]  # the line, source, target, and why they are no pair


def lines_in(block: Block, role: str) -> list[str]:
    return utf8(block, role, block.part.settings.encoding).decode().split("\n")[:-1]


def read_lines(block: Block) -> Iterator[pa.RecordBatch]:
    shape: Shape = block.part.settings
    rows = _table_rows(block, shape.columns) if shape.kind == "table" else _parallel_rows(block)
    segments, prefix = [], id_prefix(block.part.name)
    target_prefix = id_prefix(block.part.inputs["target"].name) if "target" in block.data else prefix
    opens = DOCUMENT if block.owned.start == 1 else 0
    for line, source, target, dropped in rows:
        if not source and not target:
            opens = max(opens, PARAGRAPH)
            continue
        if line in block.owned:
            sentence = None if dropped else source or None
            place = shape.part, (line - 1) // CHUNK + 1, line, line, f"{prefix}{line}", opens
            pair = None if target is None else source, target, dropped
            segments.append(Segment(*place, sentence, *pair, target_name=target and f"{target_prefix}{line}"))
        opens = 0
    read = [segment for segment in segments if not segment.dropped]
    require_languages(block, [each.sentence or "" for each in read], [each.target or "" for each in read])
    if shape.language:
        for slip in find_slips([each.source or "" for each in read], [each.target or "" for each in read]):
            for index in slip.pairs:
                read[index].dropped, read[index].offset = OUT_OF_STEP, slip.offset
    yield batch_of(segments)


def require_languages(block: Block, sources: Sequence[str], targets: Sequence[str]) -> None:
    """Refuse a block of which a side is clearly in another language than the config says."""
    shape: Shape = block.part.settings
    sides = ("source", sources, shape.source_language), ("target", targets, shape.language)
    for role, texts, language in sides:
        if language:
            file = block.part.inputs.get(role)
            name = file.name if file else f"{block.part.name}, column {getattr(shape.columns, role) + 1}"
            require_language(texts, language, name if block.first == 1 else f"{name}, from line {block.owned.start}")


def _parallel_rows(block: Block) -> Iterator[Row]:
    sources = map(plain, lines_in(block, "source"))
    if "target" not in block.data:
        yield from ((line, source, None, None) for line, source in enumerate(sources, start=block.first))
        return
    pairs = zip_longest(sources, map(plain, lines_in(block, "target")))
    for line, (source, target) in enumerate(pairs, start=block.first):
        if (source and target is None) or (target and source is None):
            longer, shorter = (block.part.inputs[role].name for role in ("source", "target")[:: 1 if source else -1])
            raise InputError(
                f"{longer}, line {line}: the file goes on, but {shorter} has no such line. Line-parallel files must "
                'have equally many lines. If their sentences are not aligned yet, set `format = "documents"`.'
            )
        yield line, source or "", target or "", None


def _table_rows(block: Block, columns: Columns) -> Iterator[Row]:
    lines = [line.replace("\r", " ") for line in lines_in(block, "text")]
    for line, raw, _ in split_rows(lines, columns.dialect, block.first, ROW_LINES):
        cells = list(map(plain, raw))
        if not any(cells):
            yield line, "", "", None
        elif line < columns.first_line:
            yield line, cleaned(lines[line - block.first]), "", "heading"
        elif len(cells) <= max(columns.source, columns.target) or any(cells[columns.dialect.width :]):
            yield line, cleaned(lines[line - block.first]), "", "malformed"
        else:
            yield line, cells[columns.source], cells[columns.target], None
