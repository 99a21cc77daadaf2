"""Finding the candidate that each gold entry means."""

from collections import defaultdict

import pandas as pd

from idiom_spark.errors import InputError
from idiom_spark.evaluation.gold import Gold
from idiom_spark.text.keys import SPELT_ALIKE, closeness, expression_key, spelling_key
from idiom_spark.text.languages import Language


def match_gold(candidates: pd.DataFrame, gold: Gold, language: Language) -> pd.DataFrame:
    """Pairs of `entry` (an index of `gold.entries`) and `candidate` (one of `candidates`), with their `distance`.

    An entry takes its closest candidates, at most one in each pattern: the most frequent.
    """

    def keys(text: str) -> set[str]:
        return {spelling_key(text, language), expression_key(text, language.code)}

    entries = gold.entries.assign(
        name=gold.entries["lemmas"].where(lambda text: text != "", gold.entries["expression"])
    )
    # One pass over the keys leaves the few candidates worth comparing.
    wanted = {key for name in entries["name"] for key in keys(name)}
    nearby = defaultdict(set)
    columns = [candidates[name].tolist() for name in ("pattern", "lemmas", "expression", "frequency")]
    for index, pattern, lemmas, expression, frequency in zip(candidates.index, *columns, strict=True):
        expression = expression if isinstance(expression, str) else lemmas
        for key in (keys(lemmas) | keys(expression)) & wanted:
            nearby[key].add((index, pattern, lemmas, expression, frequency))

    pairs = []
    for entry, name, entry_pattern in zip(entries.index, entries["name"], entries["pattern"], strict=True):
        for index, pattern, lemmas, expression, frequency in {row for key in keys(name) for row in nearby[key]}:
            distance = closeness(name, lemmas, expression, language)
            if distance is not None and entry_pattern.casefold() in ("", pattern.casefold()):
                pairs.append((entry, index, distance, pattern, lemmas, frequency))
    found = pd.DataFrame(pairs, columns=["entry", "candidate", "distance", "pattern", "lemmas", "frequency"])
    closest = found[found["distance"] == found.groupby("entry")["distance"].transform("min")]
    ordered = closest.sort_values(["frequency", "pattern", "lemmas", "entry"], ascending=[False, True, True, True])
    return ordered.drop_duplicates(["entry", "pattern"])[["entry", "candidate", "distance"]]


def judgements(matches: pd.DataFrame, gold: Gold) -> pd.DataFrame:
    """`entry`, `label` and `grade` by candidate. Where several entries mean one candidate, the closest counts."""
    closest = matches[matches["distance"] == matches.groupby("candidate")["distance"].transform("min")]
    judged = closest.join(gold.entries, on="entry").sort_values("line").drop_duplicates(["candidate", "label", "grade"])
    # Entries that are other inflections of a candidate, and disagree, are different expressions: neither is its own.
    judged = judged[~judged["candidate"].duplicated(keep=False) | (judged["distance"] <= SPELT_ALIKE)]
    disputed = judged.loc[judged["candidate"].duplicated(), "candidate"]
    if len(disputed):
        first, second = judged[judged["candidate"] == disputed.iloc[0]].head(2).to_dict("records")
        raise InputError(
            f"{gold.path}, line {second['line']}: `{second['expression']}` is the same candidate as "
            f"`{first['expression']}` in line {first['line']}, but is judged differently. Keep one of the two."
        )
    return judged.set_index("candidate")[["entry", "label", "grade"]]
