"""Growth: a seed takes in the words that go with most of its uses. `Nase haben` becomes `die Nase voll haben`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.nodes import Flag, Role
from idiom_spark.candidates.sentences import (
    SLOTS,
    Sentences,
    any_of,
    entries_of,
    first_where,
    holds,
    marking_repeats,
    most_frequent,
    unpacked,
)
from idiom_spark.candidates.sequences import MIN_EVIDENCE
from idiom_spark.candidates.types import expression_id, head_of
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    Groups,
    best,
    lists,
    marked,
    offsets_by,
    pack,
    pack_records,
    places,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.execution.batches import Batches
from idiom_spark.execution.broadcasts import Lookup, broadcast
from idiom_spark.schemas.expressions import ADDITIONS, SURROUNDINGS
from idiom_spark.schemas.packed import SEPARATOR, class_of, lemma_of, lemmas_of
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import NAME

# A seed grows by the words that MOST of its uses have. If MANY have a further one, that makes a second expression.
MOST, MANY, TOGETHER = 2 / 3, 0.4, 0.75
SAMPLE = 40
# A word of the seed is known by its slot, and a neighbour by a hash of its lemma.
_AROUND = np.dtype([("source", "<i8"), ("distance", "<i2")])


@dataclass(frozen=True)
class Neighbours:
    use: Array
    token: Array
    source: Array


def neighbours(text: Sentences, members: Array) -> Neighbours:
    """The words that each use could take in: those next to it in the tree or in the row, and their markers."""
    use, token = entries_of(members)
    index, child = text.children(token)
    is_skipped = text.plays(*Role.ARTICLES, Role.HYPHEN, Role.NEGATION) | text.is_infinitive_marker
    before, after = token - 1 - is_skipped[token - 1], np.minimum(token + 1 + is_skipped[token + 1], text.size)
    near = np.concatenate([child, text.parent[token], before, after])
    user = np.concatenate([use[index], use, use, use])
    beside = np.concatenate([token[index], token, token, token])
    is_free = text.is_content & ~text.has(Flag.PRONOUN) & (~text.has(Flag.COPULA) | text.language.cites_copula)
    is_name = any_of(text.is_named[members])
    fits = is_free[near] & (text.stretch[near] == text.stretch[beside]) & ~holds(members, user, near)
    # `Tom` is no part of an idiom, however many of its examples are about him.
    fits &= (text.word_class[near] != NAME) | is_name[user]
    user, near = user[fits], near[fits]

    owner, owned_by = np.append(token, near), np.append(use, user)
    index, marker = text.children(owner)
    owner, owned_by = owner[index], owned_by[index]
    fits = text.plays(*Role.MARKERS)[marker] & ~holds(members, owned_by, marker)
    is_outer = (is_name[owned_by] | text.is_attribute_marker[marker]) & ~holds(members, owned_by, text.parent[owner])
    fits &= ~text.is_verb[owner] & ~is_outer
    marker_ids = text.lemma_id[marker[fits]] * 31 + text.lemma_id[owner[fits]]
    use, token = np.append(user, owned_by[fits]), np.append(near, marker[fits])
    source = np.append(text.lemma_id[near], marker_ids) | 8  # which no slot is
    nearest = best(Groups.by(use, Groups.by(source).of).of, np.abs(token - members[use, 0]), token)
    return Neighbours(use[nearest], token[nearest], source[nearest])


def additions(
    sentences: DataFrame, repeats: DataFrame, repairs: DataFrame, seeds: DataFrame, language: str
) -> DataFrame:
    """For each seed, the words that most of a sample of its uses have."""
    growing = most_frequent(seeds).where((F.col("precedence") >= 0) & (F.col("evidence") >= MIN_EVIDENCE))
    known = broadcast(
        growing.select(F.explode("keys").alias("key"), "id", "evidence").select(F.xxhash64("key"), "id", "evidence")
    )
    repaired = broadcast(repairs)

    def look_around(batches: Batches) -> Iterator[pa.RecordBatch]:
        for text in unpacked(batches, load_language(language), repaired().table):
            yield _surroundings(text, known())

    placing = F.arrays_zip(*(F.col(f"occurrences.{name}").alias(name) for name in ("key_id", "size", "positions")))
    rows = marking_repeats(sentences, repeats).where(~F.col("is_repeat"))
    rows = rows.select("sentence_id", "words", "text", "nodes", "is_repeat", placing.alias("occurrences"))
    verb_last = load_language(language).verb_last
    return ADDITIONS.from_groups(
        SURROUNDINGS.from_batches(rows, look_around), "id", lambda rows: _usual(rows, verb_last)
    )


def _surroundings(text: Sentences, known: Lookup) -> pa.RecordBatch:
    row = known.rows(text.seeds.field("key_id").to_numpy())
    seeds = np.flatnonzero(row >= 0)
    members, ids = text.members_of(seeds), known.column("id", 0)[row[seeds]]
    drawn = text.drawn(members[:, 0], ids, SAMPLE / known.column("evidence", 1)[row[seeds]])
    members, ids, seeds = members[drawn], ids[drawn], seeds[drawn]
    near, (use, slot) = neighbours(text, members), np.nonzero(members >= 0)
    use, token = np.append(use, near.use), np.append(members[use, slot], near.token)
    order, anchor = np.argsort(use, kind="stable"), first_where(members, (members >= 0) & ~text.is_verb[members])
    around = np.empty(len(use), _AROUND)
    around["source"], around["distance"] = (
        np.append(slot, near.source),
        token - np.where(anchor >= 0, anchor, members[:, 0])[use],
    )
    offsets = offsets_by(use, len(members))
    words = pack(text.word[token[order]].strings(), offsets, SEPARATOR)
    return SURROUNDINGS.batch(len(members), id=ids, words=words, around=pack_records(around[order], offsets))


def _usual(rows: pa.RecordBatch, verb_last: bool) -> Iterator[pa.RecordBatch]:
    """Two rows for each seed: with the neighbours that most of its uses have, and with those that many have."""
    ids = rows["id"].to_numpy()
    around, offsets = unpack_records(rows["around"], _AROUND)
    seeds, use = Groups.runs(ids), rows_of(offsets)
    items = Groups.by(seeds.of[use], Groups.by(around["source"]).of)
    seed, source, count = seeds.of[use][items.first()], around["source"][items.first()], np.bincount(items.of)
    share, is_own = count / np.bincount(seeds.of)[seed], (source >= 0) & (source < MAX_PATTERN_WORDS)
    is_usual = is_own | ((share >= MOST) & (count >= MIN_EVIDENCE))

    further = np.flatnonzero(~is_usual & (share >= MANY) & (count >= MIN_EVIDENCE))
    further = further[best(seed[further], -count[further], source[further])]
    has_further = marked(use[marked(further, items.size)[items.of]], len(ids))
    together = np.bincount(items.of[has_further[use]], minlength=items.size)
    uses = np.bincount(seeds.of[has_further], minlength=seeds.size)[seed]
    is_further = (together >= TOGETHER * uses) & (together >= MIN_EVIDENCE)

    words = Coded.of(unpack(rows["words"], SEPARATOR)[0]).alphabetical()
    distance = np.bincount(items.of, around["distance"]) / count
    for level, is_taken in enumerate((is_usual, is_further)):
        sizes, added = (np.bincount(seed[each], minlength=seeds.size) for each in (is_taken, is_taken & ~is_own))
        # More words than that are a formula, whose every piece would grow in another way.
        kept = np.flatnonzero(is_taken & ((added > 0) & (sizes <= MAX_PATTERN_WORDS))[seed])
        is_whole = np.bincount(use[is_taken[items.of]], minlength=len(ids)) == sizes[seeds.of]
        yield ADDITIONS.batch(
            seeds.size,
            id=ids[seeds.first()],
            level=level,
            **_ordered(_commonest(words, items, kept), seed[kept], source[kept], distance[kept], seeds.size, verb_last),
            share=np.bincount(seeds.of, is_whole) / np.bincount(seeds.of),
        )


def _commonest(words: Coded, items: Groups, kept: Array) -> Coded:
    """The word that each of these items most often is. Taggers disagree on its class."""
    entries = np.flatnonzero(np.isin(items.of, kept))
    spellings = Groups.by(items.of[entries], words.codes[entries])
    first = entries[spellings.first()]
    return words[first[best(items.of[first], -np.bincount(spellings.of), words.codes[first])]]


def _ordered(
    word: Coded, seed: Array, source: Array, distance: Array, seeds: int, verb_last: bool
) -> dict[str, pa.Array]:
    """The words by where they stand on average, but a verb where the language cites it."""
    is_verb = word.matches("/V$")
    is_only_verb = is_verb & (np.bincount(seed[is_verb], minlength=seeds)[seed] == 1)
    place = places(seed, np.where(is_only_verb, np.inf if verb_last else -np.inf, distance), source)
    by_lemma = np.lexsort((place, Coded.of(pc.utf8_lower(lemmas_of(word.strings()))).alphabetical().codes, seed))
    offsets = offsets_by(seed, seeds)
    return {
        "words": lists(word[np.lexsort((place, seed))].strings(), offsets),
        "sources": lists(pa.array(source[by_lemma]), offsets),
        "slots": lists(pa.array(place[by_lemma], pa.int8()), offsets),
    }


def grown(additions: DataFrame, seeds: DataFrame, patterns: Sequence[str], least: int) -> DataFrame:
    """What each seed grows into. Seeds that come to the same words become one expression."""
    seed = seeds.withColumnsRenamed({"id": "seed", "words": "seed_words", "keys": "seed_keys"})
    rows = additions.withColumnRenamed("id", "seed").where(F.size("words") > 0).join(seed, "seed", "inner")
    # Or the seed would lose its uses to an expression that is too rare to be ranked.
    rows = rows.where(F.col("share") * F.col("frequency") >= least - 1e-9)
    same_words = F.xxhash64(F.sort_array(F.transform("words", lambda word: F.lower(lemma_of(word)))))
    first = Window.partitionBy(same_words).orderBy("precedence", "lemmas", "seed", "level")
    shared = {name: F.first(name).over(first) for name in ("words", "slots")}
    shared |= {"pattern": F.first(_pattern(patterns)).over(first), "is_first": F.row_number().over(first) == 1}
    shared["evidence"] = F.max(F.round(F.col("share") * F.col("evidence")).cast("long")).over(
        Window.partitionBy(same_words)
    )
    named = {
        "lemmas": F.array_join(F.transform("words", lemma_of), " "),
        "key": F.concat_ws(SEPARATOR, "pattern", "words"),
        "head": head_of(F.col("words")),
    }
    return rows.withColumns(shared).withColumns(named).withColumn("id", expression_id())


def _pattern(wanted: Sequence[str]) -> Column:
    """That of the seed, unless the seed has taken in a verb: `heißer Brei` becomes a `PP-V`."""

    def has(words: str, letter: str) -> Column:
        return F.exists(words, lambda word: class_of(word) == letter)

    shape = F.when(~has("words", "N"), "Adv-V").when(has("words", "P"), "PP-V").otherwise("NP-V")
    return F.when(has("words", "V") & ~has("seed_words", "V") & shape.isin(*wanted), shape).otherwise(F.col("pattern"))


def find_grown(text: Sentences, members: Array, sources: Array, slots: Array) -> tuple[Array, Array]:
    """Which uses of seeds have all their `sources`, and the tokens of these in their `slots`. Both end in -1."""
    near = neighbours(text, members)
    is_own = (sources >= 0) & (sources < MAX_PATTERN_WORDS)
    tokens = np.where(is_own, np.take_along_axis(members, np.where(is_own, sources, 0), axis=1), -1)
    index, slot = np.nonzero(sources[near.use] == near.source[:, None])
    tokens[near.use[index], slot] = near.token[index]
    whole = np.flatnonzero(((tokens >= 0) | (slots < 0)).all(axis=1))
    order = np.where(slots >= 0, slots, SLOTS)[whole].argsort(axis=1)
    return whole, np.take_along_axis(tokens[whole], order, axis=1)
