"""Uses as a table: the layout of the KONVENS shared task, which has no header, or any sheet that has one."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from idiom_spark.classify.uses import IDIOMATIC, LABELS, LITERAL, Use, without_tags
from idiom_spark.errors import InputError
from idiom_spark.store import sheet_reader as reader
from idiom_spark.store.sheet_reader import Row
from idiom_spark.store.sheet_rows import Cells, cells_of, find_dialect, split_rows
from idiom_spark.store.sheet_writer import write_table
from idiom_spark.text.markup import without_markup

LAYOUT = ["id", "expression", "label", "text"]
TEXT, EXPRESSION = ("text", "sentence", "context"), ("expression", "idiom")
COLUMNS = {*LAYOUT, *TEXT, *EXPRESSION, "before", "after"}
MAX_MARKS, MAX_TITLE_CELLS = 40, 2
MAX_CELL_LETTERS = 30_000  # a spreadsheet's cell holds 32,767
_SPELLINGS = {
    **dict.fromkeys(["idiomatic", "idiomatically", "idiom", "i", "figurative", "figuratively"], IDIOMATIC),
    **dict.fromkeys(["literal", "literally", "l"], LITERAL),
    **dict.fromkeys(["both", "b"], "both"),
    **dict.fromkeys(["undecidable", "u"], "undecidable"),
    **dict.fromkeys(["", "na", "n/a", "nan"], ""),
}


def read_sheet(path: Path, encoding: str = "utf-8", labels: bool = True) -> list[Use]:
    """A table's uses, and with `labels` their labels. A use whose text has no `<b>` has no marks yet."""
    rows = reader.read_table(path, [TEXT], COLUMNS) if reader.is_workbook(path) else _text_rows(path, encoding)
    uses, lines = [], dict[tuple[str, str], int]()
    for row in rows:
        uses.append(use := _use(row, labels))
        if (first := lines.setdefault((use.id, use.expression), row.line)) != row.line:
            raise InputError(f"{row.place}: the id `{use.id[:40]}` is also that of line {first}. Change one of them.")
    if not uses:
        raise InputError(f"{path} has no rows under its header.")
    return uses


def _use(row: Row, labels: bool) -> Use:
    tagged, expression = (next(filter(None, map(row.cells.get, names)), "") for names in (TEXT, EXPRESSION))
    if not tagged:
        raise InputError(f"{row.place}: found no text. Without a header, the columns are {', '.join(LAYOUT)}.")
    paragraphs = row.cells.get("before", ""), tagged, row.cells.get("after", "")
    plain = (reader.visible(without_markup(paragraph, keep_bold=True)) for paragraph in paragraphs)
    try:
        text, marks = without_tags("\n".join(filter(None, plain)))
    except ValueError as error:
        raise InputError(f"{row.place}: {error}. Put each of the expression's words between the two.") from None
    if len(marks) > MAX_MARKS:
        raise InputError(f"{row.place}: {len(marks):,} words are marked. Mark only those of one use of the expression.")
    if not expression and not marks:
        raise InputError(f"{row.place}: name the expression in a column `expression`, or mark it with <b> and </b>.")
    label = row.cells.get("label", "").lower().removesuffix(".") if labels else ""
    if label not in _SPELLINGS:
        raise InputError(
            f"{row.place}: unknown label `{row.cells['label'][:40]}`. "
            "Write idiomatic, literal, both or undecidable (i, l, b or u), or leave the cell empty."
        )
    expression = expression or " ".join(text[start:end] for start, end in marks)
    return Use(row.cells.get("id") or str(row.line), expression, text, marks, _SPELLINGS[label])


def _text_rows(path: Path, encoding: str) -> list[Row]:
    lines = reader.read_lines(path, encoding)
    if dialect := find_dialect(lines, _is_header):
        rows = split_rows(lines, dialect)
        return reader.name_cells(next(rows), rows, COLUMNS, f"{path}, line", dialect, prose=True)
    dialect = find_dialect(lines, _fits_layout)
    above = (cells_of(line, dialect.separator) for line in lines[: dialect.line - 1]) if dialect else ()
    if not dialect or any(sum(map(bool, cells)) > MAX_TITLE_CELLS for cells in above):
        raise InputError(
            f"{path}, line 1: expected a table of uses, found {repr(lines[0][:80]) if lines[0] else 'nothing'}.\n"
            f"Give it a header with `expression` and `text`, or the four columns {', '.join(LAYOUT)}, separated by "
            "tabs. For running text, name what to look for with --expression."
        )
    body = list(split_rows(lines, dialect))
    if wide := next((row for row in body if any(map(str.strip, row.cells[len(LAYOUT) :]))), None):
        raise InputError(
            f"{path}, line {wide.line}: found {len(wide.cells)} cells. Without a header, the columns are "
            f"{', '.join(LAYOUT)}. Add a header that names them, or remove the others."
        )
    return reader.name_cells(Cells(0, LAYOUT), body, COLUMNS, f"{path}, line")


def _is_header(cells: list[str], separator: str) -> bool:
    """Whether the cells are column names. A row's sentence has the word `text` between two commas now and then."""
    line = separator.join(cells)
    is_row = "<b>" in line or (separator != "\t" and _fits_layout(line.split("\t"), "\t"))
    return reader.is_header(cells, [TEXT]) and not is_row


def _fits_layout(cells: list[str], separator: str) -> bool:
    """Whether the cells are a row without a header. Sentences have commas too, so there the third must be a label."""
    has_text = len(cells) >= len(LAYOUT) and bool(cells[3].strip())
    return has_text and (separator == "\t" or cells[2].strip().lower() in _SPELLINGS)


def write_sheet(uses: Sequence[Use], path: Path, overwrite: bool = False) -> None:
    """Write a row per use, with the paragraphs around its own in `before` and `after`."""
    rows = []
    for use in uses:
        start, end = (use.marks[0][0], use.marks[-1][1]) if use.marks else (0, len(use.text))
        low = max(use.text.rfind("\n", 0, start) + 1, start - MAX_CELL_LETTERS // 3)
        high = min((use.text + "\n").index("\n", end), end + MAX_CELL_LETTERS // 3)
        before, after = use.text[:low][-MAX_CELL_LETTERS:], use.text[high:][:MAX_CELL_LETTERS]
        rows.append([use.id, use.expression, use.label, use.cut(low, high).tagged(), before, after])
    write_table(pd.DataFrame(rows, columns=[*LAYOUT, "before", "after"]), path, overwrite, LABELS)
