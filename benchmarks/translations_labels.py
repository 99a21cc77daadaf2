"""The model-made labels of translations, which say whether a dictionary could print one as it stands."""

import csv
from pathlib import Path

import pandas as pd

FILE = Path(__file__).with_suffix(".tsv")
KEY = ["expression", "language", "translation"]
# The file has a column for each grade. A `faulty` translation has only a wrong slot, preposition or capital.
GRADES = {"printable": 1.0, "faulty": 0.5, "wrong": 0.0}


def read_labels() -> pd.DataFrame:
    """A row for each translation, with its `grade`."""
    lists = pd.read_csv(FILE, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    rows = lists.melt(KEY[:2], list(GRADES), "grade", "translation").query("translation != ''")
    rows = rows.assign(translation=rows["translation"].str.split("|"), grade=rows["grade"].map(GRADES))
    return rows.explode("translation", ignore_index=True)
