"""Which column of a parser's output holds what, and its lines rewritten in CoNLL-U's ten columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from io import StringIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.lines import NEWLINE
from idiom_spark.corpus.text import strings_between
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
DECLARATION = r"^#\s*global\.columns\s*="
USE_PREPARE = "Run a dependency parser on the text, or let `prepare` parse it."

_SAMPLED_ROWS = 50
_SYNONYMS = {"UPOSTAG": "UPOS", "CPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POSTAG": "XPOS", "POS": "XPOS", "FEAT": "FEATS"}
# From its third column on, CoNLL-2009 has each of these twice: as annotated, and as predicted.
_TWICE_IN_2009 = ("LEMMA", "XPOS", "FEATS", "HEAD", "DEPREL")
_CORENLP = ("ID", "FORM", "LEMMA", "XPOS", "NER", "HEAD", "DEPREL")
_MALT_TAB = ("FORM", "XPOS", "HEAD", "DEPREL")


class Cells:
    """The tab-separated cells of all lines. Each cell keeps its separator until its column is asked for."""

    def __init__(self, data: bytes) -> None:
        octets = np.frombuffer(data, np.uint8)
        is_bound = np.ones(len(octets) + 1, bool)  # filled in place, as a block has millions of cells
        np.less_equal(octets, NEWLINE, out=is_bound[1:])
        if octets.min(initial=NEWLINE) < ord("\t"):
            is_bound[1:] &= octets >= ord("\t")
        self.data, self.bounds = data, np.flatnonzero(is_bound)
        self.cells = strings_between(data, self.bounds)
        np.equal(octets, NEWLINE, out=is_bound[1:])
        self.starts = np.flatnonzero(is_bound[self.bounds])  # each line's first cell

    @cached_property
    def counts(self) -> Array:
        return np.diff(self.starts)

    def lines(self) -> pa.Array:
        return pc.utf8_rtrim(strings_between(self.data, self.bounds[self.starts]), "\n").cast(pa.string())

    def column(self, column: int, lines: Array) -> Coded:
        """A line that has fewer cells gives its last."""
        encoded = pc.dictionary_encode(self.cells.take(self.starts[lines] + np.minimum(column, self.counts[lines] - 1)))
        return Coded(encoded.indices.to_numpy(), pc.ascii_trim_whitespace(encoded.dictionary).cast(pa.string()))


@dataclass(frozen=True)
class Columns:
    """The names of a file's columns, in its own order."""

    names: tuple[str, ...] = COLUMNS
    format: str = "CoNLL"
    is_open_ended: bool = False  # CoNLL-2009 adds a column for each predicate of the sentence

    @classmethod
    def declared(cls, comment: str) -> "Columns":
        """The columns that CoNLL-U Plus lists in a `# global.columns = …` comment."""
        names = comment.partition("=")[2].upper().split()
        return cls(tuple(_SYNONYMS.get(name, name) for name in names), "its `global.columns`")

    @property
    def positions(self) -> list[int | None]:
        """Where the file has each of CoNLL-U's columns."""
        return [self.names.index(name) if name in self.names else None for name in COLUMNS]

    @property
    def is_usual(self) -> bool:
        return self.names[: len(COLUMNS)] == COLUMNS

    def misfits(self, counts: Array) -> Array:
        """Which word lines of so many cells lack a column that is needed, or are two lines in one."""
        needed = max(position or 0 for position in self.positions[:DEPS]) + 1
        return (counts < needed) | ((counts >= len(self.names) + 6) & (not self.is_open_ended))


def columns_of(opening: str, file: str) -> Columns:
    """The columns that a file's first lines declare or show. Refuses what is plainly no dependency parse."""
    rows: list[list[str]] = []
    for number, line in enumerate(StringIO(opening), start=1):
        if not rows and re.match(DECLARATION, line):
            return _complete(Columns.declared(line), f"{file}, line {number}")
        if line.strip() and not line.startswith("#"):
            rows.append([cell.strip() for cell in line.split("\t")])
        if len(rows) == _SAMPLED_ROWS:
            break
    return _recognised(rows, file) if rows else Columns()


