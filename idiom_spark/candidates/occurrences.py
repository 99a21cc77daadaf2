"""Every match of the patterns in a batch of trees, with how it is worded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.arrays import Array, Coded, lists, offsets_by
from idiom_spark.candidates.citations import citations, cited_slot, companions
from idiom_spark.candidates.patterns import match
from idiom_spark.candidates.relations import Relations
from idiom_spark.candidates.wording import Wording
from idiom_spark.candidates.words import find_words
from idiom_spark.config import Pattern
from idiom_spark.languages import Language
from idiom_spark.packed import OCCURRENCE, POSITION_BITS, SEPARATOR
from idiom_spark.trees import Trees


@dataclass(frozen=True)
class Found:
    words: Coded  # each token's word
    verb: Array  # from a separated particle to its verb
    occurrences: pa.Array  # a list of OCCURRENCE for each sentence


def find_occurrences(trees: Trees, patterns: Sequence[Pattern], language: Language) -> Found:
    has_compounds = any("compound" in word.relation for pattern in patterns for word in pattern.words)
    words = find_words(trees, language, split_compounds=has_compounds)
    wording = Wording(Relations(trees, words, language))
    matched = [match(pattern, wording.relations) for pattern in patterns]
    sentence = np.concatenate([trees.sentence[words.position[found[:, 0]]] for found in matched])
    structs = pa.concat_arrays([_describe(*each, wording) for each in zip(patterns, matched, strict=True)])
    occurrences = lists(structs.take(np.argsort(sentence, kind="stable")), offsets_by(sentence, len(trees.offsets) - 1))
    verb = np.zeros(len(trees), np.int16)
    verb[words.particles] = trees.head[words.particles] - words.particles
    return Found(words.whole_word[np.arange(len(trees))], verb, occurrences)


def _describe(pattern: Pattern, found: Array, wording: Wording) -> pa.Array:
    words, trees = wording.words, wording.trees
    position = words.position[found]
    inner = found != position
    keys, forms = [], []
    for slot, index in enumerate(found.T):
        has_particle = any(word.head == slot + 1 and "particle" in word.relation for word in pattern.words)
        word, form = (words.word, words.form) if has_particle else (words.whole_word, words.whole_form)
        inner[:, slot] |= has_particle
        keys.append(word[index].strings())
        forms.append(form[index].strings())
    slots = np.arange(len(pattern.words))
    within = position - trees.offsets[trees.sentence[position]]
    cited = cited_slot(pattern, "noun"), cited_slot(pattern, "verb")
    noun, verb = (np.full(len(found), -1) if slot is None else position[:, slot] for slot in cited)
    noun = np.where(np.isin(noun, words.fused), -1, noun)
    citation, phrase = citations(pattern, found, noun, wording)
    columns = [
        pc.binary_join_element_wise(pattern.name, *keys, SEPARATOR),
        pa.array((within << slots * POSITION_BITS).sum(axis=1)),
        pa.array((inner << slots).sum(axis=1), pa.int8()),
        pc.binary_join_element_wise(*forms, SEPARATOR),
        citation,
        phrase,
        companions(pattern, verb, wording),
        pa.array(wording.variants(pattern, noun, verb), pa.int16()),
    ]
    return pa.StructArray.from_arrays(columns, fields=list(OCCURRENCE))
