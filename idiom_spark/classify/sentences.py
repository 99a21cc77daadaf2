"""A paragraph's sentences, cleaned for parsers, with the way back to the characters as they were written."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from idiom_spark.classify.uses import Span
from idiom_spark.dictionary.lexicon import Lexicon
from idiom_spark.prepare.sentences import cleaned, sentence_starts
from idiom_spark.text.tokens import visible

# Text without full stops is cut into pieces that a parser can take, at a comma if there is one.
_PIECE = regex.compile(r"\S.{0,998}$|\S.{300,998}[,;:](?= )|\S.{0,998}(?= )|\S.{999}")
_CHARACTER = regex.compile(r"\s|\X")


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    text: str
    written: Sequence[Span] | None  # where the paragraph has each character of its cleaned text, if the two differ
    start: int  # in the cleaned text

    def _as_written(self, start: int, end: int) -> Span:
        start, end = self.start + start, self.start + end
        return (self.written[start][0], self.written[end - 1][1]) if self.written else (start, end)

    @property
    def span(self) -> Span:
        return self._as_written(0, len(self.text))

    def spans_of(self, tokens: Sequence[str]) -> list[Span]:
        """Where the paragraph has each of the sentence's tokens."""
        spans, end = [], 0
        for token in tokens:
            start = max(self.text.find(token, end), min(end, len(self.text) - 1))
            end = min(start + len(token), len(self.text))
            spans.append(self._as_written(start, end))
        return spans


def sentences_of(number: int, paragraph: str, lexicon: Lexicon) -> Iterator[Sentence]:
    text, written = (paragraph, None) if visible(cleaned(paragraph)) == paragraph else _traced(paragraph)
    starts = sentence_starts(text, lexicon.language.code)
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=False):
        for piece in _PIECE.finditer(text, start, stop):
            yield Sentence(number, piece[0].rstrip(), written, piece.start())


def _traced(paragraph: str) -> tuple[str, list[Span]]:
    """The paragraph with single spaces, composed accents and nothing invisible, and each character's origin."""
    characters, written = list[str](), list[Span]()
    for found in _CHARACTER.finditer(paragraph):
        is_space = found[0].isspace() or unicodedata.category(found[0][0]) == "Cc"
        own = " " * (characters[-1:] not in ([], [" "])) if is_space else visible(found[0]).replace("\ufeff", "")
        characters += (own := unicodedata.normalize("NFC", own))
        written += [found.span()] * len(own)
    return "".join(characters).rstrip(), written
