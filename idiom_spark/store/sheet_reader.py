"""Reading gold lists and labelled sheets as people save them: CSV, TSV or xlsx."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import openpyxl

from idiom_spark.errors import ConfigError, InputError

MAX_ROWS = 100_000
MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 300
HEADER_WITHIN = 50
SEPARATORS = "\t;,|"
WORKBOOKS = {".xlsx", ".xlsm"}
OTHER_FORMATS = {".xls", ".ods", ".numbers", ".gz", ".bz2", ".zip"}

# Text that a spreadsheet would run. In CSV and TSV, the writer puts one more apostrophe before it.
FORMULA_START = re.compile(r"'*[=+\-@]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")

# The columns to read, in groups. The header is the first row that has a column of each required group.
Groups = Sequence[Collection[str]]
NumberedRows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    place: str  # "gold.tsv, line 12", for messages
    line: int
    cells: dict[str, str]


def read_table(
    path: Path, required: Groups, optional: Collection[str] = (), encoding: str = "utf-8", max_rows: int | None = None
) -> list[Row]:
    """The rows under the header that are not empty, with those of the named columns that the file has."""
    wanted = {name for group in required for name in group} | set(optional)
    try:
        check_file(path)
        if path.suffix.lower() in WORKBOOKS:
            return _read_workbook(path, required, wanted, max_rows)
        return name_cells(_text_rows(path, required, encoding), wanted, f"{path}, line", max_rows=max_rows)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def clean(cell: str) -> str:
    """A cell's text without stray spaces, invisible characters and the guard against formulas."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) else text


def column_name(cell: str) -> str:
    return re.sub("[ -]", "_", clean(cell).lower().strip("#:* "))


def check_file(path: Path) -> None:
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"{path}: {path.suffix} files are not read. Save or unpack it as xlsx, CSV or TSV.")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise _too_large(str(path), f"{MAX_MEGABYTES} MB")


def _too_large(place: str, limit: str) -> InputError:
    return InputError(f"{place}: the table is over the limit of {limit}. Keep only the rows that are needed.")


def is_header(cells: Iterable[str], required: Groups) -> bool:
    names = {column_name(cell) for cell in cells}
    return all(names.intersection(group) for group in required)


def _no_header(place: str, found: str, required: Groups) -> InputError:
    columns = ", and one named ".join(" or ".join(f"`{name}`" for name in group) for group in required)
    return InputError(
        f"{place}: expected a header, found {repr(found[:80]) if found else 'nothing'}.\n"
        f"One of the first {HEADER_WITHIN} rows must have a column named {columns}. "
        "In a text file, separate columns by tabs, semicolons, commas or |."
    )


def decode(data: bytes, path: Path | str, encoding: str) -> str:
    """The text of a file's bytes, with LF for every line end."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except LookupError as error:
        raise ConfigError(f"`{encoding}` is not a text encoding. Try utf-8, cp1252 or utf-16.") from error
    except UnicodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding} text.\nSave it as UTF-8 or xlsx, or name its encoding: "
            "--encoding cp1252 for Excel's Western CSV, --encoding utf-16 for its Unicode text."
        ) from error


def _text_rows(path: Path, required: Groups, encoding: str) -> NumberedRows:
    """The header and all below it. The separator is the one under which a line is a header."""
    lines = io.StringIO(decode(path.read_bytes(), path, encoding))
    top = list(islice(lines, HEADER_WITHIN))
    for above, line in enumerate(top):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
            if is_header(cells, required):
                lines.seek(0)
                return split_lines(islice(lines, above, None), separator, above + 1, path)
    raise _no_header(f"{path}, line 1", top[0].strip() if top else "", required)


def split_lines(lines: Iterable[str], separator: str, first: int, path: Path) -> NumberedRows:
    # Strict, or an unclosed quotation mark would swallow the rows below it. That also forbids trailing spaces.
    reader = csv.reader(
        (line.rstrip(" \n") + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    number, width = first, 0
    try:
        for cells in reader:
            width = width or len(cells)
            if any(cell.strip() for cell in cells[width:]):
                raise InputError(
                    f"{path}, line {number}: found {len(cells)} cells, but the header has {width}. "
                    f"Put a cell that contains {separator!r} in double quotes, or name every column."
                )
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: a quotation mark opens a cell but does not end it ({error}). "
            'Remove the mark, or quote the whole cell and write each " inside as "".'
        ) from error


def _read_workbook(path: Path, required: Groups, wanted: set[str], max_rows: int | None) -> list[Row]:
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not change a cell's value
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
                raise _too_large(str(path), f"{MAX_UNPACKED_MEGABYTES} MB unpacked")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            return _read_worksheet(book, path, required, wanted, max_rows)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, ParseError) as error:
        raise InputError(
            f"{path} is not a readable workbook ({error}). Save it again as xlsx, without a password."
        ) from error


def _read_worksheet(
    book: openpyxl.Workbook, path: Path, required: Groups, wanted: set[str], max_rows: int | None
) -> list[Row]:
    """The one worksheet that has the header."""
    tables, first_row = {}, ""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size
        cells = (["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True))
        rows = enumerate(cells, start=1)
        for number, row in islice(rows, HEADER_WITHIN):
            first_row = first_row or " ".join(row).strip()
            if is_header(row, required):
                tables[sheet.title] = name_cells(chain([(number, row)], rows), wanted, f"{path}, row", True, max_rows)
                break
    if not tables:
        raise _no_header(f"{path}, row 1", first_row, required)
    filled = [title for title, table in tables.items() if table]
    if len(filled) > 1:
        raise InputError(f"{path}: the worksheets {', '.join(filled)} each hold a table. Keep one in each file.")
    return tables[filled[0]] if filled else []


def name_cells(
    rows: NumberedRows, wanted: set[str], where: str, prose: bool = False, max_rows: int | None = None
) -> list[Row]:
    """The rows under the header, which is the first. In `prose`, a cell may hold paragraphs."""
    header_line, header = next(rows)
    names = [column_name(cell) for cell in header]
    for name in sorted(wanted):
        if names.count(name) > 1:
            raise InputError(f"{where} {header_line}: two columns are named `{name}`. Rename or delete one.")
    positions = {name: position for position, name in enumerate(names) if name in wanted}
    table: list[Row] = []
    for line, row in rows:
        raw = {name: row[position] if position < len(row) else "" for name, position in positions.items()}
        if not prose and any("\n" in cell.strip() and set(cell) & set(SEPARATORS) for cell in raw.values()):
            raise InputError(f"{where} {line}: a cell runs on into the next row. Remove its stray quotation mark.")
        cells = {name: clean(cell) for name, cell in raw.items()}
        repeats_header = all(column_name(cell) == name for name, cell in cells.items())
        if any(cells.values()) and not repeats_header:
            table.append(Row(f"{where} {line}", line, cells))
        if len(table) > (limit := max_rows or MAX_ROWS):
            raise _too_large(f"{where} {line}", f"{limit:,} rows")
    return table
