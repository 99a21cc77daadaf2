"""Uses from whatever holds them: a table, labelled folders, or running text and a list of expressions."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from idiom_spark.classify.folders import read_folders
from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.search import Search, choose_parser, locate
from idiom_spark.classify.sheets import EXPRESSION, read_sheet
from idiom_spark.classify.uses import Use
from idiom_spark.errors import InputError
from idiom_spark.store import sheet_reader as reader
from idiom_spark.store.sheet_rows import find_dialect
from idiom_spark.text.identification import guess_language, require_language
from idiom_spark.text.markup import without_markup
from idiom_spark.text.tokens import WORD

MAX_TEXT_MEGABYTES = 500
MAX_EXPRESSIONS, MAX_EXPRESSION_WORDS = 20_000, 20
WRAPPED_WIDTH, PARAGRAPHS_AT_ONCE = 100, 5000
MAX_PARAGRAPH_LETTERS = 10_000  # on each side of a use
LIST_COLUMNS = (*EXPRESSION, "lemmas")


def read_uses(path: Path, encoding: str = "utf-8", labels: bool = True) -> list[Use]:
    if path.is_dir() or path.suffix.lower() == ".zip":
        return [use if labels else replace(use, label="") for use in read_folders(path, encoding)]
    return read_sheet(path, encoding, labels)


def language_of(uses: Sequence[Use]) -> str:
    """Guess the language of the uses, from some all over the list."""
    return guess_language(use.text for use in uses[:: len(uses) // 200 + 1])


def with_marks(uses: Sequence[Use], lexis: Lexis) -> list[Use]:
    """Look for the expression in each text that has no marks. A use in which it is not found stays without.

    Some people mark articles and some do not, so none stays marked.
    """
    unmarked: dict[str, list[int]] = defaultdict(list)
    for number, use in enumerate(uses):
        if not use.marks:
            unmarked[use.expression].append(number)
    marked = list(uses)
    for expression, numbers in unmarked.items():
        found = locate(expression, [uses[number].text for number in numbers], lexis.language.code)
        for number, marks in zip(numbers, found, strict=True):
            marked[number] = replace(uses[number], marks=marks)
    return [lexis.without_articles(use) for use in marked]


def read_expressions(path: Path, encoding: str = "utf-8") -> list[str]:
    """The expressions of a file that has one a line, or of a table with a column `expression`."""
    lines = [] if reader.is_workbook(path) else reader.read_lines(path, encoding)
    if not lines or find_dialect(lines, lambda cells, _: reader.is_header(cells, [LIST_COLUMNS])):
        rows = reader.read_table(path, [LIST_COLUMNS], encoding=encoding)
        found = {row.line: next(filter(None, map(row.cells.get, LIST_COLUMNS))) for row in rows}
    else:
        found = {number: reader.clean(line).strip('",;') for number, line in enumerate(lines, 1) if line[:1] != "#"}
        if tabbed := [number for number in found if "\t" in lines[number - 1].strip()]:
            raise InputError(f"{path}, line {tabbed[0]}: found several columns. Add a header that has `expression`.")
    for number, expression in found.items():
        if len(WORD.findall(expression)) > MAX_EXPRESSION_WORDS:
            raise InputError(f"{path}, line {number}: over {MAX_EXPRESSION_WORDS} words. Write one expression a line.")
    expressions = list(dict.fromkeys(filter(WORD.search, found.values())))
    if not 0 < len(expressions) <= MAX_EXPRESSIONS:
        raise InputError(f"{path} lists {len(expressions):,} expressions. Give from 1 to {MAX_EXPRESSIONS:,}.")
    return expressions


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether paragraphs run over several lines: all are short, and empty ones part them."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    has_breaks = bool(filled) and filled[-1] - filled[0] >= len(filled)
    return has_breaks and all(len(line.strip()) <= WRAPPED_WIDTH for line in lines)


def read_paragraphs(path: Path, encoding: str = "utf-8") -> list[tuple[int, str]]:
    """The paragraphs, each with its first line. A line is one, unless the text is wrapped."""
    text = without_markup("\n".join(reader.read_lines(path, encoding, MAX_TEXT_MEGABYTES)))
    lines = unicodedata.normalize("NFC", text).split("\n")
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if not is_wrapped(lines):
        return filled
    paragraphs: list[tuple[int, list[str]]] = []
    for number, line in filled:
        if not paragraphs or number > paragraphs[-1][0] + len(paragraphs[-1][1]):
            paragraphs.append((number, []))
        paragraphs[-1][1].append(line)
    return [(number, " ".join(own)) for number, own in paragraphs]


def collect_uses(name: str, paragraphs: Sequence[tuple[int, str]], search: Search) -> Iterator[Use]:
    """Each use with the paragraphs before and after its own (Aharodnik et al. 2018, 4.1). Its id says where it is."""
    for first in range(0, len(paragraphs), PARAGRAPHS_AT_ONCE):
        found = search.in_paragraphs([text for _, text in paragraphs[first : first + PARAGRAPHS_AT_ONCE]], inner=True)
        numbers = Counter[int]()
        for match in found:
            line, text = paragraphs[place := first + match.paragraph]
            numbers[place] += 1
            start, end = max(match.marks[0][0] - MAX_PARAGRAPH_LETTERS, 0), match.marks[-1][1] + MAX_PARAGRAPH_LETTERS
            before = paragraphs[place - 1][1][-MAX_PARAGRAPH_LETTERS:] + "\n" if place and not start else ""
            is_last = place + 1 == len(paragraphs) or end < len(text)
            after = "" if is_last else "\n" + paragraphs[place + 1][1][:MAX_PARAGRAPH_LETTERS]
            marks = tuple((low - start + len(before), high - start + len(before)) for low, high in match.marks)
            yield Use(f"{name}:{line}:{numbers[place]}", match.expression, before + text[start:end] + after, marks)


def collect(
    paths: Sequence[Path], expressions: Sequence[str], language: str | None, encoding: str = "utf-8"
) -> tuple[str, list[Use]]:
    """The language, which is guessed if none is given, and the uses in text files and in folders of them."""
    files = [
        file for path in paths for file in (sorted(filter(_is_text, path.rglob("*"))) if path.is_dir() else [path])
    ]
    declared, search, uses = language, None, list[Use]()
    for file in dict.fromkeys(files):
        paragraphs = read_paragraphs(file, encoding)
        if declared:
            require_language([text for _, text in paragraphs], declared, str(file))
        if paragraphs and search is None:
            language = language or guess_language(text for _, text in paragraphs[:: len(paragraphs) // 200 + 1])
            search = Search.for_expressions(expressions, language, choose_parser(None, language))
        if search:
            uses += islice(collect_uses(str(file), paragraphs, search), reader.MAX_ROWS + 1 - len(uses))
        if len(uses) > reader.MAX_ROWS:
            raise InputError(f"{file}: found over {reader.MAX_ROWS:,} uses by here. Give fewer texts or expressions.")
    if not uses or not language:
        read_as = f" Its language was taken to be `{language}`; --language names another." if language else ""
        raise InputError(f"{', '.join(map(str, paths))}: the text has no use of the expressions.{read_as}")
    return language, uses


def _is_text(file: Path) -> bool:
    return file.is_file() and file.name.lower().endswith((".txt", ".txt.gz")) and not file.name.startswith(".")
