"""A table of titles: a header of language codes, and a row for each page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from idiom_spark.corpus.blocks import Block, Layout, read_blocks
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.text import utf8
from idiom_spark.errors import InputError
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import language_of, page_row
from idiom_spark.store.sheet_reader import column_name
from idiom_spark.store.sheet_rows import ROW_LINES, Dialect, cells_of, check_row, find_dialect, split_rows

LAYOUT = Layout(lines=20_000, margin=ROW_LINES)


@dataclass(frozen=True)
class Header:
    dialect: Dialect
    languages: tuple[str | None, ...]  # None for a column that names no language
    own: int  # the column of the pages' own language
    encoding: str


def find_header(head: list[bytes], name: str, language: str, encoding: str) -> Header:
    """The first line that names `language` and another, under some separator."""
    lines = [line.decode(encoding, errors="replace").strip("\ufeff\r") for line in head]
    if head[0].startswith((b"PK\x03\x04", b"\xff\xfe", b"\xfe\xff")) or "\r" in lines[0]:
        raise InputError(f"{name}, line 1: save a table of titles as CSV or TSV in UTF-8, with LF or CRLF line ends.")

    def names_languages(cells: list[str], _: str) -> bool:
        return language in _languages(cells) and sum(map(bool, _languages(cells))) > 1

    if not (dialect := find_dialect(lines, names_languages)):
        raise InputError(
            f"{name}, line 1: found {lines[0][:80]!r}, but expected a Wikidata dump, an SQL dump, or a table whose "
            f"header has `{language}` and other language codes, separated by tabs, semicolons or commas."
        )
    cells = cells_of(lines[dialect.line - 1], dialect.separator)
    languages = _languages(cells)
    # `pt` and `pt-BR` may stand side by side.
    named = [
        (code, column_name(cell).removesuffix("wiki").partition("_")[2])
        for code, cell in zip(languages, cells, strict=True)
    ]
    if repeated := [code for code, variety in named if code and named.count((code, variety)) > 1]:
        raise InputError(f"{name}, line {dialect.line}: two columns are named `{repeated[0]}`. Delete one.")
    return Header(dialect, languages, named.index(min(each for each in named if each[0] == language)), encoding)


def _languages(cells: list[str]) -> tuple[str | None, ...]:
    return tuple(language_of(column_name(cell)) for cell in cells)


def read_table(spark: SparkSession, part: Part, header: Header) -> DataFrame:
    return read_blocks(spark, [part], LAYOUT, lambda block: read_block(block, header), PAGES)


def read_block(block: Block, header: Header) -> Iterator[pa.RecordBatch]:
    return batches_of(PAGES, _pages(block, header))


def _pages(block: Block, header: Header) -> Iterator[dict[str, Any]]:
    (role,) = block.data
    lines, dialect = utf8(block, role, header.encoding).decode().split("\n"), header.dialect
    where = f"{block.part.name}, line"
    for row in split_rows(lines, dialect, block.first, ROW_LINES):
        if row.line in block.owned and row.line > dialect.line:
            links = [(code, cell) for code, cell in zip(header.languages, row.cells, strict=False) if code and cell]
            if any("\n" in title.strip() for _, title in links):
                raise InputError(f"{where} {row.line}: a quotation mark makes a title span lines. Remove it.")
            # No title holds a tab, so programs write even a title that starts with a quotation mark as it is.
            check_row(row, dialect, where, () if dialect.separator == "\t" else row.cells)
            if len(row.cells) > header.own:
                yield page_row(row.cells[header.own], links, str(header.languages[header.own]))
