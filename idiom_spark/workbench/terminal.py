"""Printing an entry at the terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from idiom_spark.text.display import printable
from idiom_spark.workbench.reasons import KINDS

Row = dict[str, Any]

SHOWN_VARIANTS = 5


def print_entry(entry: Row) -> None:
    """Print what `Entry.to_dict` returns."""
    console = Console(highlight=False)
    kind = f"{KINDS[entry['kind']]} · " if entry["kind"] in KINDS else ""
    facts = (
        f"{entry['pattern']}, rank {entry['rank']:,} · {kind}"
        f"frequency {entry['frequency']:,} · score {entry['score']:.2f}"
    )
    console.print(_text(entry["expression"], "bold"), _text(facts, "dim"), sep="\n")
    sections = {
        "Translations": _translations(entry["translations"]),
        "Examples": _examples(entry["examples"], brackets=console.color_system is None),
        "Variants": _variants(entry["variants"]),
        "Word by word": _words(entry["words"]),
        "Why this score": _reasons(entry),
    }
    for title, rows in sections.items():
        if filled := list(rows):
            console.print(Text(f"\n{title}", "bold"))
            console.print(_grid(filled))


def _text(text: str | None, style: str = "") -> Text:
    return Text(printable(text or ""), style)


def _grid(rows: list[list[Text]]) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    for _ in rows[0]:
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return Padding(grid, (0, 0, 0, 2), expand=False)


def _translations(rows: list[Row]) -> Iterator[list[Text]]:
    for language, own in groupby(rows, itemgetter("language")):
        yield [_text(language, "dim"), _text(", ".join(f"{row['translation']} ({row['count']:,})" for row in own))]


def _examples(rows: list[Row], brackets: bool) -> Iterator[list[Text]]:
    for row in rows:
        places = [(row["file"], row["line"]), (row["target_file"], row["target_line"])]
        yield [_text(row["language"], "dim"), _marked(row["source"], row["source_marks"], brackets)]
        if row["target"]:
            yield [Text(), _marked(row["target"], row["target_marks"], brackets)]
        yield [Text(), _text(" · ".join(f"{file}, line {line}" for file, line in places if file), "dim")]


def _marked(sentence: str, marks: str | None, brackets: bool) -> Text:
    sentence, text, done = printable(sentence), Text(), 0
    for mark in (marks or "").split():
        start, end = map(int, mark.split("-"))
        text.append(sentence[done:start])
        text.append(f"[{sentence[start:end]}]" if brackets else sentence[start:end], "bold underline")
        done = end
    return text.append(sentence[done:])


def _variants(rows: list[Row]) -> Iterator[list[Text]]:
    for row in rows[:SHOWN_VARIANTS]:
        yield [Text(f"{row['share']:4.0%}"), _text(row["form"]), _text(row["description"], "dim")]
    if rest := rows[SHOWN_VARIANTS:]:
        yield [Text(f"{sum(row['share'] for row in rest):4.0%}"), Text(f"{len(rest)} more", "dim"), Text()]


def _words(rows: list[Row]) -> Iterator[list[Text]]:
    def shares(links: Iterable[Row]) -> Text:
        return _text(
            " · ".join(f"{row['translation'] or '(no link)'} {row['count'] / row['total']:.0%}" for row in links)
        )

    for (language, _, lemma), word in groupby(rows, itemgetter("language", "position", "lemma")):
        for inside, links in groupby(word, itemgetter("inside")):
            names = [_text(language, "dim"), _text(lemma)] if inside else [Text(), Text()]
            yield [*names, Text("here" if inside else "elsewhere", "dim"), shares(links)]


def _reasons(entry: Row) -> Iterator[list[Text]]:
    for score, terms in groupby(entry["reasons"], itemgetter("score")):
        yield [Text(f"{entry[score]:5.2f}", "bold"), Text(f"{score}, the sum of:", "bold")]
        for term in terms:
            reading = Text.assemble(printable(term["reading"]), (f" ({term['signal']})", "dim"))
            yield [Text(f"{term['contribution']:+5.2f}"), reading]
    for note in entry["notes"]:
        yield [Text(), _text(note)]
