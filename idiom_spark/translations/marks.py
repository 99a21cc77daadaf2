"""Readable sentences, and where an expression lies in them."""

import html

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import (
    Array,
    Coded,
    expand,
    marked,
    offsets_by,
    offsets_of,
    pack,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.schemas.packed import GAP, MARK, POSITION_BITS, SEPARATOR, TOKEN_RECORD

_CLOSES = r"^([.,;:!?%)\]}…،؛؟。，]+|['’](s|re|ve|ll|d|m|t)|n['’]t)$"
_OPENS = r"^([(\[{¿¡]|\pL['’]|\pL*qu['’])$"


def source_texts(text: pa.Array, tokens: pa.Array, positions: Array, size: Array) -> tuple[pa.Array, pa.Array]:
    """The sentences of packed `text`, with marks on each expression's `size` words and its verb's particle."""
    words, offsets = unpack(text, SEPARATOR)
    row, slot = expand(np.zeros_like(size), size)
    is_marked = marked(offsets[row] + (positions[row] >> slot * POSITION_BITS & 2**POSITION_BITS - 1), len(words))
    records, _ = unpack_records(tokens, TOKEN_RECORD)
    is_marked |= is_marked[np.arange(len(words)) + records["verb"]]
    # The first word of a contraction holds all its letters.
    holder = np.maximum.accumulate(np.where(records["surface_width"] < 0, 0, np.arange(len(words))))
    return marked_texts(words, offsets, marked(holder[is_marked], len(words)))


def target_texts(target: pa.Array, passage: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The tokens of `target` as running text, marked as in `passage`."""
    with_marks = pa.array(map(_in_sentence, target.to_pylist(), passage.to_pylist()), pa.string())
    tokens, offsets = unpack(with_marks, " ")
    types = Coded.of(tokens)
    plain = pa.array([html.unescape(token.removeprefix(MARK)) for token in types.values], pa.string())

    def matching(pattern: str) -> Array:
        return pc.match_substring_regex(plain, pattern).to_numpy(zero_copy_only=False)[types.codes]

    is_quote, is_joiner = matching('^"$'), matching("^@[-,.]@$")
    quotes = offsets_of(is_quote)
    is_odd = (quotes[1:] - quotes[offsets[rows_of(offsets)]]) % 2 == 1
    closes = matching(_CLOSES) | is_quote & ~is_odd | is_joiner
    clings = matching(_OPENS) | is_quote & is_odd | is_joiner | np.roll(closes, -1)
    words = pc.replace_substring_regex(plain, "^@([-,.])@$", r"\1").take(types.codes)
    spaced = pc.binary_join_element_wise(words, pa.array([" ", ""]).take(clings.astype(np.int8)), "")
    return marked_texts(spaced, offsets, types.numbers(lambda token: token.startswith(MARK), bool))


def _in_sentence(target: str, passage: str) -> str:
    sentence, start = f" {target} ", 0
    for stretch in f" {passage} ".split(GAP):
        plain = stretch.replace(MARK, "")
        if (found := sentence.find(plain, start)) >= 0:
            sentence, start = sentence[:found] + stretch + sentence[found + len(plain) :], found + len(stretch) - 1
    return sentence[1:-1]


def marked_texts(words: pa.Array, offsets: Array, is_marked: Array) -> tuple[pa.Array, pa.Array]:
    """`words` bring their own spaces. Each marked word is one span."""
    starts = offsets_of(pc.utf8_length(words).to_numpy())
    shown = np.flatnonzero(is_marked)
    row = rows_of(offsets)[shown]
    start = starts[shown] - starts[offsets[row]]
    end = start + pc.utf8_length(pc.utf8_rtrim(words.take(shown), " ")).to_numpy()
    spans = pc.binary_join_element_wise(pa.array(start).cast(pa.string()), pa.array(end).cast(pa.string()), "-")
    return pc.utf8_rtrim(pack(words, offsets, ""), " "), pack(spans, offsets_by(row, len(offsets) - 1), " ")
