"""The text with its idioms marked, as a page without scripts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template
from typing import Any

from idiom_spark.classify.search import Found
from idiom_spark.classify.uses import LITERAL

MAX_CHARACTERS = 5_000_000

Row = dict[str, Any]


def paragraphs_html(paragraphs: Sequence[str], uses: Iterable[tuple[Found, Row]]) -> str:
    """Each paragraph, and beside it a note for each of its uses."""
    by_paragraph = defaultdict(list)
    for use, row in uses:
        by_paragraph[use.paragraph].append((use, row))
    return "".join(_paragraph(text, by_paragraph[number]) for number, text in enumerate(paragraphs))


def _paragraph(text: str, uses: list[tuple[Found, Row]]) -> str:
    # A word that two uses share is shown as the idiomatic one's.
    by_span = {
        span: row for use, row in sorted(uses, key=lambda each: each[1]["label"] != LITERAL) for span in use.marks
    }
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(bound for span in by_span for bound in span)})):
        piece = escape(text[start:end])
        if row := by_span.get((start, end)):
            title = ": ".join(filter(None, (row["expression"], _meaning(row))))
            piece = f'<mark class="{row["label"] or "unjudged"}" title="{escape(title)}">{piece}</mark>'
        pieces.append(piece)
    notes = "".join(dict.fromkeys(_note(row) for _, row in uses))
    return f'<section><p dir="auto">{"".join(pieces)}</p>{notes and f"<ul>{notes}</ul>"}</section>\n'


def _meaning(row: Row) -> str:
    return "meant literally" if row["label"] == LITERAL else row["translations"] or ""


def _note(row: Row) -> str:
    headword, meaning = escape(row["expression"]), "<br>".join(map(escape, _meaning(row).split("; ")))
    return f'<li class="{row["label"] or "unjudged"}"><bdi>{headword}</bdi> <small dir="auto">{meaning}</small></li>'


def page_html(blocks: Iterable[tuple[str, str]], language: str, summary: str) -> str:
    """The page of these blocks, each given by its file and its HTML. A browser cannot hold a whole corpus."""
    body, size, last = [], 0, None
    for name, html in blocks:
        if size > MAX_CHARACTERS:
            body.append("<h2>The text goes on. The table <code>annotations</code> has all its uses.</h2>")
            break
        body += [f"<h2>{escape(name)}</h2>" * (name != last), html]
        size, last = size + len(html), name
    template = Template((files("idiom_spark.annotate") / "page.html").read_text(encoding="utf-8"))
    return template.substitute(language=escape(language.replace("_", "-")), summary=escape(summary), body="".join(body))
