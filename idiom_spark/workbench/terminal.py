"""Printing an entry at the terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from idiom_spark.text.display import printable
from idiom_spark.workbench.marks import pieces, source_of
from idiom_spark.workbench.notebook import facts, translation_lines
from idiom_spark.workbench.rows import Row

SHOWN_VARIANTS = 5


def print_entry(entry: Row) -> None:
    """Print what `Entry.to_dict` returns."""
    console = Console(highlight=False)
    console.print(_text(entry["expression"], "bold"), _text(facts(entry), "dim"), sep="\n")
    sections = {
        "Note": ([_text(line)] for line in (entry["note"] or "").splitlines()),
        "Translations": ([_text(code, "dim"), _text(line)] for code, line in translation_lines(entry).items()),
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


def _examples(rows: list[Row], brackets: bool) -> Iterator[list[Text]]:
    for row in rows:
        yield [_text(row["language"], "dim"), _marked(row["source"], row["source_marks"], brackets)]
        if row["target"]:
            yield [Text(), _marked(row["target"], row["target_marks"], brackets)]
        yield [Text(), _text(" · ".join(filter(None, [source_of(row), source_of(row, "target_")])), "dim")]


def _marked(sentence: str, marks: str | None, brackets: bool) -> Text:
    form = "[{}]" if brackets else "{}"
    styled = (
        (form.format(text), "bold underline") if is_marked else text for text, is_marked in pieces(sentence, marks)
    )
    return Text.assemble(*styled)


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
        yield [Text(f"{entry[score]:5.2f}", "bold"), Text(f"{score.replace('_', ' ')}, the sum of:", "bold")]
        for term in (term for term in terms if term["contribution"]):
            reading = Text.assemble(printable(term["reading"]), (f" ({term['signal']})", "dim"))
            yield [Text(f"{term['contribution']:+5.2f}"), reading]
    for note in entry["notes"]:
        yield [Text(), _text(note)]
