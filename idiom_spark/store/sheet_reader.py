"""Reading tables with named columns as people save them: CSV, TSV or xlsx."""

import bz2
import gzip
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import ParseError

import openpyxl

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.store.sheet_rows import HEADER_WITHIN, Cells, Dialect, check_row, find_dialect, split_rows

MAX_ROWS = 100_000
MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 300
WORKBOOKS = (".xlsx", ".xlsm")
NOTE = "note"  # a column that is prose in any sheet
OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip")

# Text that a spreadsheet would run. In CSV and TSV, the writer puts one more apostrophe before it.
FORMULA_START = re.compile(r"'*[=+\-@]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")  # Excel's way to keep one in XML

# The columns to read, in groups. The header is the first row that has a column of each required group.
Groups = Sequence[Collection[str]]
T = TypeVar("T")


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
    if is_workbook(path):
        return _read_workbook(path, required, wanted, max_rows)
    lines = read_lines(path, encoding)
    if not (dialect := find_dialect(lines, lambda cells, _: is_header(cells, required))):
        raise _no_header(f"{path}, line 1", lines[0].strip(), required)
    rows = split_rows(lines, dialect)
    return name_cells(next(rows), rows, wanted, f"{path}, line", dialect, max_rows=max_rows)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def visible(text: str) -> str:
    """The text with single spaces, and without the characters that are invisible or that XML forbids."""
    return " ".join(_INVISIBLE.sub("", text).split())


def clean(cell: str) -> str:
    """A cell's text without stray spaces, invisible characters and the guard against formulas."""
    text = unicodedata.normalize("NFC", visible(cell))
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) else text


def column_name(cell: str) -> str:
    return re.sub("[ -]", "_", clean(cell).lower().strip("#:* "))


def is_header(cells: Iterable[str], required: Groups) -> bool:
    names = {column_name(cell) for cell in cells}
    return all(names.intersection(group) for group in required)


def _too_large(place: str | Path, limit: str) -> InputError:
    return InputError(f"{place}: the file is over the limit of {limit}. Split it, or keep only what is needed.")


def _no_header(place: str, found: str, required: Groups) -> InputError:
    columns = ", and one named ".join(" or ".join(f"`{name}`" for name in group) for group in required)
    return InputError(
        f"{place}: expected a header, found {repr(found[:80]) if found else 'nothing'}.\n"
        f"One of the first {HEADER_WITHIN} rows must have a column named {columns}. "
        "In a text file, separate columns by tabs, semicolons, commas or |."
    )


def read_lines(path: Path, encoding: str, megabytes: int | None = None) -> list[str]:
    """The lines of a local text file, which may be compressed with gzip or bzip2."""
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"{path}: {path.suffix} files are not read. Save or unpack it as xlsx, CSV or TSV.")
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower(), open)
    limit = megabytes or MAX_MEGABYTES
    try:
        with opener(path, "rb") as file:
            data = file.read(limit * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > limit * 10**6:
        raise _too_large(path, f"{limit:,} MB")
    return decode(data, path, encoding).split("\n")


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


@contextmanager
def worksheets(path: Path, name: str | Path) -> Iterator[dict[str, Iterator[Cells]]]:
    """The rows of each worksheet by its title, to be read within the block. Messages call the file `name`."""

    def rows(sheet: Any) -> Iterator[Cells]:
        sheet.reset_dimensions()  # some programs record a wrong size
        for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield Cells(number, ["" if cell is None else _ESCAPED_CONTROL.sub(" ", str(cell)) for cell in row])

    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise _too_large(name, f"{MAX_MEGABYTES} MB")
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not change a cell's value
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
                raise _too_large(name, f"{MAX_UNPACKED_MEGABYTES} MB unpacked")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            yield {sheet.title: rows(sheet) for sheet in book.worksheets}
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, ParseError) as error:
        raise InputError(
            f"{name} is not a readable workbook ({error}). Save it again as xlsx, without a password."
        ) from error


def only_table(tables: dict[str, list[T]], name: str | Path) -> list[T]:
    """The rows of the one worksheet that has any."""
    filled = [title for title, table in tables.items() if table]
    if len(filled) > 1:
        raise InputError(f"{name}: the worksheets {', '.join(filled)} each hold a table. Keep one in each file.")
    return tables[filled[0]] if filled else []


def _read_workbook(path: Path, required: Groups, wanted: set[str], max_rows: int | None) -> list[Row]:
    tables, first_row = {}, ""
    with worksheets(path, path) as sheets:
        for title, rows in sheets.items():
            for row in islice(rows, HEADER_WITHIN):
                first_row = first_row or " ".join(row.cells).strip()
                if is_header(row.cells, required):
                    tables[title] = name_cells(row, rows, wanted, f"{path}, row", max_rows=max_rows)
                    break
    if not tables:
        raise _no_header(f"{path}, row 1", first_row, required)
    return only_table(tables, path)


def name_cells(
    header: Cells,
    rows: Iterable[Cells],
    wanted: Collection[str],
    where: str,
    dialect: Dialect | None = None,
    prose: bool = False,
    max_rows: int | None = None,
) -> list[Row]:
    """The `wanted` cells of each row that has any. Only `prose` may open a quotation without closing it."""
    names = [column_name(cell) for cell in header.cells]
    for name in sorted(wanted):
        if names.count(name) > 1:
            raise InputError(f"{where} {header.line}: two columns are named `{name}`. Rename or delete one.")
    positions = {name: position for position, name in enumerate(names) if name in wanted}
    table: list[Row] = []
    for row in rows:
        raw = {name: row.cells[place] if place < len(row.cells) else "" for name, place in positions.items()}
        if dialect:
            check_row(row, dialect, where, () if prose else [raw[name] for name in raw if name != NOTE])
        cells = {name: clean(cell) for name, cell in raw.items()}
        repeats_header = all(column_name(cell) == name for name, cell in cells.items())
        if any(cells.values()) and not repeats_header:
            table.append(Row(f"{where} {row.line}", row.line, cells))
        if len(table) > (limit := max_rows or MAX_ROWS):
            raise _too_large(f"{where} {row.line}", f"{limit:,} rows")
    return table
