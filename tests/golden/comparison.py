"""How two releases differ, beyond rounding."""

import numpy as np
import pandas as pd

KEYS = [
    *("pattern", "lemmas", "language", "lemma", "word_class", "position", "determiner", "plural", "modified"),
    *("passive", "entry", "n", "cluster", "title", "key", "source_text", "threshold"),
]
# Release 0.1.0 added floats in an order that could part equal values, and so ranked them apart. They now tie.
TIED = {"signals": {"entropy", "entropy_no_link_one", "entropy_no_link_many", "definite_share"}}
# Translations and their examples have improved on purpose. tests/translations says what they should be.
REVISED = {"translations", "examples", "entry_examples"}
# So have headwords and the scores that tell idioms from the rest. A few lemmas have changed, and with them the vectors.
REVISED |= {"unlisted", "link_lexicon"}
REVISED_COLUMNS = {"kind", "figurativeness", "idiom_score", "canonical_forms", "form"}
REVISED_COLUMNS |= {"compositionality", "lexical_fixedness", "neighbour_overlap"}


def differences(old, new, tie_tolerance=0.0):
    """For each table of `old`: how many rows lack a partner in `new`, and how many differ in each column."""
    found = {}
    for folder in sorted(each for each in old.iterdir() if any(each.glob("*.parquet"))):
        if folder.name in REVISED:
            continue
        before, after = pd.read_parquet(folder), pd.read_parquet(new / folder.name)
        before = before.drop(columns=[*REVISED_COLUMNS], errors="ignore")
        if folder.name == "token_clusters":  # the clusters rest on the contexts' lemmas
            before = before.drop(columns=["cluster", "typicality"])
        if {"expression", "pattern", "lemmas"} <= set(before) and old.parent.name in ("rank", "classify", "dictionary"):
            before = before.drop(columns="expression")
        if counts := _differences(folder.name, before, after[list(before)], tie_tolerance):
            found[folder.name] = counts
    return found


def _differences(table, before, after, tie_tolerance):
    if before.empty or after.empty:
        return {"rows": len(before) + len(after)} if len(before) + len(after) else {}
    keys = [name for name in KEYS if name in before]
    if not keys or before.duplicated(keys).any():
        keys = [name for name in before if before[name].dtype.kind != "f" or name in keys]
    merged = before.merge(after, how="outer", on=keys, suffixes=("", "_new"), indicator=True)
    both, counts = merged[merged["_merge"] == "both"], {"rows": (merged["_merge"] != "both").sum()}
    for name in before.columns.difference(keys):
        first, second = both[name], both[f"{name}_new"]
        if before[name].dtype.kind == "f":
            tolerance = max(1e-7, tie_tolerance * (name in TIED.get(table, ())))
            counts[name] = (~np.isclose(first, second, rtol=1e-7, atol=tolerance, equal_nan=True)).sum()
        else:
            counts[name] = (~((first == second) | (first.isna() & second.isna()))).sum()
    return {name: int(count) for name, count in counts.items() if count}


if __name__ == "__main__":
    import sys
    from pathlib import Path

    for name, counts in differences(*map(Path, sys.argv[1:3])).items():
        print(name, counts)
