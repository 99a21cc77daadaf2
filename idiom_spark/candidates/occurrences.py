"""Every match of the patterns in a batch of trees, with how it is worded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.nodes import Nodes, content_tree
from idiom_spark.candidates.pairs import pairs
from idiom_spark.candidates.patterns import cited_slot, match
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

_DESCRIBED = [field.name for field in OCCURRENCE if field.name not in ("key_id", "size")]


@dataclass(frozen=True)
class Found:
    words: Coded  # each token's word
    verb: Array  # from a separated particle to its verb
    nodes: Nodes | None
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
    columns: dict[str, pa.Array]


def find_occurrences(
    trees: Trees,
    wanted: range,
    patterns: Sequence[Pattern],
    broad_patterns: Sequence[str],
    language: Language,
    split_compounds: bool,
    wordings: bool,
    find_entries: Callable[[Wording, range], Listed] | None = None,
) -> Found:
    """`wanted` are the sentences that count. The others are only their neighbours."""
    words = find_words(trees, language, split_compounds)
    wording = Wording(Relations(trees, words, language))
    nodes = content_tree(wording) if wordings or broad_patterns else None

    def in_wanted(found: Array) -> Array:
        sentence = trees.sentence[words.position[found[:, 0]]]
        return found[(sentence >= wanted.start) & (sentence < wanted.stop)]

    narrow = [(pattern, in_wanted(match(pattern, wording.relations))) for pattern in patterns]
    matched = [_of_pattern(pattern, found, wording, wordings) for pattern, found in narrow]
    if nodes and broad_patterns:
        taken = [words.position[found[:, list(edge)]] for pattern, found in narrow for edge in pattern.edges()]
        broad = pairs(nodes, wording.relations, taken)
        matched += [_of_pair(name, in_wanted(found), wording) for name, found in broad if name in broad_patterns]
    if find_entries:
        matched.append(_entries(find_entries(wording, wanted), wording))
    matched = matched or [_of_pair("", np.zeros((0, 2), np.int64), wording)]
    rows = concatenated(pa.record_batch(each.columns).select(_DESCRIBED) for each in matched)
    sizes = pa.array(occurrences_in(rows["key"], SEPARATOR), pa.int8())
    rows = rows.add_column(1, "key_id", key_ids(rows["key"])).add_column(2, "size", sizes)
    sentence = np.concatenate([each.sentence for each in matched])
    ordered = rows.take(np.argsort(sentence, kind="stable")).to_struct_array()
    occurrences = lists(ordered, offsets_by(sentence, len(trees.offsets) - 1))
    verb = np.zeros(len(trees), np.int16)
    verb[words.particles] = trees.head[words.particles] - words.particles
    return Found(words.whole_word[np.arange(len(trees))], verb, nodes, occurrences)


def _of_pattern(pattern: Pattern, found: Array, wording: Wording, wordings: bool) -> _Matches:
    position, variant = wording.words.position[found], np.zeros(len(found), np.int16)
    if wordings:
        cited = cited_slot(pattern, "noun"), cited_slot(pattern, "verb")
        noun, verb = (np.full(len(found), -1) if slot is None else position[:, slot] for slot in cited)
        variant = wording.variants(pattern, np.where(np.isin(noun, wording.words.fused), -1, noun), verb)
    with_particle = [word.head - 1 for word in pattern.words if word.head and "particle" in word.relation]
    return _matches(pattern.name, found, variant, wording, with_particle)


def _of_pair(name: str, found: Array, wording: Wording) -> _Matches:
    classes, rows = wording.relations.word_class[found], np.arange(len(found))
    noun, verb = (
        np.where(is_it.any(axis=1), found[rows, is_it.argmax(axis=1)], -1)
        for is_it in (classes == NOUN, classes == VERB)
    )
    is_antecedent = (noun >= 0) & (wording.relations.governor[verb] == noun) & ~wording.relations.has("copula")[verb]
    return _matches(name, found, wording.syntax(noun, verb, 0) | Variant.UNCITABLE * is_antecedent, wording)


def _matches(name: str, found: Array, variant: Array, wording: Wording, with_particle: Sequence[int] = ()) -> _Matches:
    """`with_particle` are the slots of verbs whose particle is a word of the pattern."""
    words, trees = wording.words, wording.trees
    position, slots = words.position[found], np.arange(found.shape[1])
    inner = (found != position) | np.isin(slots, with_particle)
    keys = [(words.word if slot in with_particle else words.whole_word)[found[:, slot]].strings() for slot in slots]
    sentence = trees.sentence[position[:, 0]]
    columns = {
        "key": pc.binary_join_element_wise(name, *keys, SEPARATOR),
        "positions": pa.array((position - trees.offsets[sentence, None] << slots * POSITION_BITS).sum(axis=1)),
        "inner": pa.array((inner << slots).sum(axis=1), pa.int8()),
        "forms": pc.binary_join_element_wise(*(words.whole_form[index].strings() for index in found.T), SEPARATOR),
        "variant": pa.array(variant, pa.int16()),
        "citation": pa.nulls(len(found), pa.string()),
    }
    return _Matches(sentence, columns)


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


def _entries(listed: Listed, wording: Wording) -> _Matches:
    """Matches of dictionary entries. They bring no `forms` to vote on lemmas, so no dictionary changes a pattern's."""
    words, owner, size = wording.words, rows_of(listed.offsets), len(listed.is_verbal)
    position, word_class = words.position[listed.words], wording.relations.word_class[words.position[listed.words]]
    noun, verb = (first_by(owner[word_class == each], position[word_class == each], size) for each in (NOUN, VERB))
    is_own = (word_class == ADJECTIVE) & (wording.relations.phrase_noun[position] == noun[owner])
    variant = wording.syntax(noun, verb, np.bincount(owner[is_own], minlength=size))
    columns = listed_columns(listed, wording) | {
        "forms": pa.nulls(size, pa.string()),
        "citation": listed.citation,
        "variant": pa.array(variant, pa.int16()),
    }
    sentence = wording.trees.sentence[position[listed.offsets[:-1]]]
    # Several entries may come down to the same words: `etw. in Frage stellen`, `in Frage stellen`.
    order = pc.sort_indices(listed.citation).to_numpy().astype(np.int64)
    same = np.column_stack([sentence, columns["positions"].to_numpy(), Coded.of(columns["key"]).alphabetical().codes])
    first = order[np.unique(same[order], axis=0, return_index=True)[1]]
    return _Matches(sentence[first], {name: each.take(first) for name, each in columns.items()})
