"""Bytes to lines, and tokens to the letters that identify a sentence."""

import codecs
import html
import re
import unicodedata
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.lines import head_of, line_ends
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded, hashes, unpack_records

# GIZA++ cuts sentences after about 100 tokens, so a long sentence also goes by its first letters.
CUT_TOKENS = (100, 101)
PREFIX_LETTERS = 200


# Control characters, line separators and non-characters, as part of a character class for both `re` and Arrow.
CONTROLS = "\\x00-\\x08\\x0b-\\x1f\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufffe\uffff"
_ESCAPE = re.compile(r"&#?\w+;|^@([-,.])@$|^-[LR][RSC]B-$", re.IGNORECASE)
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
# Tokenisers rewrite quotes and dashes, and subword splitters add marks.
_NO_LETTER = re.compile(rf"""@@$|[\s{CONTROLS}\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff▁"'`´«»‹›‘-‟]""")
_DASH = re.compile(r"[\u2010-\u2015\u2212]")


def utf8(block: Block, role: str, encoding: str) -> bytes:
    """One file's share of a block as valid UTF-8, without byte order marks and the CRs of CRLF."""
    data, name = block.data[role], block.part.inputs[role].name
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = block.first + data.count(b"\n", 0, error.start)
        raise InputError(f"{name}, line {line}: {_why_undecodable(data, error)}") from None
    if encoding != "utf-8" or "\ufeff" in text:
        data = text.replace("\ufeff", "").encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
        if block.first == 1 and data.count(b"\n") == 1 and b"\r" in data:
            raise InputError(f"{name}, line 1: the lines end in CR alone. Save the file with LF or CRLF line ends.")
    return data


def opening(block: Block, role: str, encoding: str) -> str:
    """The first whole lines of the block's file, which show its format. Bad bytes are for `utf8` to refuse."""
    data = head_of(block.head.get(role) or block.data[role])
    return data.decode(encoding, "replace").replace("\ufeff", "")


def _why_undecodable(data: bytes, error: UnicodeDecodeError) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the file is UTF-16. Convert it to UTF-8."
    if data.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PK\x03\x04")):
        return "the file is compressed, but its name does not end in .gz or .bz2. Rename or unpack it."
    return (
        f"byte 0x{data[error.start]:02x} is not valid {error.encoding.upper()}. "
        'If the file has another encoding, name it, as in `encoding = "latin-1"` under [reading] or [[alignments]].'
    )


def strings_between(data: bytes | memoryview, bounds: Array) -> pa.Array:
    """A view of `data`, which is valid UTF-8, without a copy."""
    return pa.Array.from_buffers(pa.large_string(), len(bounds) - 1, [None, pa.py_buffer(bounds), pa.py_buffer(data)])


def lines_of(block: Block, role: str, encoding: str) -> pa.Array:
    """The lines, without spaces at either end."""
    data = utf8(block, role, encoding)
    bounds = np.concatenate([[0], line_ends(data)])
    return pc.ascii_trim_whitespace(strings_between(data, bounds)).cast(pa.string())


def holds(strings: pa.Array, characters: str) -> bool:
    """Whether any string has a character of a class. Printable ASCII, which is most of a text, is not searched."""
    octets, _ = unpack_records(strings, np.uint8)
    octets = octets[octets - np.uint8(ord(" ")) > ord("~") - ord(" ")]  # lower bytes wrap around
    whole = strings_between(octets.data, np.array([0, len(octets)], np.int64))
    return bool(pc.match_substring_regex(whole, f"[{characters}]")[0].as_py())


def without_controls(words: pa.Array) -> pa.Array:
    """Words without the characters that would break a line of output, a workbook or our own separators."""
    if not holds(words, CONTROLS):
        return words
    return pc.ascii_trim_whitespace(pc.replace_substring_regex(words, f"[{CONTROLS}]", ""))


def tokens_without_controls(lines: pa.Array) -> pa.Array:
    """Lines of tokens without control characters. A token of nothing else becomes U+FFFD, as links count it."""
    if not holds(lines, CONTROLS):
        return lines
    for _ in range(2):  # two neighbours share the space between them, so one pass finds every other
        lines = pc.replace_substring_regex(lines, rf"(^|[ \t])[{CONTROLS}]+([ \t]|$)", "\\1\ufffd\\2")
    return without_controls(lines)


def unescape(token: str) -> str:
    """Undo the escapes of Moses and the Penn Treebank."""
    return _ESCAPE.sub(lambda found: found[1] or _BRACKETS.get(found[0].lower()) or html.unescape(found[0]), token)


def letters_of(tokens: Coded) -> Coded:
    """What is left of each token after any tokeniser, lowercaser and escaper."""
    return tokens.map(_letters, only="[^a-zA-Z0-9]").apply(pc.ascii_lower)


@lru_cache(maxsize=2**18)
def _letters(token: str) -> str:
    kept = _NO_LETTER.sub("", _DASH.sub("-", unescape(token)))
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", kept).casefold())
    return folded.replace(" ", "").replace("i\u0307", "i").replace("ı", "i")  # lowercasers disagree on Turkish i


def prefix_ids_of(texts: pa.Array) -> Array:
    return hashes(pc.binary_join_element_wise(pc.utf8_slice_codeunits(texts, 0, PREFIX_LETTERS), "…", ""))
