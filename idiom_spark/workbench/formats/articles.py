"""Entries as a dictionary prints them: with only the translations and examples that are kept."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement, tostring

import pyarrow.compute as pc
import xxhash

from idiom_spark.text.display import printable
from idiom_spark.workbench.catalogue import Catalogue, Numbers
from idiom_spark.workbench.legend import KINDS
from idiom_spark.workbench.marks import pieces
from idiom_spark.workbench.rows import Row

LANG = "xml:lang"


@dataclass
class Article:
    id: str  # a name for XML, which stays the same from one export to the next
    headword: str
    kind: str | None
    pattern: str
    frequency: int
    review: str | None
    note: str
    translations: dict[str, list[str]] = field(default_factory=dict)  # by language
    examples: list[Row] = field(default_factory=list)

    @property
    def label(self) -> str | None:
        """The kind in words, if it is one that a dictionary would name."""
        return KINDS[self.kind][0] if self.kind in KINDS and self.kind != "other" else None


@dataclass(frozen=True)
class Dictionary:
    language: str
    articles: list[Article]

    @property
    def languages(self) -> list[str]:
        return sorted({code for article in self.articles for code in article.translations})

    @property
    def title(self) -> str:
        return f"Expressions ({self.language})"


def dictionary_of(catalogue: Catalogue, numbers: Numbers) -> Dictionary:
    rows = catalogue.named(numbers)
    articles = [
        Article(
            "e" + xxhash.xxh64_hexdigest(f"{row['pattern']}\x1f{row['lemmas']}".encode()),
            printable(row["expression"]),
            row["kind"],
            printable(row["pattern"]),
            row["frequency"],
            row["review"],
            row["note"] or "",
        )
        for row in rows.to_pylist()
    ]
    translations, examples = (
        catalogue.part(name, numbers, rows).filter(pc.field("kept")).to_pylist()
        for name in ("translations", "examples")
    )
    for row in translations:
        own = articles[row["id"]].translations.setdefault(tag_of(row["language"]), [])
        own += {printable(row["translation"])} - {*own}
    corrected = {(row["id"], row["language"], row["original"]): printable(row["translation"]) for row in translations}
    for row in examples:
        shown = corrected.get((row["id"], row["language"], row["translation"]))
        articles[row["id"]].examples.append(row | {"language": tag_of(row["language"] or "und"), "translation": shown})
    return Dictionary(tag_of(catalogue.release.language), articles)


def tag_of(code: str) -> str:
    return printable(code).replace("_", "-")


def add(parent: Element, tag: str, text: str | None = None, lang: str | None = None, **attributes: str) -> Element:
    child = SubElement(parent, tag, ({LANG: lang} if lang else {}) | attributes)
    child.text = text
    return child


def mark_up(element: Element, sentence: str, marks: str | None, tag: str, **attributes: str) -> None:
    """Fill the element with the sentence, whose marked stretches become children."""
    for text, is_marked in pieces(sentence, marks):
        if is_marked:
            add(element, tag, text, **attributes)
        elif len(element):
            element[-1].tail = text
        else:
            element.text = text


def as_xml(root: Element, doctype: str = "") -> bytes:
    _indent(root, "\n")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{tostring(root, "unicode")}\n'.encode()


def _indent(element: Element, line: str) -> None:
    """ElementTree's own `indent` would add line breaks to a sentence that begins with a marked word."""
    if len(element) and element.text is None:
        element.text = line + "  "
        for child in element:
            _indent(child, element.text)
            child.tail = line if child is element[-1] else element.text
