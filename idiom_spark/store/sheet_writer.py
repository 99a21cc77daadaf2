"""Writing sheets that a spreadsheet opens safely and that `sheet_reader` reads back."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.store.sheet_reader import FORMULA_START, visible
from idiom_spark.store.writing import whole_file

SEPARATORS = {".csv": ",", ".tsv": "\t"}
MAX_COLUMN_WIDTH = 60
GOLD_LABELS = ("idiom", "svc", "other")


def check_destination(path: Path, overwrite: bool) -> None:
    """Refuse a file that `write_table` would refuse, before any work is done."""
    if path.suffix.lower() not in {".xlsx", *SEPARATORS}:
        raise ConfigError(f"{path}: the name says which format to write. End it in .xlsx, .csv or .tsv.")
    if path.exists() and not overwrite:
        raise ConfigError(f"{path} exists and may hold someone's labels. Choose another name, or add --force.")


def write_table(table: pd.DataFrame, path: Path, overwrite: bool = False, labels: Sequence[str] = GOLD_LABELS) -> None:
    """Write `table` in the format that the file's name says. A workbook offers `labels` in its `label` column."""
    check_destination(path, overwrite)
    rows = [[_plain(cell) for cell in row] for row in [tuple(table.columns), *table.itertuples(index=False)]]
    suffix = path.suffix.lower()
    try:
        with whole_file(path) as draft:
            draft.write_bytes(_workbook(rows, labels) if suffix == ".xlsx" else _text(rows, SEPARATORS[suffix]))
    except OSError as error:
        raise IdiomSparkError(
            f"{path} cannot be written: {error.strerror}. Close it if it is open, or choose another place."
        ) from error


def _plain(cell: Any) -> object:
    if isinstance(cell, str):
        return visible(cell) or None
    return None if pd.isna(cell) else cell


def _text(rows: list[list[object]], separator: str) -> bytes:
    text = io.StringIO()
    # A spreadsheet may split at another separator than ours; quotes keep the rest of a cell from starting a formula.
    quoting: Any = csv.QUOTE_NONNUMERIC if separator == "," else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to recognise UTF-8


def _workbook(rows: list[list[object]], labels: Sequence[str]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("expressions")
    header = rows[0]
    for position, column in enumerate(zip(*rows[:200], strict=True), start=1):
        width = max(len(str(cell or "")) for cell in column) + 4
        sheet.column_dimensions[get_column_letter(position)].width = min(width, MAX_COLUMN_WIDTH)
    label = header.index("label") + 1
    sheet.freeze_panes = f"{get_column_letter(label + 1)}2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows)}"
    choices = DataValidation(type="list", formula1=f'"{",".join(labels)}"', allow_blank=True)
    choices.add(f"{get_column_letter(label)}2:{get_column_letter(label)}{max(len(rows), 2)}")
    sheet.data_validations.append(choices)

    def text_cell(text: str, bold: bool = False) -> Cell:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # openpyxl takes "=…" for a formula and "#N/A" for an error
        if FORMULA_START.match(text):
            cell.quotePrefix = True  # stays text when someone edits it
        if bold:
            cell.font = Font(bold=True)
        return cell

    sheet.append([text_cell(str(name), bold=True) for name in header])
    for row in rows[1:]:
        sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
