"""The files `originals`, in which `prepare` keeps each translation as it was written and where it stood."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.text import lines_of
from idiom_spark.errors import InputError
from idiom_spark.schemas.packed import SPACE_IN_NAME
from idiom_spark.translations.tables import ORIGINALS

LAYOUT = Layout(lines=20_000)
_LINE = r"^(?P<file>[^\t]+):(?P<line>\d{1,12})\t(?P<written>.*)$"


def read_originals(block: Block) -> Iterator[pa.RecordBatch]:
    """The block's `settings` are the part that holds the pairs, and the encoding."""
    part, encoding = block.part.settings
    lines = lines_of(block, "originals", encoding)
    found, is_filled = pc.extract_regex(lines, _LINE), pc.not_equal(lines, "")
    if (wrong := pc.index(pc.and_(found.is_null(), is_filled), True).as_py()) >= 0:
        raise InputError(
            f"{block.part.name}, line {block.first + wrong}: found {lines[wrong].as_py()[:40]!r}, but a line of "
            "`originals` has FILE:LINE, a tab and the text. Run `prepare` again, or drop `originals` from the config."
        )
    file, cited_line, written = found.flatten()
    file = pc.replace_substring(file, SPACE_IN_NAME, " ")
    numbers = block.first + np.arange(len(lines))
    rows = ORIGINALS.batch(len(lines), pair_part=part, line=numbers, file=file, cited_line=cited_line, written=written)
    yield rows.filter(is_filled)
