"""GIZA++ and MGIZA A3 files: a header, one sentence, and the other with its links in braces."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.lookalikes import refuse_lookalike
from idiom_spark.corpus.pairs import Aligned, Line, Links, Tokens, pair_rows, range_problems, selected
from idiom_spark.corpus.text import lines_of, tokens_without_controls
from idiom_spark.execution.arrays import Array, marked, rows_of

_HEADER = r"^#?\s*Sentence pair \((?P<number>\d+)\)(?P<scored> source length)?"
_BRACED = r"^NULL \(\{( +\d+)* +\}\)( +[^ ]+ +\(\{( +\d+)* +\}\))*$"


def read_giza(block: Block) -> Iterator[pa.RecordBatch]:
    """The rows of the block's sentence pairs, and of those that are malformed."""
    settings: Aligned = block.part.settings
    (role,) = block.data
    lines = tokens_without_controls(lines_of(block, role, settings.encoding))
    refuse_lookalike(block, role)
    headers = pc.extract_regex(lines, _HEADER)
    is_header = headers.is_valid().to_numpy(zero_copy_only=False)
    padded = pa.concat_arrays([lines, pa.array(["", ""])])

    # Text that no header accounts for counts as one faulty record, so that nothing is dropped unseen.
    covered = is_header | _shifted(is_header, 1) | _shifted(is_header, 2)
    stray = ~covered & pc.not_equal(lines, "").to_numpy(zero_copy_only=False)
    starts = np.flatnonzero(is_header | (stray & ~_shifted(stray, 1)))
    starts = starts[~_is_runner_up(starts, headers, padded)]
    well_formed = is_header[starts] & pc.match_substring_regex(padded.take(starts + 2), _BRACED).to_numpy(False)
    problems = {
        index: (
            "the header is not followed by a sentence and a line like `NULL ({ }) word ({ 1 })`"
            if is_header[starts[index]]
            else f"found {lines[starts[index]].as_py()[:40]!r} where a header like `# Sentence pair (1)` belongs",
            0,
        )
        for index in np.flatnonzero(~well_formed).tolist()
    }
    plain = Line.of(padded.take(starts + 1))
    braced, links = _braced(Tokens.of(pc.if_else(well_formed, padded.take(starts + 2), "")))
    for pair, (cause, _) in range_problems(links, braced.sizes, plain.sizes, first_index=1).items():
        problems.setdefault(pair, (cause, 0))

    source, target = braced, plain
    if role == "reverse_giza":
        source, target, links = (
            Tokens.of(padded.take(starts + 1)),
            Line.of(braced.joined()),
            Links(links.pair, links.target, links.source),
        )
    names = pc.struct_field(headers, "number").take(starts)
    yield from pair_rows(block, block.first + starts, names, source, target, [links], problems, cut_by_giza=True)


def _is_runner_up(starts: Array, headers: pa.Array, lines: pa.Array) -> Array:
    """Which records repeat the pair before them: `-nbestalignments` writes one for each alignment, the best first."""
    before = np.maximum(starts - 3, 0)
    numbers, scored = (pc.struct_field(headers, name) for name in ("number", "scored"))
    is_again = pc.and_(pc.equal(numbers.take(starts), numbers.take(before)), pc.not_equal(scored.take(starts), ""))
    again = np.flatnonzero(is_again.fill_null(False).to_numpy(zero_copy_only=False) & (starts >= 3))
    is_same = pc.equal(lines.take(starts[again] + 1), lines.take(starts[again] - 2)).to_numpy(zero_copy_only=False)
    return marked(again[is_same], len(starts))


def _shifted(flags: Array, by: int) -> Array:
    return np.concatenate([np.zeros(by, bool), flags])[: len(flags)]


def _braced(cells: Tokens) -> tuple[Tokens, Links]:
    """The words and links of lines like `NULL ({ }) ja ({ 1 })`.

    `({`, `})` and `NULL` can be words too, so position decides: only a word is followed by an opening brace.
    """
    pair, is_brace = rows_of(cells.offsets), cells.tokens.isin({"({"})
    opens = is_brace & ~np.roll(is_brace, -1)
    is_word = np.roll(opens, -1)
    is_null = marked(cells.offsets[:-1][cells.sizes > 0], len(pair))
    position = np.cumsum(is_word, dtype=np.int64)
    position = position - position[cells.offsets[:-1][pair]] - 1
    types = cells.tokens.dictionary
    digits = pc.if_else(pc.ascii_is_decimal(types), pc.utf8_slice_codeunits(types, 0, 7), "-1")
    number = digits.cast(pa.int32()).to_numpy()[cells.tokens.codes]
    words, links = np.flatnonzero(is_word & ~is_null), np.flatnonzero(~is_word & (number >= 0) & (position >= 0))
    tokens = selected(cells.tokens, words, pair[words], len(cells.sizes))
    return tokens, Links(pair[links], position[links], number[links] - 1)
