"""Good dictionary examples, after GDEX (Kilgarriff and others 2008): score sentences, then choose a varied few."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.marks import running_texts, source_marks
from idiom_spark.translations.tables import CHOSEN_EXAMPLES

# Penalties are counted in words too many.
SHORTEST, LONGEST = 7, 16
TOO_SHORT, NOT_WHOLE, LEANS_ON_CONTEXT, CLUTTER, UNEVEN = 4, 30, 8, 3, 15
# For each earlier example of the same translation, and for each step down the translations.
REPEATED_TRANSLATION, RARER_TRANSLATION = 30, 5
MAX_OVERLAP = 0.6

_WHOLE = r"""^[¿¡"„“«»]?\s*[\p{Lu}\p{Lo}](.*[.!?。！？؟।]["“”«»\s]*|.*\p{Thai}\s*)$"""
_CLUTTER = r"""\d+|[,;:()\[\]"„“”«»/–—]"""


def length_penalty(words: Any) -> Any:
    """For a number of words, or an array of such."""
    return (words > LONGEST) * (words - LONGEST) + (words < SHORTEST) * (SHORTEST - words) * TOO_SHORT


def penalties(text: pa.Array, target: pa.Array, language: str) -> Array:
    """Low for a sentence that is whole, short and self-contained, and about as long as its translation."""

    def matching(pattern: str, ignore_case: bool = False) -> Array:
        return pc.match_substring_regex(text, pattern, ignore_case=ignore_case).to_numpy(zero_copy_only=False)

    words = pc.count_substring(text, SEPARATOR).to_numpy() + 1
    penalty = length_penalty(words)
    penalty += NOT_WHOLE * ~matching(_WHOLE) + CLUTTER * pc.count_substring_regex(text, _CLUTTER).to_numpy()
    if anaphors := load_grammar(language).anaphors:
        penalty += LEANS_ON_CONTEXT * matching(rf"^([^\t]*\t){{0,2}}({'|'.join(map(re.escape, anaphors))}) ?\t", True)
    # In bytes, which weigh a Chinese character as a few letters.
    own, other = pc.binary_length(text).to_numpy() - words, pc.binary_length(target).fill_null(0).to_numpy()
    return penalty + UNEVEN * ((other > 0) & ((other > 2 * own) | (2 * other < own)))


def choose(options: list[tuple[int, int, str]], wanted: int) -> Iterator[int]:
    """The indexes of the best options, which are penalties, translation ranks and texts. Ties go to the earlier."""
    costs = {index: penalty + RARER_TRANSLATION * rank for index, (penalty, rank, _) in enumerate(options)}
    chosen: list[set[str]] = []
    while costs and len(chosen) < wanted:
        # The first example shows the first translation.
        index = min(costs, key=costs.__getitem__ if chosen else lambda index: (options[index][1], costs[index]))
        del costs[index]
        words = set(options[index][2].lower().split())
        if all(len(words & other) <= MAX_OVERLAP * len(words | other) for other in chosen):
            chosen.append(words)
            yield index
            for other in costs:
                costs[other] += REPEATED_TRANSLATION * (options[other][1] == options[index][1])


def example_rows(rows: pa.RecordBatch, language: str, wanted: int) -> pa.RecordBatch:
    """The examples of whole expressions, from their shortlisted occurrences and those sentences' texts."""
    order = ("expression", "language", "rank", "parse_id", "positions", "target")
    rows = rows.sort_by([(name, "ascending") for name in order])
    penalty = penalties(rows["text"], rows["target"], language) + rows["flaw"].fill_null(0).to_numpy()
    options = list(zip(penalty.tolist(), rows["rank"].fill_null(0).to_pylist(), rows["text"].to_pylist(), strict=True))
    start, picked, ranks = 0, [], []
    for _, group in groupby(zip(rows["expression"].to_pylist(), rows["language"].to_pylist(), strict=True)):
        stop = start + sum(1 for _ in group)
        for rank, index in enumerate(choose(options[start:stop], wanted), start=1):
            picked.append(start + index)
            ranks.append(rank)
        start = stop

    rows = rows.take(picked)
    marks = source_marks(rows, np.arange(len(rows)), rows["positions"].to_numpy(), rows["size"].to_numpy())
    return CHOSEN_EXAMPLES.taken(rows, rank=ranks, source=running_texts(rows["text"]), source_marks=marks)
