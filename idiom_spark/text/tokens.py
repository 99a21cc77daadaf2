"""The tokens and words of plain text.

The patterns mean the same to Arrow and to the `regex` package, so a whole column and one string are cut alike.
"""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc
import regex

IS_WORD = r"[\pL\pN]"
# Combining marks and joiners stand inside Russian, Hebrew, Arabic, Persian and Indic words.
_LETTER = "[\\pL\\pM\\pN\u200c\u200d]"
# A number such as 1,000.5, a word with its inner hyphens and apostrophes, or any one other character
TOKEN = rf"\pN+(?:[.,]\pN+)+|{_LETTER}+(?:[-'’]{_LETTER}+)*|\S"
INVISIBLE = "[\x00-\x08\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060]"
SENTENCE_ENDS = tuple(".!?؟۔।。！？")

# The words inside the tokens. Writers and tokenisers disagree on hyphens and apostrophes, so `e-mail` is two.
WORD = regex.compile(f"{IS_WORD}{_LETTER}*")

_TOKEN, _INVISIBLE = regex.compile(TOKEN), regex.compile(INVISIBLE)
_WORD_OR_SIGN = regex.compile(rf"{WORD.pattern}|[^\s\-‐‑'’.]")


def tokens(text: str) -> list[str]:
    """The tokens of one text, tokenised already or not."""
    return _TOKEN.findall(visible(text))


def spaced_tokens(strings: pa.Array) -> pa.Array:
    """Each string of a column with a space after each of its tokens. The strings must hold no whitespace."""
    return pc.replace_substring_regex(pc.replace_substring_regex(strings, INVISIBLE, ""), TOKEN, r"\0 ")


def words_and_signs(text: str) -> list[str]:
    """Words and punctuation marks, the same however the text was tokenised: `U.S.-made` is `U`, `S` and `made`."""
    return _WORD_OR_SIGN.findall(visible(text))


def visible(text: str) -> str:
    """The text without soft hyphens, direction marks and other characters that have no width."""
    return _INVISIBLE.sub("", text)


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for these words or phrases, in any case, where they are no part of a longer token."""
    listed = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return rf"(?<![\w'-])(?i:{listed})(?![\w'-])"
