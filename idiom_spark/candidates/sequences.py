"""Sequences of adjacent words. They catch what parsers get wrong, and what has no two content words: `ab und zu`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.nodes import Flag, Role
from idiom_spark.candidates.sentences import SLOTS, Sentences, marking_repeats, unpacked
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.execution.arrays import Array, offsets_of
from idiom_spark.execution.batches import Batches
from idiom_spark.execution.broadcasts import Lookup, broadcast
from idiom_spark.schemas.expressions import SEQUENCES
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import ADJECTIVE, DETERMINER

# Two sentences share a sequence by accident.
MIN_EVIDENCE = 3
# A sequence is a phrase if the parser takes it for one in this share of its uses.
PHRASE_SHARE = 0.3
# The PMI, in bits, that its two parts need where it is easiest to divide
MIN_PMI_OF_PHRASE, MIN_PMI_OF_OTHER = -1.5, 2.5
ALL_WORDS = 0  # the id under which the corpus's words are counted
_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


@dataclass(frozen=True)
class Windows:
    """All sequences of one length that could be expressions."""

    starts: Array  # indexes into the row of tokens
    ids: Array


@dataclass(frozen=True)
class FoundSequences:
    members: Array
    ids: Array
    evidence: Array
    parts: Array  # the counts of the two parts, where the sequence is easiest to divide
    is_phrase: Array


def row_of(text: Sentences) -> Array:
    """The tokens that sequences are made of. `long-term` and `long term` are the same."""
    return np.flatnonzero(text.role[:-1] != Role.HYPHEN)


def windows(text: Sentences, row: Array) -> Iterator[Windows]:
    """The single words, and then the longer sequences that cut no noun phrase, name or verb group in two."""
    role, words, parent = text.role[row], text.norm_id[row], text.parent[row]
    is_word = role != Role.PUNCTUATION
    stretch = text.stretch[row]
    is_article = np.isin(role, (Role.ARTICLE, Role.POSSESSIVE))
    is_attribute = ((role == Role.MODIFIER) & ~text.is_noun[row]) | (text.word_class[row] == DETERMINER)
    leans_forward = (is_attribute | (role == Role.AUXILIARY)) & (parent > row) & np.roll(is_word, -1)
    may_end = is_word & ~np.isin(role, (*Role.ARTICLES, Role.COORDINATOR)) & ~leans_forward
    is_dangling, opens_phrase = (role == Role.MARKER) & (parent > row), text.is_noun[row] | is_attribute
    opens_phrase |= text.language.verb_last & (role != Role.MARKER) & ~text.is_verb[row]
    is_verbs = text.plays(Role.AUXILIARY, Role.NEGATION, *Role.MARKERS)[row] & text.is_verb[parent]
    is_verbs &= (role != Role.MARKER) | (parent > row)
    is_clitic = text.surface.matches("^['’]")[row]  # the `'s` of a possessor
    may_end &= ~(is_clitic & (role == Role.MARKER))
    # In `in the United States`, the preposition is no part of the name.
    name_goes_on = text.is_named[row] & np.roll(text.is_named[row], -1)
    is_name = name_goes_on | (text.has(Flag.CAPITAL)[row] & (text.word_class[row] == ADJECTIVE))
    may_end &= ~name_goes_on
    names, own = offsets_of(is_name), offsets_of(~is_article)
    ids = words
    yield Windows(np.flatnonzero(is_word), ids[is_word])
    for size in range(2, MAX_PATTERN_WORDS + 1):
        ids = ids[:-1] * _MULTIPLIER + words[size - 1 :]
        first, last = slice(len(ids)), slice(size - 1, None)
        fits = (stretch[first] == stretch[last]) & ~(is_article | is_clitic)[first] & may_end[last]
        fits &= (own[size:] - own[:-size] > 1) & ~((role[first] == Role.MARKER) & (names[size:] > names[:-size]))
        fits &= ~(opens_phrase[first] & is_dangling[last])  # `Kritik an`
        if size == 2:  # `will make` and `to run` are one verb
            fits &= ~(is_verbs[first] & (parent[first] == row[last])) & ~(is_verbs[last] & (parent[last] == row[first]))
        yield Windows(starts := np.flatnonzero(fits), ids[starts])


def members_of(row: Array, starts: Array, size: int) -> Array:
    return np.where(size > SLOTS, row[np.minimum(starts[:, None] + SLOTS, len(row) - 1)], -1)


def is_connected(text: Sentences, members: Array) -> Array:
    """Whether each use is one piece of the tree, but for a last marker whose word follows: `in the light of`."""
    last = np.arange(len(members)), (members >= 0).sum(axis=1) - 1
    is_root = text.is_root(members)
    governor = text.parent[text.parent[members[last]]]
    is_governed = (
        (text.role[members[last]] == Role.MARKER) & (members == governor[:, None]).any(axis=1) & (governor >= 0)
    )
    return is_root.sum(axis=1) - (is_root[last] & is_governed) <= 1


def sequences(
    sentences: DataFrame, repeats: DataFrame, repairs: DataFrame, language: str, least: int, longest: int
) -> DataFrame:
    """How often each frequent word and sequence of up to `longest` words occurs."""
    shared = broadcast(repairs)

    def kernel(batches: Batches) -> Iterator[pa.RecordBatch]:
        for text in unpacked(batches, load_language(language), shared().table):
            row = row_of(text)
            for size, found in zip(range(1, longest + 1), windows(text, row), strict=False):
                is_evidence = text.is_evidence[text.sentence[row[found.starts]]]
                connected = is_evidence & is_connected(text, members_of(row, found.starts, size))
                yield _counted(found.ids, size, is_evidence, connected)
                if size == 1:
                    yield _counted(np.full(len(found.ids), ALL_WORDS), 0, is_evidence, connected)

    rows = marking_repeats(sentences, repeats).select("words", "text", "nodes", "is_repeat")
    sums = (F.sum(name).alias(name) for name in ("frequency", "evidence", "connected"))
    counts = (
        SEQUENCES.from_batches(rows, kernel).repartition("id").groupBy("id").agg(F.max("size").alias("size"), *sums)
    )
    return counts.where((F.col("frequency") >= least) & (F.col("evidence") >= MIN_EVIDENCE))


def _counted(ids: Array, size: int, is_evidence: Array, connected: Array) -> pa.RecordBatch:
    coded = pa.array(ids).dictionary_encode()
    index, different = coded.indices.to_numpy(), len(coded.dictionary)
    counted = {"frequency": index, "evidence": index[is_evidence], "connected": index[connected]}
    counts = {name: np.bincount(each, minlength=different) for name, each in counted.items()}
    return SEQUENCES.batch(different, id=coded.dictionary, size=size, **counts)


def word_counts(text: Sentences, known: Lookup) -> Array:
    """How often the corpus has each token's norm, or 0 if seldom."""
    return known.column("evidence", 0)[known.rows(text.norm_id)]


