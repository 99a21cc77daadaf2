"""Text with a sentence, or a pair of them, on each line."""

from collections.abc import Iterator
from itertools import zip_longest

import pyarrow as pa

from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.text import utf8
from idiom_spark.errors import InputError
from idiom_spark.prepare.segments import Segment, batch_of, id_prefix
from idiom_spark.prepare.sentences import cleaned
from idiom_spark.prepare.shapes import Columns, Shape, cells_of
from idiom_spark.prepare.tables import CHUNK, DOCUMENT, PARAGRAPH

ROW_LINES = 20
# The margin shows whether a blank line came before the block, and holds the rows that cross its edges.
LAYOUT = Layout(lines=CHUNK, margin=ROW_LINES)

# Source, target, and why they are no pair. A line that continues a row has no source.
Row = tuple[str | None, str | None, str | None]


def lines_in(block: Block, role: str) -> list[str]:
    return utf8(block, role, block.part.settings.encoding).decode().split("\n")[:-1]


def read_lines(block: Block) -> Iterator[pa.RecordBatch]:
    shape: Shape = block.part.settings
    rows = _table_rows(block, shape.columns) if shape.kind == "table" else _parallel_rows(block)
    segments, prefix = [], id_prefix(block.part.name)
    opens = DOCUMENT if block.owned.start == 1 else 0
    for line, (source, target, dropped) in enumerate(rows, start=block.first):
        if source is None:
            continue
        if not source and not target:
            opens = max(opens, PARAGRAPH)
            continue
        if line in block.owned:
            sentence = None if dropped else source or None
            place = shape.part, (line - 1) // CHUNK + 1, line, line, f"{prefix}{line}", opens
            segments.append(Segment(*place, sentence, None if target is None else source, target, dropped))
        opens = 0
    yield batch_of(segments)


def _parallel_rows(block: Block) -> Iterator[Row]:
    sources = map(cleaned, lines_in(block, "source"))
    if "target" not in block.data:
        yield from ((source, None, None) for source in sources)
        return
    pairs = zip_longest(sources, map(cleaned, lines_in(block, "target")))
    for line, (source, target) in enumerate(pairs, start=block.first):
        if (source and target is None) or (target and source is None):
            longer, shorter = (block.part.inputs[role].name for role in ("source", "target")[:: 1 if source else -1])
            raise InputError(
                f"{longer}, line {line}: the file goes on, but {shorter} has no such line. Line-parallel files must "
                'have equally many lines. If their sentences are not aligned yet, set `format = "documents"`.'
            )
        yield source or "", target or "", None


def _table_rows(block: Block, columns: Columns) -> Iterator[Row]:
    lines, taken = lines_in(block, "text"), 0
    for index, line in enumerate(lines):
        if index < taken:
            yield None, None, None
            continue
        found, size = _row_at(lines[index : index + ROW_LINES], columns)
        cells, taken = list(map(cleaned, found)), index + size
        if not cleaned(line) or (cells and not any(cells)):
            yield "", "", None
        elif block.first + index < columns.first_line:
            yield cleaned(line), "", "heading"
        elif len(cells) <= max(columns.source, columns.target) or any(cells[columns.width :]):
            yield cleaned(line), "", "malformed"
        else:
            yield cells[columns.source], cells[columns.target], None


def _row_at(lines: list[str], columns: Columns) -> tuple[list[str], int]:
    """The first row's cells, and its number of lines.

    A spreadsheet quotes a cell that holds a line break or a tab. Raw text has stray quotation marks, so they count
    as quoting only where some line lacks the right number of cells without them.
    """
    cells = cells_of(lines[0], columns.separator, columns.quoted)
    if len(columns.separator) == 1 and (lines[0].startswith('"') or f'{columns.separator}"' in lines[0]):
        for size in range(1, len(lines) + 1):
            if quoted := cells_of(" ".join(lines[:size]), columns.separator, quoted=True):
                widths = {len(cells_of(line, columns.separator, columns.quoted)) for line in lines[:size] if line}
                return (quoted, size) if len(quoted) == columns.width and widths != {columns.width} else (cells, 1)
    return cells, 1
