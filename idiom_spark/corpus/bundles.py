"""Many small files as one block. A reader takes milliseconds for a block, however few lines it has."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
import pyarrow as pa

from idiom_spark.corpus.lines import Block, Layout
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import offsets_of

Handler = Callable[[Block], Iterable[pa.RecordBatch]]

# A file is small if this many like it fit into a block.
FEWEST_IN_BUNDLE = 4


def read_bundled(blocks: Iterable[Block], layout: Layout, handle: Handler) -> Iterator[pa.RecordBatch]:
    """The rows that `handle` makes of each block, which name their `part` and `line`."""

    def kind_of(block: Block) -> object:
        sizes = {data.count(b"\n") for data in block.data.values()} if block.first == 1 else set()
        # A file of one line may be a large one whose lines end in a carriage return.
        is_small = len(sizes) == 1 and 1 < sizes.pop() <= layout.lines // FEWEST_IN_BUNDLE
        kind = layout.kind(block) if is_small and layout.kind else None
        return kind is not None and (kind, block.part.settings, list(block.data))

    for kind, alike in groupby(blocks, kind_of):
        held: list[Block] = []
        lines = 0
        for block in alike:
            held.append(block)
            lines += _lines(block) if kind else layout.lines
            if lines >= layout.lines:
                yield from _read_together(held, layout.divider, handle)
                held, lines = [], 0
        yield from _read_together(held, layout.divider, handle)


def _lines(block: Block) -> int:
    return next(iter(block.data.values())).count(b"\n")


def _read_together(blocks: list[Block], divider: bytes, handle: Handler) -> Iterable[pa.RecordBatch]:
    if len(blocks) < 2:
        return (rows for block in blocks for rows in handle(block))
    if (rows := _rows_of_bundle(blocks, divider, handle)) is not None:
        return rows
    # A message names a file and a line, so the file that it is about must be read by itself.
    halves = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    return (rows for half in halves for rows in _read_together(half, divider, handle))


def _rows_of_bundle(blocks: list[Block], divider: bytes, handle: Handler) -> list[pa.RecordBatch] | None:
    sizes, parts = np.array(list(map(_lines, blocks))), np.array([block.part.id for block in blocks])
    lines_before = offsets_of(sizes + divider.count(b"\n"))
    data = {role: divider.join(block.data[role] for block in blocks) for role in blocks[0].data}
    try:
        batches = list(filter(len, handle(replace(blocks[0], owned=range(1, lines_before[-1] + 1), data=data))))
    except InputError:
        return None
    found = []
    for rows in batches:
        file = np.searchsorted(lines_before, rows["line"].to_numpy()) - 1
        line = rows["line"].to_numpy() - lines_before[file]
        for name, values in (("part", parts[file]), ("line", line)):
            rows = rows.set_column(rows.schema.get_field_index(name), name, pa.array(values))
        found.append(rows if (line <= sizes[file]).all() else rows.filter(line <= sizes[file]))
    # Where a part has several files, a problem names the one that has it.
    names_files = len(data) > 1 and any(rows["problem"].null_count < len(rows) for rows in found)
    return None if names_files else found
