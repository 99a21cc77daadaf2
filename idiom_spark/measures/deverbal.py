"""Whether an expression's noun names an action, as the noun of a support-verb construction does."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.keys import lemmas_of
from idiom_spark.execution.arrays import Coded, first_by, flatten, rows_of

MIN_STEM = 4
MAX_VERB_ENDING, MAX_NOUN_ENDING = 2, 4
MIN_VERB_USES = 3
# Derivation often adds or removes an umlaut or an accent: `Ausdruck`, `ausdrücken`.
_PLAIN = str.maketrans("äöüáéíóúàèê", "aouaeiouaee")


def frequent_verbs(vocabulary: pa.RecordBatch) -> pa.Array:
    words = vocabulary["repaired"]
    return pc.unique(
        words.filter(pc.and_(pc.ends_with(words, "/V"), pc.greater_equal(vocabulary["count"], MIN_VERB_USES)))
    )


def _stems(lemma: str, longest_ending: int) -> list[str]:
    plain = lemma.lower().translate(_PLAIN)
    return [plain[:size] for size in range(max(len(plain) - longest_ending, MIN_STEM), len(plain) + 1)]


def deverbal_noun(words: pa.Array, verbs: pa.Array) -> pa.Array:
    """1 or 0 for each list of words by its first noun, and null if it has none."""
    verb_stems = {stem for verb in lemmas_of(verbs).to_pylist() for stem in _stems(verb, MAX_VERB_ENDING)}
    items, offsets = flatten(words)
    nouns = np.flatnonzero(pc.ends_with(items, "/N").to_numpy(zero_copy_only=False))
    shares_stem = Coded.of(lemmas_of(items.take(nouns))).numbers(
        lambda noun: not verb_stems.isdisjoint(_stems(noun, MAX_NOUN_ENDING)), float
    )
    first = first_by(rows_of(offsets)[nouns], np.arange(len(nouns)), len(words))
    return pa.array(shares_stem).take(pa.array(first, mask=first < 0))
