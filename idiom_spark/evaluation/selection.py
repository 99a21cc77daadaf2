"""Choosing candidates of a release, and putting the gold's judgements beside them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation.gold import LABELS, Gold
from idiom_spark.evaluation.matching import judgements, match_gold
from idiom_spark.store.published import Release
from idiom_spark.text.languages import load_language

KEY = ["pattern", "lemmas"]


@dataclass(frozen=True)
class Selection:
    """Which candidates count. No `patterns` means all."""

    patterns: Sequence[str] = ()
    min_frequency: int = 1


def check_names(asked: Collection[str], known: Collection[str], what: str) -> None:
    unknown = [name for name in asked if name not in known]
    if unknown:
        raise ConfigError(f"the ranking has no {what} `{unknown[0]}`. Choose from: {', '.join(known) or 'none'}.")


def select(rankings: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    patterns = sorted(rankings["pattern"].unique())
    check_names(selection.patterns, patterns, "pattern")
    frequent = rankings["frequency"] >= selection.min_frequency
    return rankings[frequent & rankings["pattern"].isin(selection.patterns or patterns)]


def judged_candidates(
    release: Release, gold: Gold, selection: Selection, unlisted_wrong: bool
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows of `rankings` to score, with `entry`, `label` and `grade`; and how much of the gold they cover."""
    rankings = release.table("rankings").reset_index(drop=True).astype({"pattern": str})
    selected = select(rankings, selection)
    if release.manifest.get("job", "rank") != "rank":  # other jobs know no syntax, so `PP-V` says nothing to them
        patterns = gold.entries["pattern"].where(gold.entries["pattern"].isin(rankings["pattern"].unique()), "")
        gold = replace(gold, entries=gold.entries.assign(pattern=patterns))
    # Matching comes before selecting, or an entry whose candidate is too rare would move on to a similar one.
    matches = match_gold(rankings, gold, load_language(release.language))
    if matches.empty:
        raise InputError(
            f"{gold.path}: none of its {len(gold.entries):,} expressions is in the ranking. "
            f"Line {gold.entries['line'].iloc[0]} has {_sample(gold.entries)}; the ranking has {_sample(rankings)}.\n"
            "Check that the language, the word order and the names of patterns agree."
        )
    kept = matches[matches["candidate"].isin(selected.index)]
    if kept.empty:
        raise ConfigError(f"--pattern and --min-frequency leave no candidate that {gold.path} lists. Loosen them.")
    judged = selected.join(judgements(kept, gold))
    listed = judged["entry"].notna()
    if unlisted_wrong:
        covered = judged.loc[judged["label"].isin(LABELS), "pattern"].unique()
        if not len(covered):
            raise ConfigError(f"--unlisted-wrong needs labels, and {gold.path} gives only grades. Leave it out.")
        unlisted = ~listed & judged["pattern"].isin(covered)
        judged.loc[unlisted, "label"] = "other"
        listed |= unlisted
    return judged[listed], _coverage(gold, set(matches["entry"]), set(kept["entry"]))


def _sample(table: pd.DataFrame) -> str:
    if table.empty:
        return "no candidates"
    first = table.iloc[0]
    return f"`{first['lemmas'] or first['expression']}`" + (f" ({first['pattern']})" if first["pattern"] else "")


def _coverage(gold: Gold, found: set[int], kept: set[int]) -> dict[str, Any]:
    entries = gold.entries
    is_kept = entries.index.isin(kept)
    return {
        "file": str(gold.path),
        "entries": len(entries),
        "matched": len(kept),
        "filtered_out": len(found - kept),
        "unlabelled_rows": gold.unlabelled,
        "labels": {
            label: {"entries": len(group), "matched": int(is_kept[group.index].sum())}
            for label in LABELS
            if len(group := entries[entries["label"] == label])
        },
        "unmatched": entries.loc[~entries.index.isin(found), ["line", "expression", "label"]].to_dict("records"),
    }
