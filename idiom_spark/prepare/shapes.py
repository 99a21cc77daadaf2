"""What the first lines of a file say about it: its markup, its separator, and which column has which language."""

import re
from collections.abc import Sequence

from idiom_spark.config import Settings
from idiom_spark.errors import InputError
from idiom_spark.prepare.sentences import cleaned
from idiom_spark.store.sheet_rows import ROW_LINES, Dialect, guess_dialect, split_rows
from idiom_spark.text.codes import base_language, same_language
from idiom_spark.text.identification import other_language
from idiom_spark.text.languages import named_language
from idiom_spark.text.lemmas import has_dictionary, is_known
from idiom_spark.text.markup import without_markup

HEADER_WITHIN = 10
# One side is in the other's language if a dictionary knows this much more of its words.
CLEAR_MARGIN, FEWEST_WORDS = 0.25, 8

_EUROPARL_TAG = re.compile(r"<((?i:CHAPTER ID|SPEAKER ID)|P>$)")
_OTHER_MARKUP = re.compile(r"<seg\b|</p>|<html", re.IGNORECASE)
_ROLES = {"source": 0, "src": 0, "original": 0, "target": 1, "tgt": 1, "trg": 1, "translation": 1}


class Columns(Settings):
    """How a table's lines are divided, which cells hold the two languages, and where the pairs start."""

    dialect: Dialect = Dialect()
    source: int = 0
    target: int = 1
    first_line: int = 1


class Shape(Settings):
    """All that an executor needs to read a part."""

    part: int = 0
    kind: str = "lines"  # or table, documents, europarl; before they are unpacked, also tmx, xlsx and zip
    source_language: str
    language: str | None
    encoding: str = "utf-8"
    named_columns: tuple[int | str, int | str] | None = None
    columns: Columns = Columns()

    @property
    def is_running_text(self) -> bool:
        return self.kind in ("documents", "europarl")


def plain(raw: str) -> str:
    """A line or a cell as the parser and the aligner get it."""
    return cleaned(without_markup(raw))


def is_europarl(head: Sequence[str]) -> bool:
    has_tag = any(_EUROPARL_TAG.match(line.strip()) for line in head[:HEADER_WITHIN])
    return has_tag and not any(map(_OTHER_MARKUP.search, head))


def find_columns(head: Sequence[str], name: str, shape: Shape) -> Columns:
    """The columns of a table: those that the config or a header names, or else the two that hold text."""
    if not any(re.search(r"\w", line) for line in head):
        return Columns()
    if not (dialect := guess_dialect(head, is_csv=".csv" in name.lower())):
        raise InputError(
            f"{name}: its lines are not divided by tabs, ` ||| `, semicolons or commas. `text` is for files that hold "
            "both languages; name a file of one language as `source` or `target`."
        )
    rows = {row.line: list(map(plain, row.cells)) for row in split_rows(head, dialect, max_lines=ROW_LINES)}
    rows, width = {number: row for number, row in rows.items() if sum(map(bool, row)) > 1} or rows, dialect.width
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
    return Columns(dialect=dialect, source=source, target=target, first_line=header + 1)


def _named_in(row: list[str], shape: Shape) -> tuple[int, int] | None:
    """The source's and the target's column, if this row is a header that names them."""
    titles = [cell.lower() for cell in row]
    named = [str(column).lower() for column in shape.named_columns or ()]
    wanted = shape.source_language, shape.language or ""
    words = [re.findall(r"[^\W_]+", title) if len(title) < 30 and title[-1:].isalnum() else [] for title in titles]
    ways = (
        [[title == each for title in titles] for each in named],
        [[title == code for title in titles] for code in wanted],
        [[len(each) < 3 and base_language(code) in map(named_language, each) for each in words] for code in wanted],
        [[len(each) < 3 and side in map(_ROLES.get, each) for each in words] for side in (0, 1)],
    )
    by_header = any(isinstance(column, str) for column in shape.named_columns or ())
    for found in ways[:1] if by_header else ways[1:]:
        if all(sum(matches) == 1 for matches in found) and found[0] != found[1]:
            return found[0].index(True), found[1].index(True)
    return None


def _text_columns(body: list[list[str]], width: int, where: str, shape: Shape) -> tuple[int, int]:
    """The two columns that hold words, and are neither empty nor numbers."""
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
    """Whether a dictionary plainly says that the sources are in the targets' language, or the other way round."""
    sides = [list({*re.findall(r"[^\W\d_]{2,}", " ".join(texts))}) for texts in (sources, targets)]
    languages = shape.source_language, shape.language or ""
    if min(map(len, sides)) < FEWEST_WORDS or same_language(*languages):
        return False
    for language, (own, other) in zip(map(base_language, languages), (sides, sides[::-1]), strict=True):
        if has_dictionary(language):
            known = [sum(is_known(word, language) for word in words) / len(words) for words in (own, other)]
            return known[1] > known[0] + CLEAR_MARGIN and not _has_third_language(sources, targets, languages)
    return False


def _has_third_language(sources: Sequence[str], targets: Sequence[str], languages: tuple[str, str]) -> bool:
    """Whether a side would be in the wrong language even after a swap. It is refused for that when it is read."""
    return bool(other_language(sources, languages[1]) or other_language(targets, languages[0]))