def _complete(columns: Columns, where: str) -> Columns:
    lacking = [name for name in ("FORM", "HEAD", "DEPREL") if name not in columns.names]
    lacking += [] if {"UPOS", "XPOS"} & set(columns.names) else ["UPOS or XPOS"]
    if lacking:
        raise InputError(
            f"{where}: `global.columns` lacks {', '.join(lacking)}, so the text is not tagged and parsed. {USE_PREPARE}"
        )
    return columns


def _recognised(rows: list[list[str]], file: str) -> Columns:
    def mostly_numbers(column: int) -> bool:
        return 2 * sum(cell.isdigit() for row in rows for cell in row[column : column + 1]) > len(rows)

    widths = Counter(map(len, rows))
    width = widths.most_common(1)[0][0]
    if width >= 12 and not mostly_numbers(HEAD):
        return _conll_2009([row for row in rows if len(row) >= 12])
    if width == len(_CORENLP) and mostly_numbers(_CORENLP.index("HEAD")):
        return Columns(_CORENLP, "CoreNLP's format")
    if width == len(_MALT_TAB) and mostly_numbers(_MALT_TAB.index("HEAD")) and not mostly_numbers(ID):
        return Columns(_MALT_TAB, "Malt-TAB")
    if max(widths) > DEPREL or any(re.match(r"\d+( +\S+){5} +\d+ ", row[0]) for row in rows):
        return Columns()  # the reader names each line that has other columns, or spaces for tabs
    found = "\t".join(rows[0])[:60]
    if width > 1 and not any(mostly_numbers(column) for column in range(2, width)):
        raise InputError(
            f"{file}, line 1 on: the lines have {width} columns ({found!r}) and no heads, so the text is at most "
            f"tagged but not parsed. {USE_PREPARE}"
        )
    raise InputError(
        f"{file}, line 1 on: found {found!r} where a parse has a word's ten tab-separated columns. Have the parser "
        "write CoNLL-U, or name the columns in a first line `# global.columns = …`. For raw text, use `prepare`."
    )


def _conll_2009(rows: list[list[str]]) -> Columns:
    """Of two columns for the same thing, the annotated one counts unless it is empty."""
    names = ["ID", "FORM"]
    for name in _TWICE_IN_2009:
        is_annotated = any(row[len(names)] not in ("", "_", "-", "-1") for row in rows)
        names += [name, "unused"] if is_annotated else ["unused", name]
    return Columns((*names, "FILLPRED", "PRED"), "CoNLL-2009", is_open_ended=True)


def in_usual_columns(cells: Cells, columns: Columns) -> Cells:
    """The same lines with each word in CoNLL-U's ten columns, and `_` in those that the file lacks."""
    lines = cells.lines()
    is_blank = pc.equal(pc.ascii_trim_whitespace(lines), "").to_numpy(zero_copy_only=False)
    is_comment = pc.starts_with(lines, "#").to_numpy(zero_copy_only=False)
    # Where the id is not first, the word `#` also starts a line.
    is_word = ~is_blank & ~(is_comment & ((columns.names[0] == "ID") | (cells.counts != len(columns.names))))
    words = np.flatnonzero(is_word)
    fields = ["_" if at is None else cells.column(at, words).strings() for at in columns.positions]
    if "ID" in columns.names:  # TIGER's own CoNLL-2009 puts the sentence's number first: `12_3`
        fields[ID] = pc.replace_substring_regex(fields[ID], r"^\d+_", "")
    else:
        last_gap = np.maximum.accumulate(np.where(is_word, -1, np.arange(len(is_word))))
        fields[ID] = pa.array(words - last_gap[words]).cast(pa.string())
    lines = pc.replace_with_mask(lines, is_word, pc.binary_join_element_wise(*fields, "\t"))
    return Cells("".join(pc.binary_join_element_wise(lines, "", "\n").to_pylist()).encode())
