"""A table of titles: a header of language codes, and a row for each page."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from idiom_spark.corpus.blocks import Block, Layout, read_blocks
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.text import utf8
from idiom_spark.errors import InputError
from idiom_spark.lexicons.links import batches_of, packed_links
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import language_of
from idiom_spark.lexicons.word_lists import unquoted
from idiom_spark.store.sheet_reader import SEPARATORS, column_name

LAYOUT = Layout(lines=20_000)


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    languages: tuple[str | None, ...]  # None for a column that is none
    own: int
    encoding: str


def find_header(head: list[bytes], name: str, language: str, encoding: str) -> Header:
    """The first line that names `language` and another, under some separator."""
    lines = [line.decode(encoding, errors="replace").strip("\ufeff\r") for line in head]
    if head[0].startswith((b"PK\x03\x04", b"\xff\xfe", b"\xfe\xff")) or "\r" in lines[0]:
        raise InputError(f"{name}, line 1: save a table of titles as CSV or TSV in UTF-8, with LF or CRLF line ends.")
    for number, line in enumerate(lines, start=1):
        for separator in SEPARATORS:
            languages = tuple(language_of(column_name(cell.strip().strip('"'))) for cell in line.split(separator))
            if language in languages and len(named := [code for code in languages if code]) > 1:
                if repeated := [code for code in named if named.count(code) > 1]:
                    raise InputError(f"{name}, line {number}: two columns are named `{repeated[0]}`. Delete one.")
                return Header(number, separator, languages, languages.index(language), encoding)
    raise InputError(
        f"{name}, line 1: found {lines[0][:80]!r}, but expected a Wikidata dump, an SQL dump, or a table whose header "
        f"has `{language}` and other language codes, separated by tabs, semicolons or commas."
    )


def read_table(spark: SparkSession, part: Part, header: Header) -> DataFrame:
    return read_blocks(spark, [part], LAYOUT, lambda block: read_block(block, header), PAGES)


def read_block(block: Block, header: Header) -> Iterator[pa.RecordBatch]:
    return batches_of(PAGES, _pages(block, header))


def _pages(block: Block, header: Header) -> Iterator[dict[str, Any]]:
    (role,) = block.data
    for number, line in enumerate(utf8(block, role, header.encoding).decode().split("\n"), start=block.first):
        if number <= header.line:
            continue
        try:
            cells = _cells(line, header.separator)
        except csv.Error as error:
            raise InputError(
                f"{block.part.name}, line {number}: a quotation mark opens a cell but does not end it ({error})."
            ) from None
        if any(cell.strip() for cell in cells[len(header.languages) :]):
            raise InputError(
                f"{block.part.name}, line {number}: found {len(cells)} cells, but the header has "
                f"{len(header.languages)}. Put a title that contains {header.separator!r} in double quotes."
            )
        if len(cells) > header.own:
            links = ((code, cell) for code, cell in zip(header.languages, cells, strict=False) if code and cell)
            yield {"page": cells[header.own], "links": packed_links(links)}


def _cells(line: str, separator: str) -> list[str]:
    if separator != "\t":
        return next(csv.reader([line.rstrip(" ")], delimiter=separator, skipinitialspace=True, strict=True), [])
    if (last := line.rpartition("\t")[2]).startswith('"') and last.count('"') == 1:
        raise csv.Error("a title cannot span lines")
    # No title holds a tab, so programs write `"Weird Al" Yankovic` as it is, while spreadsheets quote it.
    return list(map(unquoted, line.split("\t"))) if '"' in line else line.split("\t")
