"""Readable sentences, and where an expression lies in them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import (
    Array,
    Coded,
    distinct,
    matches,
    offsets_by,
    offsets_of,
    pack,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.schemas.packed import SEPARATOR, TOKEN_RECORD, words_at

_CLOSES = r"(?i)^([.,;:!?%)\]}…،؛؟”]+|['’](s|re|ve|ll|d|m|t)|n['’]t)$"
_OPENS = r"(?i)^([(\[{¿¡„$£]|\pL['’]|\pL*qu['’])$"
CONTRACTED = "s", "t", "ll", "re", "ve"
ELIDED = r"(?i)^([cdjlmnst]|\pL*qu|aujourd)$"
_OTHER_SPACE = r"[\t\x{a0}\x{2000}-\x{200a}\x{202f}\x{3000}]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー\x{3000}-\x{303f}\x{ff00}-\x{ffef}]"


def running_texts(text: pa.Array) -> pa.Array:
    """The parses' packed `text`, as it was written."""
    return pc.utf8_rtrim(pc.replace_substring(text, SEPARATOR, ""), " ")


def source_marks(parses: pa.RecordBatch, sentence: Array, positions: Array, size: Array) -> pa.Array:
    """The marks of each occurrence's words and its verb's particle. `sentence` is its row of `parses`."""
    words, offsets = unpack(parses["text"], SEPARATOR)
    records, _ = unpack_records(parses["tokens"], TOKEN_RECORD)
    occurrence, position = words_at(positions, size)
    word, particles = offsets[sentence[occurrence]] + position, np.flatnonzero(records["verb"])
    verb, particle = matches(word, particles + records["verb"][particles])
    occurrence, word = np.append(occurrence, occurrence[verb]), np.append(word, particles[particle])
    # The first word of a contraction holds all its letters.
    holder = np.maximum.accumulate(np.where(records["surface_width"] < 0, 0, np.arange(len(words))))
    codes = distinct(occurrence << 32 | holder[word])
    return pack(_spans(words, offsets, codes & 2**32 - 1), offsets_by(codes >> 32, len(sentence)), " ")


def detokenised(target: pa.Array) -> pa.Array:
    """Tokens that spaces separate, as running text. Only spaces are taken out."""
    strings, offsets = unpack(target, " ")
    tokens = Coded.of(strings)
    is_first = np.diff(rows_of(offsets), prepend=-1) != 0

    def following(flags: Array) -> Array:
        return np.roll(flags & ~is_first, -1)

    is_quote = tokens.isin('"')
    quotes = offsets_of(is_quote)
    is_odd = (quotes[1:] - quotes[offsets[rows_of(offsets)]]) % 2 == 1
    # An apostrophe that was cut off on both sides: `l ' eau`, `Europe ' s`.
    after_elision = np.roll(tokens.matches(ELIDED), 1) & ~is_first
    joins = tokens.isin("'’") & (after_elision | following(tokens.isin(CONTRACTED)))
    joins |= tokens.isin("/")
    closes = tokens.matches(_CLOSES) | is_quote & ~is_odd | joins | tokens.matches(f"^{_UNSPACED}")
    clings = tokens.matches(_OPENS) | is_quote & is_odd | joins | following(closes) | tokens.matches(f"{_UNSPACED}$")
    spaced = pc.binary_join_element_wise(strings, pa.array([" ", ""]).take(clings.astype(np.int8)), "")
    return pc.utf8_rtrim(pack(spaced, offsets, ""), " ")


def pair_texts(pairs: pa.RecordBatch) -> pa.Array:
    """The running text of each pair's target."""
    written = pairs["written"]
    return pc.coalesce(written, detokenised(pairs["target"])) if written.null_count else written


def token_marks(texts: pa.Array, tokens: Coded, offsets: Array, owner: Array, shown: Array, size: int) -> pa.Array:
    """The marks of `size` sets of tokens. There are none where a text and its tokens differ in more than spaces."""
    owner, shown = np.divmod(distinct(owner << 32 | shown), 2**32)
    octets, _ = unpack_records(pc.replace_substring_regex(texts, _OTHER_SPACE, " "), np.uint8)
    starts = offsets_of(pc.utf8_length(texts).to_numpy())
    filled = np.flatnonzero(octets[octets & 0xC0 != 0x80] != ord(" "))  # by code point
    before, lengths, text = np.searchsorted(filled, starts), offsets_of(tokens.lengths()), rows_of(offsets)[shown]
    fits = (np.diff(before) == np.diff(lengths[offsets]))[text] & (lengths[shown + 1] > lengths[shown])
    shown, owner, text = shown[fits], owner[fits], text[fits]
    shift = before[text] - lengths[offsets[text]]
    start, last = filled[lengths[shown] + shift], filled[lengths[shown + 1] + shift - 1]
    marks = pack(_written(start - starts[text], last + 1 - starts[text]), offsets_by(owner, size), " ")
    return pc.if_else(pc.equal(marks, ""), None, marks)


def marked_texts(words: pa.Array, offsets: Array, is_marked: Array) -> tuple[pa.Array, pa.Array]:
    """`words` bring their own spaces. Each marked word is one span."""
    shown = np.flatnonzero(is_marked)
    marks = pack(_spans(words, offsets, shown), offsets_by(rows_of(offsets)[shown], len(offsets) - 1), " ")
    return pc.utf8_rtrim(pack(words, offsets, ""), " "), marks


def _spans(words: pa.Array, offsets: Array, shown: Array) -> pa.Array:
    starts = offsets_of(pc.utf8_length(words).to_numpy())
    start = starts[shown] - starts[offsets[rows_of(offsets)[shown]]]
    return _written(start, start + pc.utf8_length(pc.utf8_rtrim(words, " ")).to_numpy()[shown])


def _written(start: Array, end: Array) -> pa.Array:
    spans = pc.dictionary_encode(pa.array(start << 32 | end))
    ends = (pa.array(each).cast(pa.string()) for each in np.divmod(spans.dictionary.to_numpy(), 2**32))
    return pc.binary_join_element_wise(*ends, "-").take(spans.indices)


def without_inner_spaces(phrase: str) -> str:
    """A phrase as it is written in a script that has no spaces between words."""
    is_spaced = max(phrase, default="") < "\u0e00"  # where the first of those scripts begins
    return phrase if is_spaced else pc.replace_substring_regex(phrase, f"({_UNSPACED}) ", r"\1").as_py()
