"""Sentences with the words of an expression marked."""

import html
from collections.abc import Iterator

from idiom_spark.text.display import printable
from idiom_spark.workbench.rows import Row


def pieces(sentence: str, marks: str | None) -> Iterator[tuple[str, bool]]:
    """The sentence's stretches, and whether each is marked. `marks` are ranges such as `3-8 12-15`."""
    sentence, done = printable(sentence), 0
    for mark in (marks or "").split():
        start, end = (max(int(each), done) for each in mark.split("-"))
        yield from ((sentence[done:start], False), (sentence[start:end], True))
        done = max(start, end)
    yield sentence[done:], False


def marked_html(sentence: str, marks: str | None = None) -> str:
    return "".join(f"<b>{html.escape(text)}</b>" if is_ else html.escape(text) for text, is_ in pieces(sentence, marks))


def source_of(example: Row, side: str = "") -> str:
    """Where the example's sentence stands, or with the side `target_` its translation. It is empty if unknown."""
    file, line = example.get(f"{side}file"), example.get(f"{side}line")
    return printable(f"{file}, line {int(line)}" if line is not None else file) if file else ""
