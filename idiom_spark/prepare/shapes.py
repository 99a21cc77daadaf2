"""What the first lines of a file say about it: its markup, its separator, and which column has which language."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import simplemma

from idiom_spark.config import Settings
from idiom_spark.errors import InputError
from idiom_spark.prepare.sentences import base_language, cleaned

HEADER_WITHIN = 10
SEPARATORS = ("\t", "|||", ";", ",")
# One side is in the other's language if a dictionary knows this much more of its words.
CLEAR_MARGIN, FEWEST_WORDS = 0.25, 8

_EUROPARL_TAG = re.compile(r"<(CHAPTER ID|SPEAKER ID|P>$)", re.IGNORECASE)
_QUOTED = re.compile(r'"([^"]|"")*"')
_ROLES = {"source": 0, "src": 0, "original": 0, "target": 1, "tgt": 1, "trg": 1, "translation": 1}


class Columns(Settings):
    separator: str = "\t"
    quoted: bool = False
    width: int = 2
    source: int = 0
    target: int = 1
    first_line: int = 1


class Shape(Settings):
    """All that an executor needs to read a part."""

    part: int = 0
    kind: str = "lines"  # or table, documents, europarl; before they are unpacked, also tmx and zip
    source_language: str
    language: str | None
    encoding: str = "utf-8"
    named_columns: tuple[int | str, int | str] | None = None
    columns: Columns = Columns()

    @property
    def is_running_text(self) -> bool:
        return self.kind in ("documents", "europarl")


def is_europarl(head: Sequence[str]) -> bool:
    return any(_EUROPARL_TAG.match(line.strip()) for line in head[:HEADER_WITHIN])


def cells_of(line: str, separator: str, quoted: bool) -> list[str]:
    """No cells if the line's quotation marks are unbalanced."""
    if quoted:
        try:
            return next(csv.reader([line.replace("\r", " ")], delimiter=separator, strict=True, skipinitialspace=True))
        except csv.Error:
            return []
    # Raw text has quotation marks too, but never doubled ones. Those come from a spreadsheet.
    return [
        cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell
        for cell in line.split(separator)
    ]


def find_columns(head: Sequence[str], name: str, shape: Shape) -> Columns:
    lines = {number: line for number, line in enumerate(head, start=1) if re.search(r"\w", line)}
    if not lines:
        return Columns()
    separator, quoted = _separator(list(lines.values()), name)
    rows = {number: list(map(cleaned, cells_of(line, separator, quoted))) for number, line in lines.items()}
    rows = {number: row for number, row in rows.items() if sum(map(bool, row)) > 1} or rows
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    headers = ((number, _named_in(row, shape)) for number, row in list(rows.items())[:HEADER_WITHIN])
    header, sides = next(((number, sides) for number, sides in headers if sides), (min(rows) - 1, None))
    body = [row for number, row in rows.items() if number > header and len(row) == width]
    if shape.named_columns and all(isinstance(column, int) for column in shape.named_columns):
        sides = int(shape.named_columns[0]) - 1, int(shape.named_columns[1]) - 1
    if (shape.named_columns and not sides) or (sides and (max(sides) >= width or sides[0] == sides[1])):
        raise InputError(
            f"{name}, line {min(rows)}: `columns` must name two of the {width} columns, by their numbers from 1 or "
            f"by their headers. The line has: {' | '.join(rows[min(rows)])[:200]}"
        )
    source, target = sides or _text_columns(body, width, f"{name}, line {min(rows)}", shape)
    if are_swapped([row[source] for row in body], [row[target] for row in body], shape):
        if sides:
            raise InputError(
                f"{name}: column {target + 1} reads as `{shape.source_language}`, and column {source + 1} does not. "
                f"Set `columns = [{target + 1}, {source + 1}]`, or correct the languages."
            )
        source, target = target, source
    return Columns(separator=separator, quoted=quoted, width=width, source=source, target=target, first_line=header + 1)


def _separator(lines: list[str], name: str) -> tuple[str, bool]:
    for separator in SEPARATORS:
        in_prose = separator in ";,"
        all_quoted = sum(line.startswith('"') and f'"{separator}"' in line for line in lines) > 0.8 * len(lines)
        quoted = in_prose or (separator == "\t" and all_quoted)
        widths = Counter(len(cells_of(line, separator, quoted)) for line in lines)
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        if usual >= len(lines) * (0.8 if in_prose and ".csv" not in name.lower() else 0.5):
            return separator, quoted
    raise InputError(
        f"{name}: its lines are not divided by tabs, ` ||| `, semicolons or commas. `text` is for files that hold "
        "both languages; name a file of one language as `source` or `target`."
    )


def _named_in(row: list[str], shape: Shape) -> tuple[int, int] | None:
    """The two columns, if this row is a header that names them."""
    titles = [cell.lower() for cell in row]
    named = [str(column).lower() for column in shape.named_columns or ()]
    wanted = shape.source_language, shape.language or ""
    words = [re.findall(r"[^\W_]+", title) if len(title) < 30 and title[-1:].isalnum() else [] for title in titles]
    ways = (
        [[title == each for title in titles] for each in named],
        [[title == code for title in titles] for code in wanted],
        [[len(each) < 3 and base_language(code) in map(base_language, each) for each in words] for code in wanted],
        [[len(each) < 3 and side in map(_ROLES.get, each) for each in words] for side in (0, 1)],
    )
    by_header = any(isinstance(column, str) for column in shape.named_columns or ())
    for found in ways[:1] if by_header else ways[1:]:
        if all(sum(matches) == 1 for matches in found) and found[0] != found[1]:
            return found[0].index(True), found[1].index(True)
    return None


def _text_columns(body: list[list[str]], width: int, where: str, shape: Shape) -> tuple[int, int]:
    """Columns of numbers and empty ones hold no text."""
    worded = [index for index in range(width) if 2 * sum(any(map(str.isalpha, row[index])) for row in body) > len(body)]
    if width == 2:
        return 0, 1
    if len(worded) != 2:
        raise InputError(
            f"{where}: there are {width} columns, and no header names the languages. Say which hold "
            f"`{shape.source_language}` and `{shape.language}`, as in `columns = [2, 1]`."
        )
    return worded[0], worded[1]


def are_swapped(sources: Sequence[str], targets: Sequence[str], shape: Shape) -> bool:
    """Whether a dictionary of either language plainly says so."""
    sides = [list({*re.findall(r"[^\W\d_]{2,}", " ".join(texts))}) for texts in (sources, targets)]
    languages = base_language(shape.source_language), base_language(shape.language or "")
    if min(map(len, sides)) < FEWEST_WORDS or languages[0] == languages[1]:
        return False
    for language, (own, other) in zip(languages, (sides, sides[::-1]), strict=True):
        with suppress(ValueError):  # simplemma lacks the language
            known = [sum(simplemma.is_known(word, language) for word in words) / len(words) for words in (own, other)]
            return known[1] > known[0] + CLEAR_MARGIN
    return False
