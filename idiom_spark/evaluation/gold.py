"""Gold lists and labelled sheets: expressions with a class, a grade or both."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from idiom_spark.errors import InputError
from idiom_spark.store.sheet_reader import Row, column_name, read_table
from idiom_spark.store.sheet_writer import GOLD_LABELS

LABELS = GOLD_LABELS
# Single letters are quick to type; i, s and a are those of Mündelein (2008).
_SPELLINGS = {
    **dict.fromkeys(["idiom", "i", "idiomatic"], "idiom"),
    **dict.fromkeys(["svc", "s", "lvc"], "svc"),
    **dict.fromkeys(["other", "o", "a", "literal"], "other"),
    **dict.fromkeys(["name", "n"], "name"),
    **dict.fromkeys(["term", "t"], "term"),
}
# Columns of graded gold: +1 where high is idiomatic, -1 where high is literal.
GRADE_COLUMNS = {"idiomaticity": 1, "compositionality": -1}
NAME_COLUMNS = ("expression", "lemmas")
_NO_VALUE = {"na", "n/a", "nan"}  # as R and pandas write an empty cell


@dataclass(frozen=True)
class Gold:
    """`entries` has `line`, `pattern`, `lemmas`, `expression`, `label` and `grade` (high is idiomatic).

    Text that the file does not give is empty, and such a grade is NaN.
    """

    path: Path
    entries: pd.DataFrame
    unlabelled: int


def read_gold(path: str | Path, encoding: str = "utf-8", grade_columns: Mapping[str, int] = GRADE_COLUMNS) -> Gold:
    """The judged expressions of a file, each once. Rows without a judgement are only counted."""
    signs = {column_name(name): sign for name, sign in grade_columns.items()}
    rows = read_table(Path(path), [NAME_COLUMNS, ["label", *signs]], ["pattern"], encoding)
    entries: dict[tuple[str, str], Mapping[str, object]] = {}
    unlabelled = 0
    for row in rows:
        label, grade = gold_label(kind_of(row)), _grade(row, signs)
        if not label and grade is None:
            unlabelled += 1
            continue
        pattern, lemmas, expression = (row.cells.get(name, "") for name in ("pattern", "lemmas", "expression"))
        if not lemmas and not expression:
            raise InputError(f"{row.place}: found a judgement but no expression. Fill it in, or delete the row.")
        names = {"pattern": pattern, "lemmas": lemmas, "expression": expression or lemmas}
        entry = {"line": row.line, **names, "label": label, "grade": grade}
        first = entries.setdefault((pattern, lemmas or expression), entry)
        if (first["label"], first["grade"]) != (label, grade):
            raise InputError(
                f"{row.place}: `{expression or lemmas}` is judged differently in line {first['line']}. "
                "Keep one of the two."
            )
    if not entries:
        raise InputError(f"{path}: no row under the header is labelled. Fill in the labels and save the file.")
    return Gold(Path(path), pd.DataFrame([*entries.values()]).astype({"grade": float}), unlabelled)


def _value(row: Row, column: str) -> str:
    text = unicodedata.normalize("NFKC", row.cells.get(column, "")).lower()
    return "" if text in _NO_VALUE else text


def gold_label(kind: str) -> str:
    """To a ranking of idioms, names and terms are as wrong as any other phrase."""
    return kind if kind in ("", *LABELS) else "other"


def kind_of(row: Row) -> str:
    """The kind that a row's `label` names, or "" if it is empty."""
    text = _value(row, "label").removesuffix(".")
    if text and text not in _SPELLINGS:
        name = row.cells.get("expression") or row.cells.get("lemmas")
        raise InputError(
            f"{row.place}: unknown label `{row.cells['label'][:40]}` for `{name}`. "
            "Write idiom, svc, name, term or other (i, s, n, t or o), or leave the cell empty."
        )
    return _SPELLINGS.get(text, "")


def _grade(row: Row, signs: Mapping[str, int]) -> float | None:
    given = [name for name in signs if _value(row, name)]
    if not given:
        return None
    if len(given) > 1:
        raise InputError(f"{row.place}: both {' and '.join(given)} are given. Choose one with --grade-column.")
    text = _value(row, given[0])
    try:
        # Rating scales are short, so a comma is a decimal mark and never separates thousands.
        grade = float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        grade = math.nan
    if not math.isfinite(grade):
        raise InputError(
            f"{row.place}: the {given[0]} `{text[:40]}` is not a number. Write 3.5 or 3,5, or leave the cell empty."
        )
    return signs[given[0]] * grade
