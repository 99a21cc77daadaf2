"""Read off what each word and each occurrence is linked to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.corpus.exchange import gather
from idiom_spark.corpus.join import one_parse_each
from idiom_spark.corpus.overlap import is_tokenised_alike, move_alike, move_by_letters, surface_widths
from idiom_spark.corpus.pairs import Aligned
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    distinct,
    expand,
    flatten,
    hashes,
    marked,
    occurrences_in,
    offsets_by,
    offsets_of,
    pack,
    pack_records,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.execution.cells import to_cell
from idiom_spark.schemas import ALIGNED_OCCURRENCES, LINKS
from idiom_spark.schemas.packed import GAP, MARK, POSITION_BITS, SEPARATOR, TOKEN_RECORD

PARSE_COLUMNS = ("words", "tokens", "occurrences")
PASSAGE_CONTEXT = 2
_BITS = 32  # two indexes share a number, which sorts faster than two
_LOW = (1 << _BITS) - 1


def link_rows(sides: Sequence[DataFrame], alignments: Mapping[int, Aligned], passages: bool, buckets: int) -> DataFrame:
    """The links table, of the join's two sides: counts for the lexicon, and a row for each occurrence in each pair."""

    def count_and_read(placed: pa.RecordBatch, parses: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
        if parses is None:
            return
        chosen = one_parse_each(parses)
        parse = pc.index_in(placed["sentence_id"], parses["sentence_id"].take(chosen)).fill_null(-1).to_numpy()
        parse, alignment = np.append(chosen, -1)[parse], placed["alignment"].to_numpy()
        words, offsets = unpack(parses["words"], SEPARATOR)
        coded = Coded.of(words)
        analyses = parses.select(["parse_id", "tokens", "occurrences"]).append_column(
            "words", pack_records(coded.codes, offsets)
        )
        is_alike = is_tokenised_alike(placed, surface_widths(parses["tokens"]).take(parse.clip(0)))
        for each in distinct(alignment[parse >= 0]).tolist():
            own = np.flatnonzero((parse >= 0) & (alignment == each))
            own = own[np.argsort(~is_alike[own], kind="stable")]
            pairs, met = placed.take(own), analyses.take(parse[own])
            pairs = pa.record_batch([*pairs.columns, *met.columns], names=[*pairs.schema.names, *met.schema.names])
            linked = link_words(pairs, int(is_alike[own].sum()), coded.dictionary, alignments[each])
            found, counts = _occurrences(linked, passages), to_cell(_counts(linked, alignments[each].language))
            yield LINKS.block(found, language=alignments[each].language, counts=[counts])

    return gather(sides, count_and_read, LINKS, buckets, streamed="placed")


@dataclass(frozen=True)
class Linked:
    """A batch of pairs whose links run from parsed words to target tokens. Both are indexed across the batch."""

    pairs: pa.RecordBatch
    words: Coded
    word_offsets: Array
    seen: Array  # whether the aligner saw the word
    targets: Coded
    target_offsets: Array
    link_word: Array  # sorted
    link_target: Array

    @cached_property
    def translations(self) -> Coded:
        """By link."""
        lowercase = Coded.of(pc.utf8_lower(self.targets.dictionary))
        return lowercase[self.targets.codes[self.link_target]]


def link_words(pairs: pa.RecordBatch, alike: int, vocabulary: pa.Array, settings: Aligned) -> Linked:
    """The first `alike` pairs are tokenised as their parses are. `words` holds indexes into the vocabulary."""
    words, word_offsets = unpack_records(pairs["words"], np.int32)
    targets, target_offsets = unpack(pairs["target"], " ")
    same = move_alike(pairs[:alike], target_offsets, settings)
    other = move_by_letters(pairs[alike:], target_offsets[alike:], settings)
    word, target = np.append(same.word, other.word + word_offsets[alike]), np.append(same.target, other.target)

    # What a separated particle is linked to translates its verb.
    verb = unpack_records(pairs["tokens"], TOKEN_RECORD)[0]["verb"][word]
    particle = np.flatnonzero(verb)
    codes = word << _BITS | target
    codes = distinct(np.append(codes, codes[particle] + (verb[particle].astype(np.int64) << _BITS)))
    seen = np.append(same.seen, other.seen)
    return Linked(
        pairs,
        Coded(words, vocabulary),
        word_offsets,
        seen,
        Coded.of(targets),
        target_offsets,
        codes >> _BITS,
        codes & _LOW,
    )


def _counts(linked: Linked, language: str) -> pa.RecordBatch:
    word, translations = linked.words.codes.astype(np.int64) << _BITS, linked.translations
    unlinked = linked.seen & ~marked(linked.link_word, len(word))
    codes, counts = np.unique(
        np.append(word[linked.link_word] + translations.codes + 1, word[unlinked]), return_counts=True
    )
    words, target = Coded(codes >> _BITS, linked.words.dictionary).compact(), (codes & _LOW).astype(np.int32)
    return pa.record_batch(
        {
            "language": pa.DictionaryArray.from_arrays(np.zeros(len(codes), np.int32), [language]),
            "word": pa.DictionaryArray.from_arrays(words.codes.astype(np.int32), words.dictionary),
            "translation": pa.DictionaryArray.from_arrays(
                target, pa.concat_arrays([pa.array([""]), translations.dictionary])
            ),
            "count": counts.astype(np.int32),
        }
    )


def _occurrences(linked: Linked, passages: bool) -> pa.RecordBatch:
    found, offsets = flatten(linked.pairs["occurrences"])
    pair, size = rows_of(offsets), len(found)
    sizes = occurrences_in(found.field("key"), SEPARATOR)
    occurrence, slot = expand(np.zeros_like(sizes), sizes)
    position = found.field("positions").to_numpy()[occurrence] >> (slot * POSITION_BITS) & (2**POSITION_BITS - 1)
    word = linked.word_offsets[pair[occurrence]] + position
    link_offsets = offsets_by(linked.link_word, len(linked.seen))
    starts, stops = link_offsets[word], link_offsets[word + 1]
    entry, link = expand(starts, stops)
    per_word = pack(linked.translations[link].strings(), offsets_of(stops - starts), " ")
    codes = distinct(occurrence[entry] << _BITS | linked.link_target[link])
    owner, token = codes >> _BITS, codes & _LOW
    rows = ALIGNED_OCCURRENCES.batch(
        size,
        **{name: found.field(name) for name in ("key", "inner", "positions")},
        key_id=hashes(found.field("key")),
        targets=pack(per_word, offsets_of(sizes), SEPARATOR),
        target_count=np.bincount(owner, minlength=size),
        passage=_passages(linked, pair[owner], owner, token, size) if passages else None,
        **{name: linked.pairs[name].take(pair) for name in ("parse_id", "part", "line")},
    )
    unseen = occurrence[~linked.seen[word]]
    return rows.filter(~marked(unseen, size)) if len(unseen) else rows


def _passages(linked: Linked, pair: Array, owner: Array, token: Array, size: int) -> pa.Array:
    """Each occurrence's linked tokens in their context."""
    same_owner = np.diff(owner, prepend=-1) == 0
    stop = np.minimum(token + PASSAGE_CONTEXT + 1, linked.target_offsets[pair + 1])
    floor = np.where(same_owner, np.roll(stop, 1), linked.target_offsets[pair])
    start = np.maximum(token - PASSAGE_CONTEXT, floor)
    after_gap = same_owner & (start > floor)
    code = linked.targets.codes[expand(start - after_gap, stop)[1]]
    # A window ends at its `stop`. Its linked token may lie in an earlier one, but then no gap parts the two.
    windows, plain = offsets_of(stop - start + after_gap), linked.targets.dictionary
    code[windows[1:] - (stop - token)] += len(plain)
    code[windows[:-1][after_gap]] = 2 * len(plain)
    vocabulary = pa.concat_arrays([plain, pc.binary_join_element_wise(MARK, plain, ""), pa.array([GAP])])
    return pack(vocabulary.take(code), windows[offsets_by(owner, size)], " ")
