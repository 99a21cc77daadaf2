"""Every match of the patterns in a batch of trees, with how it is worded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.citations import citations, cited_slot
from idiom_spark.candidates.patterns import match
from idiom_spark.candidates.relations import Relations
from idiom_spark.candidates.wording import Wording
from idiom_spark.candidates.words import find_words
from idiom_spark.config import ENTRY_PATTERNS, Pattern
from idiom_spark.corpus.trees import Trees
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    first_by,
    lists,
    occurrences_in,
    offsets_by,
    pack,
    rows_of,
)
from idiom_spark.execution.batches import concatenated
from idiom_spark.schemas.packed import OCCURRENCE, POSITION_BITS, SEPARATOR, Variant, key_ids
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import ADJECTIVE, NOUN, VERB

# Either may complete the other: `den Nagel auf den Kopf treffen`.
PARTNERS = {"NP-V": "PP-V", "PP-V": "NP-V"}
_DESCRIBED = [field.name for field in OCCURRENCE if field.name not in ("key_id", "size")]


@dataclass(frozen=True)
class Found:
    words: Coded  # each token's word
    verb: Array  # from a separated particle to its verb
    occurrences: pa.Array  # a list of OCCURRENCE for each sentence


@dataclass(frozen=True)
class Listed:
    """Occurrences of a dictionary's entries, each of up to MAX_PATTERN_WORDS words."""

    words: Array  # indexes into Words, occurrence after occurrence
    offsets: Array
    is_verbal: Array
    citation: pa.Array


@dataclass(frozen=True)
class _Matches:
    """The occurrences of one pattern."""

    sentence: Array
    noun: Array
    verb: Array
    columns: dict[str, pa.Array]


def find_occurrences(
    trees: Trees,
    wanted: range,
    patterns: Sequence[Pattern],
    language: Language,
    split_compounds: bool,
    wordings: bool,
    find_entries: Callable[[Wording, range], Listed] | None = None,
) -> Found:
    """`wanted` are the sentences that count. The others are only their neighbours."""
    words = find_words(trees, language, split_compounds)
    wording = Wording(Relations(trees, words, language))
    matched = {}
    for pattern in patterns:
        found = match(pattern, wording.relations)
        sentence = trees.sentence[words.position[found[:, 0]]]
        found = found[(sentence >= wanted.start) & (sentence < wanted.stop)]
        matched[pattern.name] = _describe(pattern, found, wording, wordings)
    if find_entries:
        matched |= _entries(find_entries(wording, wanted), wording)
    partners = {name: matched.get(partner) for name, partner in PARTNERS.items() if wordings}
    rows = concatenated(
        pa.record_batch(each.columns | _companions(each, partners.get(name))).select(_DESCRIBED)
        for name, each in matched.items()
    )
    sizes = pa.array(occurrences_in(rows["key"], SEPARATOR), pa.int8())
    rows = rows.add_column(1, "key_id", key_ids(rows["key"])).add_column(2, "size", sizes)
    sentence = np.concatenate([each.sentence for each in matched.values()])
    ordered = rows.take(np.argsort(sentence, kind="stable")).to_struct_array()
    occurrences = lists(ordered, offsets_by(sentence, len(trees.offsets) - 1))
    verb = np.zeros(len(trees), np.int16)
    verb[words.particles] = trees.head[words.particles] - words.particles
    return Found(words.whole_word[np.arange(len(trees))], verb, occurrences)


def _describe(pattern: Pattern, found: Array, wording: Wording, wordings: bool) -> _Matches:
    words, trees = wording.words, wording.trees
    position = words.position[found]
    inner, keys = found != position, []
    for slot, index in enumerate(found.T):
        has_particle = any(word.head == slot + 1 and "particle" in word.relation for word in pattern.words)
        inner[:, slot] |= has_particle
        keys.append((words.word if has_particle else words.whole_word)[index].strings())
    slots, sentence = np.arange(len(pattern.words)), trees.sentence[position[:, 0]]
    cited = cited_slot(pattern, "noun"), cited_slot(pattern, "verb")
    noun, verb = (np.full(len(found), -1) if slot is None else position[:, slot] for slot in cited)
    citation = phrase = pa.nulls(len(found), pa.string())
    variant = np.zeros(len(found), np.int16)
    if wordings:
        whole_noun = np.where(np.isin(noun, words.fused), -1, noun)
        citation, phrase = citations(pattern, found, whole_noun, wording)
        variant = wording.variants(pattern, whole_noun, verb)
    columns = {
        "key": pc.binary_join_element_wise(pattern.name, *keys, SEPARATOR),
        "positions": pa.array((position - trees.offsets[sentence, None] << slots * POSITION_BITS).sum(axis=1)),
        "inner": pa.array((inner << slots).sum(axis=1), pa.int8()),
        "forms": pc.binary_join_element_wise(*(words.whole_form[index].strings() for index in found.T), SEPARATOR),
        "citation": citation,
        "phrase": phrase,
        "variant": pa.array(variant, pa.int16()),
    }
    return _Matches(sentence, noun, verb, columns)


