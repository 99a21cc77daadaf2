"""Uses as a table: the layout of the KONVENS shared task, which has no header, or any sheet that has one."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from idiom_spark.classify.uses import IDIOMATIC, LABELS, LITERAL, Use, without_tags
from idiom_spark.errors import InputError
from idiom_spark.store import sheet_reader as reader
from idiom_spark.store.sheet_reader import NumberedRows, Row
from idiom_spark.store.sheet_writer import write_table

LAYOUT = ["id", "expression", "label", "text"]
TEXT, EXPRESSION = ("text", "sentence", "context"), ("expression", "idiom")
COLUMNS = {*LAYOUT, *TEXT, *EXPRESSION, "before", "after"}
MAX_MARKS = 40
MAX_CELL_LETTERS = 30_000  # a spreadsheet's cell holds 32,767
_SPELLINGS = {
    **dict.fromkeys(["idiomatic", "idiomatically", "idiom", "i", "figurative", "figuratively"], IDIOMATIC),
    **dict.fromkeys(["literal", "literally", "l"], LITERAL),
    **dict.fromkeys(["both", "b"], "both"),
    **dict.fromkeys(["undecidable", "u"], "undecidable"),
    **dict.fromkeys(["", "na", "n/a", "nan"], ""),
}
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_sheet(path: Path, encoding: str = "utf-8", labels: bool = True) -> list[Use]:
    """Without `labels`, that column is ignored. A use whose text has no `<b>` has no marks yet."""
    is_workbook = path.suffix.lower() in reader.WORKBOOKS | reader.OTHER_FORMATS - {".gz"}
    rows = reader.read_table(path, [TEXT], COLUMNS) if is_workbook else _text_rows(path, encoding)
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
    try:
        text, marks = without_tags("\n".join(filter(None, [row.cells.get("before"), tagged, row.cells.get("after")])))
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


def read_text(path: Path, encoding: str, megabytes: int = reader.MAX_MEGABYTES) -> str:
    """A plain or gzipped file."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(megabytes * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > megabytes * 10**6:
        raise InputError(f"{path} is over the limit of {megabytes:,} MB. Split it.")
    return reader.decode(data, path, encoding)


def _text_rows(path: Path, encoding: str) -> list[Row]:
    lines = list(io.StringIO(read_text(path, encoding)))
    top = [(above, mark) for above in range(min(len(lines), reader.HEADER_WITHIN)) for mark in reader.SEPARATORS]
    for above, separator in top:
        # A header's cells are names. Running text has the word `text` between two commas now and then.
        cells = _cells(lines[above], separator)
        if (
            reader.is_header(cells, [TEXT])
            and "<b>" not in lines[above]
            and (separator == "\t" or not _is_row(lines[above]))
        ):
            return reader.name_cells(_split(lines, above, separator, path), COLUMNS, f"{path}, line", prose=True)
    for separator in reader.SEPARATORS:
        for above, line in enumerate(lines[: reader.HEADER_WITHIN]):
            if _is_row(line, separator):
                rows = chain([(0, LAYOUT)], _in_layout(_split(lines, above, separator, path), path))
                return reader.name_cells(rows, COLUMNS, f"{path}, line", prose=True)
            if sum(map(bool, _cells(line, separator))) > 2:  # too much for a title
                break
    raise InputError(
        f"{path}, line 1: expected a table of uses, found {repr(lines[0][:80]) if lines else 'nothing'}.\n"
        f"Give it a header with `expression` and `text`, or the four columns {', '.join(LAYOUT)}, separated by tabs. "
        "For running text, name what to look for with --expression."
    )


def _is_row(line: str, separator: str = "\t") -> bool:
    """Whether the line has the layout's cells. Sentences have commas too, so there the third must be a label."""
    cells = _cells(line, separator)
    if len(cells) < len(LAYOUT) or not cells[3]:
        return False
    return separator == "\t" or cells[2].lower() in _SPELLINGS


def _in_layout(rows: NumberedRows, path: Path) -> NumberedRows:
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(LAYOUT) :]):
            raise InputError(
                f"{path}, line {number}: found {len(cells)} cells. Without a header, the columns are "
                f"{', '.join(LAYOUT)}. Add a header that names them, or remove the others."
            )
        yield number, cells


def _cells(line: str, separator: str) -> list[str]:
    stripped = (cell.strip() for cell in line.split(separator))
    return [found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell for cell in stripped]


def _split(lines: list[str], above: int, separator: str, path: Path) -> NumberedRows:
    """Most TSV knows no quoting, and a sentence may begin with a quotation mark. It shows by a row to each line."""
    rest, tabs = lines[above:], lines[above].rstrip().count("\t")
    if separator == "\t" and all(
        line.rstrip().count("\t") <= tabs <= line.count("\t") for line in rest if line.strip()
    ):
        return enumerate((_cells(line, "\t") for line in rest), above + 1)
    return reader.split_lines(rest, separator, above + 1, path)


def write_sheet(uses: Sequence[Use], path: Path, overwrite: bool = False) -> None:
    """A row per use, with the paragraphs around its own in `before` and `after`."""
    rows = []
    for use in uses:
        start, end = (use.marks[0][0], use.marks[-1][1]) if use.marks else (0, len(use.text))
        low = max(use.text.rfind("\n", 0, start) + 1, start - MAX_CELL_LETTERS // 3)
        high = min((use.text + "\n").index("\n", end), end + MAX_CELL_LETTERS // 3)
        before, after = use.text[:low][-MAX_CELL_LETTERS:], use.text[high:][:MAX_CELL_LETTERS]
        rows.append([use.id, use.expression, use.label, use.cut(low, high).tagged(), before, after])
    write_table(pd.DataFrame(rows, columns=[*LAYOUT, "before", "after"]), path, overwrite, LABELS)
