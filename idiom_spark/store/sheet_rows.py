"""Lines of CSV or TSV to rows of cells. Every reader of such text finds its dialect and its rows here.

Spreadsheets quote cells, which may then hold separators and line breaks. Scripts and people do not, and their cells may
start with a quotation mark. So quoting is believed only where it swallows nothing that looks like cells or rows.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from idiom_spark.errors import InputError

HEADER_WITHIN = 50
SEPARATORS = ("\t", ";", ",", "|")
# A reader that sees a file in blocks needs this margin, and so no row there may have more lines.
ROW_LINES = 20


class Dialect(NamedTuple):
    separator: str = "\t"
    width: int = 2
    line: int = 1  # of the header, or else of the first row
    is_raw: bool = False  # quotation marks around a whole cell are text, unless it has doubled ones


class Cells(NamedTuple):
    line: int
    cells: list[str]
    has_stray_quote: bool = False


def unquoted(cell: str) -> str:
    """The cell without the quotation marks that a spreadsheet put around all of it."""
    quoted = re.fullmatch(r' *"((?:[^"]|"")*+)" *', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line, where the table's width is not known yet."""
    return _quoted_row([line], 0, separator, 1)[0] or list(map(unquoted, line.split(separator)))


def find_dialect(lines: Sequence[str], is_first_row: Callable[[list[str], str], bool]) -> Dialect | None:
    """The dialect under which one of the first lines, with titles above it, passes a test of cells and separator."""
    for number, line in enumerate(lines[:HEADER_WITHIN], start=1):
        for separator in SEPARATORS:
            if is_first_row(cells := cells_of(line, separator), separator):
                return Dialect(separator, len(cells), number)
    return None


def guess_dialect(lines: Sequence[str], is_csv: bool) -> Dialect | None:
    """The dialect under which most lines have the same number of cells, for tables that need no header."""
    filled = [line for line in lines if re.search(r"\w", line)]
    for separator in ("\t", "|||", ";", ","):
        in_prose = separator in ";,"
        all_quoted = sum(line.startswith('"') and f'"{separator}"' in line for line in filled) > 0.8 * len(filled)
        widths = Counter(len(cells_of(line, separator) if in_prose else line.split(separator)) for line in filled)
        count, width = max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
        if count and count >= len(filled) * (0.8 if in_prose and not is_csv else 0.5):
            return Dialect(separator, width, is_raw=not (in_prose or all_quoted))
    return None


def split_rows(lines: Sequence[str], dialect: Dialect, first: int = 1, max_lines: int = 10_000) -> Iterator[Cells]:
    """The rows from the dialect's line on. `lines` have no line ends, and the first has the number `first`."""
    index = max(dialect.line - first, 0)
    while index < len(lines):
        cells, size, is_stray = lines[index].split(dialect.separator), 1, False
        if '"' in lines[index] and any(cell.lstrip(" ").startswith('"') for cell in cells):
            quoted, taken = _quoted_row(lines, index, dialect.separator, max_lines)
            is_stray = not quoted or _swallows(quoted, lines[index : index + taken], dialect)
            if is_stray or (dialect.is_raw and taken == 1 and len(quoted) == len(cells)):
                cells = [unquoted(cell) if '""' in cell or not dialect.is_raw else cell for cell in cells]
            else:
                cells, size = quoted, taken
        yield Cells(first + index, cells, is_stray)
        index += size


def _quoted_row(lines: Sequence[str], start: int, separator: str, max_lines: int) -> tuple[list[str], int]:
    """The row at `start` as a spreadsheet reads it, and its number of lines. No cells if its quoting is broken."""
    if len(separator) > 1:
        return [], 1
    rest = (lines[index].rstrip(" ") + "\n" for index in range(start, min(start + max_lines, len(lines))))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 1


def _swallows(cells: list[str], lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether two stray quotation marks have paired up, across the cells or rows between them."""
    separator, filled = dialect.separator, [line for line in lines if line.strip()]
    # In prose, a comma or semicolon has a space after it, or stands inside a number.
    between_cells = re.compile("\t" if separator == "\t" else rf"(?<!\d)[{separator}](?!\s)|[{separator}](?![\s\d])")
    if all(line.count(separator) + 1 == dialect.width for line in filled):  # each line would do as a row
        could_be_prose = len(lines) == 1 or (len(cells) == dialect.width and any(map(between_cells.search, filled)))
        return any(map(between_cells.search, cells)) or not could_be_prose
    swallowed = sum(len(between_cells.findall(cell)) for cell in cells if "\n" in cell)
    is_too_wide = len(lines) > 1 and any(map(str.strip, cells[dialect.width :]))
    return is_too_wide or swallowed >= (1 if separator == "\t" else len(filled) / 2)


def check_row(row: Cells, dialect: Dialect, where: str, names: Sequence[str] = ()) -> None:
    """Refuse a row that is too wide, or with a stray quotation mark in `names`, its cells that are no prose."""
    is_too_wide = any(cell.strip() for cell in row.cells[dialect.width :])
    is_unclosed = any(name.lstrip().startswith('"') and name.count('"') == 1 for name in names)
    runs_on = any("\n" in name.strip() and dialect.separator in name for name in names)
    if runs_on or (row.has_stray_quote and (is_too_wide or is_unclosed)):
        raise InputError(
            f"{where} {row.line}: a quotation mark opens a cell but does not end it. "
            'Remove the mark, or quote the whole cell and write each " inside as "".'
        )
    if is_too_wide:
        raise InputError(
            f"{where} {row.line}: found {len(row.cells)} cells, but the header has {dialect.width}. "
            f"Put a cell that contains {dialect.separator!r} in double quotes, or name every column."
        )