def listed_columns(listed: Listed, wording: Wording) -> dict[str, pa.Array]:
    """The key, the positions and the inner words of each occurrence of an entry."""
    words, trees, owner = wording.words, wording.trees, rows_of(listed.offsets)
    position, slot = words.position[listed.words], np.arange(len(owner)) - listed.offsets[owner]
    # A verb whose particle is a word of its own goes without it.
    particle = first_by(trees.head[words.particles], words.particles, len(trees))[position]
    is_apart = (particle >= 0) & np.isin(owner * len(trees) + particle, owner * len(trees) + position)
    texts = pc.if_else(is_apart, words.word[listed.words].strings(), words.whole_word[listed.words].strings())
    pattern = pa.array(ENTRY_PATTERNS).take((~listed.is_verbal).astype(np.int8))

    def packed(values: Array, bits: int) -> Array:
        return np.add.reduceat(values.astype(np.int64) << slot * bits, listed.offsets[:-1])

    return {
        "key": pc.binary_join_element_wise(pattern, pack(texts, listed.offsets, SEPARATOR), SEPARATOR),
        "positions": pa.array(packed(position - trees.offsets[trees.sentence[position]], POSITION_BITS)),
        "inner": pa.array(packed(is_apart | (position != listed.words), 1), pa.int8()),
    }


def _entries(listed: Listed, wording: Wording) -> dict[str, _Matches]:
    """Matches of dictionary entries. They bring no `forms` to vote on lemmas, so no dictionary changes a pattern's."""
    words, owner, size = wording.words, rows_of(listed.offsets), len(listed.is_verbal)
    position, word_class = words.position[listed.words], wording.relations.word_class[words.position[listed.words]]
    noun, verb = (first_by(owner[word_class == each], position[word_class == each], size) for each in (NOUN, VERB))
    is_own = (word_class == ADJECTIVE) & (wording.relations.phrase_noun[position] == noun[owner])
    variant = wording.syntax(noun, verb, np.bincount(owner[is_own], minlength=size)) & ~Variant.REFLEXIVE
    columns = listed_columns(listed, wording) | {
        "forms": pa.nulls(size, pa.string()),
        "citation": listed.citation,
        "phrase": pa.nulls(size, pa.string()),
        "variant": pa.array(variant, pa.int16()),
    }
    sentence = wording.trees.sentence[position[listed.offsets[:-1]]]
    # Several entries may come down to the same words: `etw. in Frage stellen`, `in Frage stellen`.
    order = pc.sort_indices(listed.citation).to_numpy().astype(np.int64)
    same = np.column_stack([sentence, columns["positions"].to_numpy(), Coded.of(columns["key"]).alphabetical().codes])
    first = order[np.unique(same[order], axis=0, return_index=True)[1]]
    return {
        name: _Matches(sentence[own], noun[own], verb[own], {name: each.take(own) for name, each in columns.items()})
        for name, own in zip(
            ENTRY_PATTERNS, (first[listed.is_verbal[first]], first[~listed.is_verbal[first]]), strict=True
        )
    }


def _companions(own: _Matches, other: _Matches | None) -> dict[str, pa.Array]:
    """For each occurrence, the citation and the key of the other pattern's that is nearest to the same verb."""
    if other is None:
        return dict.fromkeys(("companion", "partner"), pa.nulls(len(own.verb), pa.string()))
    nearest = np.argsort(np.abs(other.verb - other.noun), kind="stable")
    found = first_by(other.verb[nearest], nearest, 1 + max(own.verb.max(initial=0), other.verb.max(initial=0)))[
        own.verb
    ]
    index = pa.array(found, mask=found < 0)
    return {"companion": other.columns["citation"].take(index), "partner": other.columns["key"].take(index)}
