"""Move links from the aligner's tokens to the parser's words, and read off what each word and occurrence became."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.arrays import (
    Array,
    distinct,
    expand,
    flatten,
    marked,
    offsets_by,
    offsets_of,
    pack,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.exchange import CHUNK_ROWS, concatenated, summed, to_cell
from idiom_spark.packed import GAP, LINK_RECORD, MARK, POSITION_BITS, SEPARATOR, TOKEN_RECORD, WIDTH_RECORD, View
from idiom_spark.sources.pairs import Aligned, Links
from idiom_spark.sources.symmetrise import symmetrise
from idiom_spark.tables import ALIGNED_OCCURRENCES, LINKS

PASSAGE_CONTEXT = 2
MAX_HELD_COUNTS = 2_000_000
_ROW = 1 << 32  # more than any sentence's letters


def link_rows(joined: DataFrame, alignments: Mapping[int, Aligned], passages: bool) -> DataFrame:
    """The links table: counts for the lexicon, and a row for each occurrence in each pair."""

    def count_and_read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        held: list[pa.RecordBatch] = []
        for batch in batches:
            for alignment in pc.unique(batch["alignment"]).to_pylist():
                linked = link_words(batch.filter(pc.equal(batch["alignment"], alignment)), alignments[alignment])
                held.append(_counts(linked))
                yield LINKS.batch(1, occurrences=to_cell(_occurrences(linked, passages)))
            if sum(map(len, held)) > MAX_HELD_COUNTS:
                yield from _summed(held)
                held = []
        yield from _summed(held)

    return joined.transform(LINKS.from_batches, count_and_read)


@dataclass(frozen=True)
class Linked:
    """A batch of pairs whose links run from parsed words to target tokens. Both are indexed across the batch."""

    pairs: pa.RecordBatch
    language: str
    words: pa.DictionaryArray
    word_offsets: Array
    seen: Array  # whether the aligner saw the word
    targets: pa.DictionaryArray
    target_offsets: Array
    link_word: Array  # sorted
    link_target: Array

    def translations(self, index: Array) -> pa.Array:
        return pc.utf8_lower(self.targets.dictionary).take(self.targets.indices.to_numpy()[index])


def link_words(pairs: pa.RecordBatch, settings: Aligned) -> Linked:
    words, word_offsets = unpack(pairs["words"], SEPARATOR)
    targets, target_offsets = unpack(pairs["target"], " ")
    tokens, _ = unpack_records(pairs["tokens"], TOKEN_RECORD)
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

    # What a separated particle is linked to translates its verb.
    particle = np.flatnonzero(tokens["verb"][word])
    word = np.concatenate([word, word[particle] + tokens["verb"][word[particle]]])
    codes = distinct(word * _ROW + np.concatenate([target, target[particle]]))
    seen = (end > start) & (start < source_end[source_offsets[1:] - 1][word_pair])
    return Linked(
        pairs,
        settings.language,
        pc.dictionary_encode(words),
        word_offsets,
        seen,
        pc.dictionary_encode(targets),
        target_offsets,
        *np.divmod(codes, _ROW),
    )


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


def _counts(linked: Linked) -> pa.RecordBatch:
    word, target = linked.words.indices.to_numpy().astype(np.int64), linked.targets.indices.to_numpy()
    unlinked = linked.seen & ~marked(linked.link_word, len(word))
    codes = np.concatenate([word[linked.link_word] * _ROW + target[linked.link_target] + 1, word[unlinked] * _ROW])
    codes, counts = np.unique(codes, return_counts=True)
    word, target = np.divmod(codes, _ROW)
    return pa.record_batch(
        {
            "language": pa.repeat(linked.language, len(codes)),
            "word": linked.words.dictionary.take(word),
            "translation": pc.utf8_lower(linked.targets.dictionary).take(pa.array(target - 1, mask=target == 0)),
            "count": counts,
        }
    )


def _summed(counts: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    if counts:
        sums = summed(concatenated(counts), ["language", "word", "translation"])
        for start in range(0, len(sums), CHUNK_ROWS):
            yield LINKS.batch(1, counts=to_cell(sums[start : start + CHUNK_ROWS]))


def _occurrences(linked: Linked, passages: bool) -> pa.RecordBatch:
    found, offsets = flatten(linked.pairs["occurrences"])
    pair, size = rows_of(offsets), len(found)
    sizes = pc.count_substring(found.field("key"), SEPARATOR).to_numpy()
    occurrence, slot = expand(np.zeros_like(sizes), sizes)
    position = found.field("positions").to_numpy()[occurrence] >> (slot * POSITION_BITS) & (2**POSITION_BITS - 1)
    word = linked.word_offsets[pair[occurrence]] + position
    link_offsets = offsets_by(linked.link_word, len(linked.words))
    entry, link = expand(link_offsets[word], link_offsets[word + 1])
    target = linked.link_target[link]
    per_word = pack(linked.translations(target), offsets_by(entry, len(word)), " ")
    owner, token = np.divmod(distinct(occurrence[entry] * _ROW + target), _ROW)
    rows = ALIGNED_OCCURRENCES.batch(
        size,
        language=linked.language,
        **{name: found.field(name) for name in ("key", "inner", "positions")},
        targets=pack(per_word, offsets_of(sizes), SEPARATOR),
        target_count=np.bincount(owner, minlength=size),
        passage=_passages(linked, pair[owner], owner, token, size) if passages else None,
        **{name: linked.pairs[name].take(pair) for name in ("parse_id", "part", "line")},
    )
    return rows.filter(~marked(occurrence[~linked.seen[word]], size))


def _passages(linked: Linked, pair: Array, owner: Array, token: Array, size: int) -> pa.Array:
    """Each occurrence's linked tokens in their context."""
    same_owner = np.diff(owner, prepend=-1) == 0
    stop = np.minimum(token + PASSAGE_CONTEXT + 1, linked.target_offsets[pair + 1])
    floor = np.where(same_owner, np.roll(stop, 1), linked.target_offsets[pair])
    start = np.maximum(token - PASSAGE_CONTEXT, floor)
    after_gap = same_owner & (start > floor)
    window, shown = expand(start - after_gap, stop)
    codes, wanted = owner[window] * _ROW + shown, np.append(owner * _ROW + token, -1)
    is_linked = wanted[np.searchsorted(wanted[:-1], codes)] == codes
    plain = linked.targets.dictionary
    vocabulary = pa.concat_arrays([plain, pc.binary_join_element_wise(MARK, plain, ""), pa.array([GAP])])
    code = linked.targets.indices.to_numpy()[shown] + is_linked * len(plain)
    return pack(
        vocabulary.take(np.where(shown < start[window], 2 * len(plain), code)), offsets_by(owner[window], size), " "
    )
