"""One use of an expression, in its text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from idiom_spark.text.tokens import WORD

IDIOMATIC, LITERAL = "idiomatic", "literal"
LABELS = (IDIOMATIC, LITERAL, "both", "undecidable")
WINDOW = 30  # words on each side, as in Mündelein (2008)

# A full stop after one letter or a short number is mostly an abbreviation's or an ordinal's.
SENTENCE_END = re.compile(r"(?:(?<!\b\w)(?<!\b\d\d)\.|[!?…。؟])(?: ?[\"'”“»«)])*(?:\s|$)|\n")
_MARK = re.compile(r"<(/?)b>", re.IGNORECASE)
_MAX_WORD_LETTERS = 40  # bounds a window in a text without spaces

Span = tuple[int, int]


@dataclass(frozen=True)
class Use:
    id: str
    expression: str
    text: str
    marks: tuple[Span, ...]  # the expression's words, in order; none if it was not found
    label: str = ""

    @property
    def marked_words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.marks]

    def tagged(self, tag: str = "b", escape: Callable[[str], str] = str) -> str:
        bounds = [0, *(bound for span in self.marks for bound in span), len(self.text)]
        pieces = (escape(self.text[start:end]) for start, end in pairwise(bounds))
        return "".join(f"<{tag}>{piece}</{tag}>" if number % 2 else piece for number, piece in enumerate(pieces))

    def window(self, words: int = WINDOW) -> "Use":
        """The use with at most `words` words before its first mark and after its last."""
        first, last, reach = self.marks[0][0], self.marks[-1][1], (words + 1) * _MAX_WORD_LETTERS
        low, high = max(first - reach, 0), last + reach
        before = [found.start() for found in WORD.finditer(self.text, low, first)]
        after = [found.start() for found in WORD.finditer(self.text, last, high)]
        return self.cut(before[-words] if len(before) > words else low, after[words] if len(after) > words else high)

    def sentence(self) -> "Use":
        """The use with only the sentence, or the sentences, that hold its marks."""
        ends = [found.end() for found in SENTENCE_END.finditer(self.text)]
        start = max((end for end in ends if end <= self.marks[0][0]), default=0)
        return self.cut(start, min((end for end in ends if end >= self.marks[-1][1]), default=len(self.text)))

    def cut(self, start: int, end: int) -> "Use":
        marks = tuple((first - start, last - start) for first, last in self.marks)
        return Use(self.id, self.expression, self.text[start:end].rstrip(), marks, self.label)

    def gaps(self) -> list[list[str]]:
        """The other words: before the first mark, between each two, and after the last."""
        bounds = [0, *(bound for span in self.marks for bound in span), len(self.text)]
        return [WORD.findall(self.text, start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]

    def context(self) -> list[str]:
        return [word for gap in self.gaps() for word in gap]


def without_tags(tagged: str) -> tuple[str, tuple[Span, ...]]:
    """The plain text, and a span for each word between `<b>` and `</b>`. Tags that do not pair raise ValueError."""
    pieces = _MARK.split(tagged)
    texts, tags = pieces[::2], pieces[1::2]
    if tags != ["", "/"] * (len(tags) // 2):
        raise ValueError("<b> and </b> do not pair up")
    marks, offset = [], 0
    for number, text in enumerate(texts):
        if number % 2:
            marks += [(offset + word.start(), offset + word.end()) for word in WORD.finditer(text)]
        offset += len(text)
    return "".join(texts), tuple(marks)


def marks_text(marks: Iterable[Span]) -> str:
    """Character spans as tables hold them: `3-8 12-15`."""
    return " ".join(f"{start}-{end}" for start, end in marks)


def marks_of(text: str) -> tuple[Span, ...]:
    return tuple((int(start), int(end)) for start, _, end in (span.partition("-") for span in text.split()))
