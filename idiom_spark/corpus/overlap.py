"""Move links from the aligner's tokens to the parser's words, by the letters that they share."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.pairs import Aligned, Links
from idiom_spark.corpus.symmetrise import symmetrise
from idiom_spark.execution.arrays import Array, expand, offsets_of, pack_records, rows_of, unpack_records
from idiom_spark.schemas.packed import LINK_RECORD, TOKEN_RECORD, WIDTH_RECORD, View

_ROW = 1 << 32  # more than any sentence's letters


@dataclass(frozen=True)
class Moved:
    """Links of a batch of pairs. Words and target tokens are indexed across the batch."""

    word: Array
    target: Array
    seen: Array  # by word: whether the aligner saw it


def surface_widths(tokens: pa.Array) -> pa.Array:
    """The `widths` of a pair that is tokenised just as each parse is. None has those of a contraction."""
    records, offsets = unpack_records(tokens, TOKEN_RECORD)
    widths = pack_records(records["surface_width"].astype(WIDTH_RECORD), offsets)
    has_contraction = np.minimum.reduceat(records["surface_width"], offsets[:-1]) < 0
    return pc.if_else(has_contraction, b"", widths)


def is_tokenised_alike(pairs: pa.RecordBatch, parse_widths: pa.Array) -> Array:
    is_whole = (pairs["view"].to_numpy() == View.SURFACE) & (pairs["shift"].to_numpy() == 0)
    return is_whole & pc.equal(pairs["widths"], parse_widths).to_numpy(zero_copy_only=False)


def move_alike(pairs: pa.RecordBatch, target_offsets: Array, settings: Aligned) -> Moved:
    """Most pairs have their parse's tokens, so that their links stay where they are."""
    widths, offsets = unpack_records(pairs["widths"], WIDTH_RECORD)
    links, has_letters = _directed_links(pairs, settings), widths > 0
    word = offsets[links.pair] + links.source
    kept = has_letters[word]
    return Moved(word[kept], (target_offsets[links.pair] + links.target)[kept], has_letters)


def move_by_letters(pairs: pa.RecordBatch, target_offsets: Array, settings: Aligned) -> Moved:
    tokens, word_offsets = unpack_records(pairs["tokens"], TOKEN_RECORD)
    widths, source_offsets = unpack_records(pairs["widths"], WIDTH_RECORD)
    view, shift = pairs["view"].to_numpy(), pairs["shift"].to_numpy()
    word_pair, source_pair = rows_of(word_offsets), rows_of(source_offsets)

    source_start, source_end = _spans(
        np.where(view[source_pair] == View.COUNTED, 1, widths), source_offsets, source_pair
    )
    by_words = np.where(view == View.COUNTED, np.diff(word_offsets) == np.diff(source_offsets), view == View.WORDS)
    # The words of `don't` spell their token, so unlike those of `zum` each has letters of its own in it.
    token = np.cumsum(tokens["surface_width"] >= 0) - 1
    spells_token = np.bincount(token, tokens["width"] - np.maximum(tokens["surface_width"], 0))[token] == 0
    as_word = by_words[word_pair] | (spells_token & (view[word_pair] != View.COUNTED))
    goes_on = ~as_word & (tokens["surface_width"] < 0)
    width = np.where(as_word, tokens["width"], tokens["surface_width"])
    width = np.where(goes_on, 0, np.where(view[word_pair] == View.COUNTED, 1, width))
    start, end = (bound + shift[word_pair] for bound in _spans(width, word_offsets, word_pair))
    # All words of a contraction lie where its token does.
    start = np.maximum.accumulate(np.where(goes_on, 0, start))

    links = _directed_links(pairs, settings)
    source = source_offsets[links.pair] + links.source
    first, stop = np.searchsorted(end, source_start, "right"), np.searchsorted(start, source_end, "left")
    link, word = expand(first[source], np.where(source_end > source_start, stop, 0)[source])
    link, word = link[end[word] > start[word]], word[end[word] > start[word]]
    target = (target_offsets[links.pair] + links.target)[link]
    return Moved(word, target, (end > start) & (start < source_end[source_offsets[1:] - 1][word_pair]))


def _spans(widths: Array, offsets: Array, rows: Array) -> tuple[Array, Array]:
    """Each token's first letter and the one after its last, on a line where the rows lie far apart."""
    so_far = offsets_of(widths)
    end = so_far[1:] + (np.arange(len(offsets) - 1) * _ROW - so_far[offsets[:-1]])[rows]
    return end - widths, end


def _directed_links(pairs: pa.RecordBatch, settings: Aligned) -> Links:
    def unpacked(column: str) -> Links:
        records, offsets = unpack_records(pairs[column].fill_null(b""), LINK_RECORD)
        return Links(rows_of(offsets), records["source"], records["target"])

    if settings.direction in ("source-to-target", "target-to-source"):
        return unpacked("links")
    return symmetrise(unpacked("links"), unpacked("reverse_links"), settings.direction)
