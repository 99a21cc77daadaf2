"""Several people's sheets as one table of votes, and the gold that follows from it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation.agreement import count_votes
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.text.identification import guess_language
from idiom_spark.text.keys import expression_key

NAMES = ["pattern", "lemmas", "expression"]


def read_votes(sheets: Sequence[str | Path], encoding: str = "utf-8") -> pd.DataFrame:
    """A row per expression that anyone labelled, indexed by `NAMES`, and a column of labels per person."""
    paths = _people([Path(sheet) for sheet in sheets])
    tables = {person: read_gold(path, encoding, grade_columns={}).entries for person, path in paths.items()}
    rows = pd.concat(tables, names=["person", None]).reset_index("person").reset_index(drop=True)
    rows["key"] = _keys(rows)
    _refuse_conflicts(rows, paths)
    labels = rows.drop_duplicates(["key", "person"]).pivot(index="key", columns="person", values="label")
    # A column that one person deleted is taken from the others.
    expressions = rows[NAMES].where(rows[NAMES] != "").groupby(rows["key"], sort=False).first().fillna("")
    votes = labels.loc[expressions.index, list(paths)].set_axis(pd.MultiIndex.from_frame(expressions))
    shared = votes[votes.count(axis=1) >= 2]
    for person, path in paths.items():
        if shared[person].isna().all():
            raise InputError(
                f"{path}: no expression that is labelled here is labelled in another sheet. "
                "Check that all sheets come from the same export."
            )
    return votes.rename_axis(columns=None)


def majority_gold(votes: pd.DataFrame, tie_breaker: str | None = None) -> pd.DataFrame:
    """`NAMES`, the `label` with most votes, its `votes`, the number of `voters`, and how it was `decided`.

    A tie takes the tie-breaker's label. If there is none, the label stays empty and `evaluate` skips the row.
    """
    if tie_breaker is not None and tie_breaker not in votes.columns:
        raise ConfigError(f"the tie-breaker `{tie_breaker}` has no sheet. Choose from: {', '.join(votes.columns)}.")
    counts = count_votes(votes)
    most, voters = counts.max(axis=1), counts.sum(axis=1)
    tied = counts.eq(most, axis=0).sum(axis=1) > 1
    label = counts.idxmax(axis=1).mask(tied, votes[tie_breaker] if tie_breaker else None)
    decided = np.select(
        [label.isna(), tied, voters == 1, most == voters],
        ["undecided", "tie-breaker", "one vote", "unanimous"],
        default="majority",
    )
    support = votes.eq(label, axis=0).sum(axis=1)
    return pd.DataFrame({"label": label, "votes": support, "voters": voters, "decided": decided}).reset_index()


def _people(paths: list[Path]) -> dict[str, Path]:
    """Each person's sheet. A person is named after the file, or after its path where two files have one name."""
    if len(paths) < 2:
        raise ConfigError("agreement needs the sheets of two people or more. `evaluate` reads a single one as gold.")
    files, stems = [path.resolve() for path in paths], [path.stem for path in paths]
    for path in paths:
        if files.count(path.resolve()) > 1:
            raise ConfigError(f"{path} is given twice, which would count one person as two. Name each sheet once.")
    return {path.stem if stems.count(path.stem) == 1 else str(path): path for path in paths}


def _keys(rows: pd.DataFrame) -> pd.Series:
    """What makes rows of different sheets the same expression: only columns that nobody deleted."""
    complete = [name for name in NAMES if (rows[name] != "").all()]
    text = rows["lemmas" if "lemmas" in complete else "expression"]
    spellings = [text.str.lower()]
    if "lemmas" not in complete:  # people may have typed the expressions, each in their own way
        spellings.append(text.map(partial(expression_key, language=guess_language(text))))
    pattern = rows["pattern"].str.upper() + "\t" if "pattern" in complete else ""
    # The loosest spelling counts, except where one sheet lists two expressions that share it.
    key = pattern + text
    for looser in (pattern + spelling for spelling in spellings):
        is_shared = key.groupby([looser, rows["person"]]).transform("nunique") > 1
        key = key.where(looser.isin(looser[is_shared]), "=" + looser)
    return key


def _refuse_conflicts(rows: pd.DataFrame, paths: dict[str, Path]) -> None:
    distinct = rows.drop_duplicates(["key", "person", "label"])
    again = distinct[distinct.duplicated(["key", "person"])]
    if len(again):
        row = again.iloc[0]
        raise InputError(
            f"{paths[row['person']]}, line {row['line']}: `{row['expression']}` has another label further up. "
            "If these are two candidates, fill in the `pattern` and `lemmas` columns of every sheet."
        )