def find_sequences(text: Sentences, known: Lookup) -> FoundSequences:
    """The uses of those `known` sequences whose parts attract each other."""
    row, evidence, connected = row_of(text), known.column("evidence", 0), known.column("connected", 0)
    total = float(evidence[known.rows(np.array([ALL_WORDS]))[0]])
    is_article = np.append(text.plays(Role.ARTICLE, Role.POSSESSIVE)[row], False)
    counts, found = np.zeros((MAX_PATTERN_WORDS + 1, len(row) + 1), np.float32), []
    for size, each in enumerate(windows(text, row), start=1):
        index = known.rows(each.ids)
        starts, ids, index = each.starts[index >= 0], each.ids[index >= 0], index[index >= 0]
        counts[size, starts] = own = evidence[index]
        if size == 1:
            continue
        parts = _weakest_split(counts, starts, size, is_article)
        is_phrase = connected[index] >= PHRASE_SHARE * own
        least = np.where(is_phrase, 2**MIN_PMI_OF_PHRASE, 2**MIN_PMI_OF_OTHER)
        kept = own * total >= least * parts.prod(axis=1, dtype=np.float64)
        found.append((members_of(row, starts[kept], size), ids[kept], own[kept], parts[kept], is_phrase[kept]))
    return FoundSequences(*map(np.concatenate, zip(*found, strict=True)))


def _weakest_split(counts: Array, starts: Array, size: int, is_article: Array) -> Array:
    """The counts of the two parts that are commonest together. An article between them belongs to neither."""
    parts = np.column_stack([counts[1, starts], counts[1, starts + size - 1]]).astype(np.float64)
    best = np.zeros(len(starts))
    for cut in range(1, size):
        skipped = is_article[starts + cut].astype(np.int64)
        left, right = counts[cut, starts], counts[size - cut - skipped, starts + cut + skipped]
        weaker = np.flatnonzero(left.astype(np.float64) * right > best)
        parts[weaker] = np.column_stack([left[weaker], right[weaker]])
        best[weaker] = parts[weaker].prod(axis=1)
    return parts
