"""Finding the candidate that each gold entry means."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import pandas as pd

from idiom_spark.errors import InputError
from idiom_spark.evaluation.gold import Gold
from idiom_spark.text.languages import Language


def match_gold(candidates: pd.DataFrame, gold: Gold, language: Language) -> pd.DataFrame:
    """Pairs of `entry` (an index of `gold.entries`) and `candidate` (one of `candidates`), with their `distance`.

    An entry takes its closest candidates, at most one in each pattern: the most frequent.
    """
    bare = _bare_form(language)
    entries = gold.entries.assign(
        name=gold.entries["lemmas"].where(lambda text: text != "", gold.entries["expression"])
    )
    # Equal spellings have equal bare forms, so one pass leaves the few candidates worth comparing.
    wanted = {bare(name) for name in entries["name"]}
    nearby = defaultdict(list)
    columns = [candidates[name].tolist() for name in ("pattern", "lemmas", "expression", "frequency")]
    for index, pattern, lemmas, expression, frequency in zip(candidates.index, *columns, strict=True):
        expression = expression if isinstance(expression, str) else lemmas
        for key in {bare(lemmas), bare(expression)} & wanted:
            nearby[key].append((index, pattern, lemmas, expression, frequency))

    pairs = []
    for entry, name, entry_pattern in zip(entries.index, entries["name"], entries["pattern"], strict=True):
        for index, pattern, lemmas, expression, frequency in nearby.get(bare(name), []):
            if entry_pattern.casefold() in ("", pattern.casefold()):
                distance = _distance(name, lemmas, expression, language.fold, bare)
                pairs.append((entry, index, distance, pattern, lemmas, frequency))
    found = pd.DataFrame(pairs, columns=["entry", "candidate", "distance", "pattern", "lemmas", "frequency"])
    closest = found[found["distance"] == found.groupby("entry")["distance"].transform("min")]
    ordered = closest.sort_values(["frequency", "pattern", "lemmas"], ascending=[False, True, True])
    return ordered.drop_duplicates(["entry", "pattern"])[["entry", "candidate", "distance"]]


def judgements(matches: pd.DataFrame, gold: Gold) -> pd.DataFrame:
    """`entry`, `label` and `grade` by candidate. Where several entries mean one candidate, the closest counts."""
    closest = matches[matches["distance"] == matches.groupby("candidate")["distance"].transform("min")]
    judged = closest.join(gold.entries, on="entry").sort_values("line").drop_duplicates(["candidate", "label", "grade"])
    disputed = judged.loc[judged["candidate"].duplicated(), "candidate"]
    if len(disputed):
        first, second = judged[judged["candidate"] == disputed.iloc[0]].head(2).to_dict("records")
        raise InputError(
            f"{gold.path}, line {second['line']}: `{second['expression']}` is the same candidate as "
            f"`{first['expression']}` in line {first['line']}, but is judged differently. Keep one of the two."
        )
    return judged.set_index("candidate")[["entry", "label", "grade"]]


def _distance(name: str, lemmas: str, expression: str, fold: Callable[[str], str], bare: Callable[[str], str]) -> int:
    # The exact spelling comes first because folding merges a few distinct words, such as Maße and Masse.
    steps = [name == lemmas, fold(name) == fold(lemmas), fold(name) == fold(expression), bare(name) == bare(lemmas)]
    return [*steps, True].index(True)


def _bare_form(language: Language) -> Callable[[str], str]:
    """Folds a text, undoes contractions and drops articles and reflexives: *ans Herz legen* is *an herz legen*."""
    joined = {**language.contractions, **language.fused_phrases}
    parts = {language.fold(word): language.fold(words) for word, words in joined.items()}
    dropped = {language.fold(word) for word in [*language.articles, *language.reflexives]}

    @cache  # by word: the spelling rules are slow, and candidates share few words
    def bare_word(word: str) -> str:
        folded = language.fold(word)
        return "".join(f"{part} " for part in parts.get(folded, folded).split() if part not in dropped)

    return lambda text: "".join(map(bare_word, text.split()))
