"""Every use of every candidate, whatever its shape: seeds, what they grow into, and sequences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.citations import POSSESSIVE_PLACE, VERB_PLACE, cite, spelt
from idiom_spark.candidates.growth import find_grown
from idiom_spark.candidates.headwords import cited_possessive
from idiom_spark.candidates.merging import Overlaps, Uses, hosts
from idiom_spark.candidates.nodes import Role
from idiom_spark.candidates.sentences import SLOTS, Sentences, entries_of, marking_repeats, most_frequent, unpacked
from idiom_spark.candidates.sequences import find_sequences, word_counts
from idiom_spark.candidates.traits import borders, frames, governors, traits
from idiom_spark.candidates.types import PRECEDENCE
from idiom_spark.config import MAX_PATTERN_WORDS, SEQUENCE
from idiom_spark.execution.arrays import Array, Coded, Groups, flatten, lists, marked, offsets_by, pack, rows_of
from idiom_spark.execution.batches import Batches, concatenated
from idiom_spark.execution.broadcasts import Lookup, broadcast
from idiom_spark.schemas import SENTENCES
from idiom_spark.schemas.expressions import SAMPLES, USE_COUNTS, USES
from idiom_spark.schemas.packed import OCCURRENCE, POSITION_BITS, SEPARATOR, Variant, key_ids, lemma_of
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import OTHER

SAMPLE = 60
OPENING_WORDS = 3
# `Abscheu bringen` only occurs with `zum Ausdruck`, and `zum Ausdruck bringen` is this many times as frequent.
BORROWED_FROM = 3
_KEPT = [name for name in SENTENCES.columns if name not in ("problem", "aliases", "nodes", "occurrences")]


@dataclass(frozen=True)
class Known:
    """What the corpus as a whole says of the candidates."""

    repairs: Callable[[], Lookup]
    seeds: Callable[[], Lookup]
    joined: Callable[[], Lookup]
    grown: list[Callable[[], Lookup]]  # by level
    sequences: Callable[[], Lookup]


@dataclass(frozen=True)
class _Found:
    uses: Uses
    columns: pa.RecordBatch  # the `key`, `inner`, `variant` and `citation` of each, and a sequence's `parts`


def uses(
    sentences: DataFrame,
    repeats: DataFrame,
    repairs: DataFrame,
    seeds: DataFrame,
    grown: DataFrame,
    sequences: DataFrame,
    language: str,
    with_sequences: bool,
    merge: bool,
) -> DataFrame:
    """The sentences with their candidates' uses, the counts of these, and a description of a sample of them."""
    seeds, sequences = most_frequent(seeds), most_frequent(sequences)
    about = "id", "evidence", "precedence"
    joined = seeds.where((F.col("pattern") == "V-Prt") & F.lit(load_language(language).particle_prefix and merge))
    longer = grown.select(F.explode(_ids_of("seed_keys")), "level", "key", "sources", "slots", *about)
    known = Known(
        broadcast(repairs),
        broadcast(seeds.select(F.explode(_ids_of("keys")), *about)),
        broadcast(joined.select(_joined_word().alias("word"), F.get("keys", 0).alias("key"), *about)),
        [broadcast(longer.where(F.col("level") == level).drop("level")) for level in (0, 1)],
        broadcast(sequences.select("id", "evidence", "connected")),
    )

    def kernel(batches: Batches) -> Iterator[pa.RecordBatch]:
        for text in unpacked(batches, load_language(language), known.repairs().table):
            found = [
                _seeds(text, known.seeds()),
                _joined(text, known.joined()),
                *(_grown(text, each()) for each in known.grown),
            ]
            found += [_sequences(text, known.sequences())] if with_sequences else []
            every = Uses.concatenate(*(each.uses for each in found))
            yield from _rows(text, every, concatenated(each.columns for each in found), known.sequences(), merge)

    rows = marking_repeats(sentences, repeats).select(*_KEPT, "nodes", "occurrences", "is_repeat")
    return USES.from_batches(rows, kernel)


def _ids_of(keys: str) -> Column:
    return F.transform(keys, lambda key: F.xxhash64(key))


def _joined_word() -> Column:
    return F.concat(lemma_of(F.get("words", 0)), F.get("words", 1))


def _found(members: Array, known: Lookup, row: Array, **columns: pa.Array | Array) -> _Found:
    ids, evidence, precedence = (known.column(name, 0)[row] for name in ("id", "evidence", "precedence"))
    uses = Uses(members, ids, evidence, precedence, np.zeros(len(row), bool), np.ones(len(row), bool))
    return _Found(uses, _columns(len(row), **columns))


def _columns(size: int, key: pa.Array, **given: pa.Array | Array) -> pa.RecordBatch:
    defaults = {
        "inner": np.zeros(size, np.int8),
        "variant": np.zeros(size, np.int16),
        "citation": pa.nulls(size, pa.string()),
        "left": np.zeros(size),
        "right": np.zeros(size),
    }
    return pa.record_batch({"key": key} | defaults | given)


def _seeds(text: Sentences, known: Lookup) -> _Found:
    row = known.rows(text.seeds.field("key_id").to_numpy())
    seeds = np.flatnonzero(row >= 0)
    columns = {name: text.seeds.field(name).take(seeds) for name in ("key", "inner", "variant", "citation")}
    return _found(text.members_of(seeds), known, row[seeds], **columns)


def _joined(text: Sentences, known: Lookup) -> _Found:
    """The uses of particle verbs as one word: `abgeben` beside `gibt ... ab`."""
    row = pc.index_in(text.word.dictionary, known.array("word")).fill_null(-1).to_numpy()[text.word.codes]
    verbs = np.flatnonzero((row >= 0) & ~marked(text.parent[text.role == Role.PARTICLE], text.size + 1))
    members = np.where(SLOTS < 2, verbs[:, None], -1)
    return _found(
        members, known, row[verbs], key=known.array("key").take(row[verbs]), inner=np.full(len(verbs), 3, np.int8)
    )


def _grown(text: Sentences, known: Lookup) -> _Found:
    row = known.rows(text.seeds.field("key_id").to_numpy())
    seeds = np.flatnonzero(row >= 0)

    def table(name: str) -> Array:
        values, offsets = flatten(known.array(name).take(row[seeds]))
        filled, owner = np.full((len(seeds), MAX_PATTERN_WORDS), -1), rows_of(offsets)
        filled[owner, np.arange(len(owner)) - offsets[owner]] = values.to_numpy()
        return filled

    whole, members = find_grown(text, text.members_of(seeds), table("sources"), table("slots"))
    seeds = seeds[whole]
    # An adjective that the expression has taken in is no variation of it.
    use, child = text.dependents(members)
    is_modified = marked(use[text.role[child] == Role.MODIFIER], len(seeds))
    variant = text.seeds.field("variant").to_numpy()[seeds] & ~Variant.MODIFIED | Variant.MODIFIED * is_modified
    return _found(members, known, row[seeds], key=known.array("key").take(row[seeds]), variant=variant.astype(np.int16))


def _sequences(text: Sentences, known: Lookup) -> _Found:
    found = find_sequences(text, known)
    different, size = Groups.by(found.ids), len(found.ids)
    use, token = entries_of(found.members[different.first()])
    words, offsets = text.norm[token].strings(), offsets_by(use, different.size)
    ids = key_ids(pack(words, offsets, " "), after=SEQUENCE).to_numpy()
    words = pc.binary_join_element_wise(words, OTHER.decode(), "/")  # the class may differ from use to use
    keys = pc.binary_join_element_wise(SEQUENCE, pack(words, offsets, SEPARATOR), SEPARATOR).take(different.of)
    order = np.full(size, PRECEDENCE.index(SEQUENCE))
    uses = Uses(found.members, ids[different.of], found.evidence, order, np.ones(size, bool), found.is_phrase)
    return _Found(uses, _columns(size, keys, left=found.parts[:, 0], right=found.parts[:, 1]))


def _rows(
    text: Sentences, every: Uses, columns: pa.RecordBatch, counts: Lookup, merge: bool
) -> Iterator[pa.RecordBatch]:
    overlaps = Overlaps(text, every)
    is_kept = overlaps.kept() if merge else np.ones(len(every.id), bool)
    is_drawn = is_kept & text.drawn(every.members[:, 0], every.id, SAMPLE / every.evidence)
    use, rival = overlaps.rivals(is_kept, is_drawn)
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(text.sentence[every.members[kept, 0]], kind="stable")]
    yield _of_kind(sentence=_sentences(text, every.members[kept], columns.take(kept)))
    yield _of_kind(count=_counts(text, every[kept], columns.take(kept)))

    drawn, is_seed = (
        np.flatnonzero(is_drawn),
        np.isin(every.precedence, [PRECEDENCE.index("NP-V"), PRECEDENCE.index("PP-V")]),
    )
    host = hosts(text, every, is_kept & is_seed, BORROWED_FROM)[drawn]
    rivals = lists(pa.array(every.id[rival]), offsets_by(np.searchsorted(drawn, use), len(drawn)))
    yield _of_kind(sample=_samples(text, every[drawn], columns.take(drawn), counts, host=host, rivals=rivals))


def _of_kind(**rows: pa.RecordBatch) -> pa.RecordBatch:
    ((kind, batch),) = rows.items()
    return USES.batch(len(batch), **dict.fromkeys(USES.columns) | {kind: batch.to_struct_array()})


def _sentences(text: Sentences, members: Array, columns: pa.RecordBatch) -> pa.RecordBatch:
    sentence, keys, size = text.sentence[members[:, 0]], Coded.of(columns["key"]), len(members)
    within = np.where(members >= 0, members - text.offsets[sentence, None], 0)
    fields = {
        "key": columns["key"],
        "key_id": key_ids(keys.dictionary).take(keys.codes),
        "size": (members >= 0).sum(axis=1),
        "positions": (within << SLOTS * POSITION_BITS).sum(axis=1),
        "inner": columns["inner"],
    }
    arrays = [
        pa.array(fields[each.name], each.type) if each.name in fields else pa.nulls(size, each.type)
        for each in OCCURRENCE
    ]
    occurrences = lists(
        pa.StructArray.from_arrays(arrays, fields=list(OCCURRENCE)), offsets_by(sentence, len(text.rows))
    )
    return SENTENCES.taken(text.rows, occurrences=occurrences, problem=None, aliases=None, nodes=None)


def _counts(text: Sentences, uses: Uses, columns: pa.RecordBatch) -> pa.RecordBatch:
    """How often each key has each wording. A sequence has just one."""
    worded = np.flatnonzero(~uses.is_sequence)
    variant = columns["variant"].to_numpy()
    cited = cite(text, uses.members[worded], variant[worded], uses.is_sequence[worded], with_modifiers=True)
    possessives = spelt(text, cited.possessive).map(lambda form: cited_possessive(form, text.language))
    fillings = zip(
        cited.text.to_pylist(),
        text.lemma[cited.verb].strings().to_pylist(),
        possessives.strings().to_pylist(),
        strict=True,
    )
    printed = pa.array(
        [own.replace(VERB_PLACE, verb).replace(POSSESSIVE_PLACE, owner) for own, verb, owner in fillings], pa.string()
    )
    form = pc.replace_with_mask(pa.nulls(len(variant), pa.string()), pa.array(~uses.is_sequence), printed)
    rows = pa.table(
        {
            "id": uses.id,
            "key": columns["key"],
            "variant": variant & ~Variant.UNCITABLE,
            "form": pc.coalesce(columns["citation"], form),
            "count": text.is_evidence[text.sentence[uses.members[:, 0]]].astype(np.int64),
        }
    )
    sums = rows.group_by(["id", "key", "variant", "form"], use_threads=False).aggregate(
        [("count", "sum"), ("count", "count")]
    )
    named = {name: sums[name].combine_chunks() for name in ("id", "key", "variant", "form")}
    return USE_COUNTS.batch(
        len(sums), **named, frequency=sums["count_count"].combine_chunks(), count=sums["count_sum"].combine_chunks()
    )


def _samples(
    text: Sentences, uses: Uses, columns: pa.RecordBatch, counts: Lookup, **more: Array | pa.Array
) -> pa.RecordBatch:
    members, size = uses.members, len(uses.id)
    cited = cite(text, members, columns["variant"].to_numpy(), uses.is_sequence)
    is_listed = columns["citation"].is_valid()
    use, token = entries_of(members)
    is_apart = marked(text.parent[text.role == Role.PARTICLE], text.size + 1) & text.language.particle_prefix
    verb, (before, after) = text.verb(members), borders(text, members)
    start = text.offsets[text.sentence[members[:, 0]]]
    stop = text.offsets[text.sentence[members[:, 0]] + 1]
    opening = sum(text.norm_id[np.minimum(start + place, stop - 1)] * (2 * place + 1) for place in range(OPENING_WORDS))
    rarest = np.where(members >= 0, word_counts(text, counts)[members], np.iinfo(np.int64).max).min(axis=1)
    return SAMPLES.batch(
        size,
        id=uses.id,
        before_merging=uses.evidence,
        words=pack(text.word[token].strings(), offsets_by(use, size), SEPARATOR),
        citation=pc.coalesce(columns["citation"], cited.text),
        votes=cited.votes,
        verb=text.lemma[cited.verb].strings(),
        verb_form=pc.if_else(is_apart[verb], text.lemma[verb].strings(), text.form[verb].strings()),
        article=spelt(text, cited.article).strings(),
        possessive=spelt(text, cited.possessive).strings(),
        frame=pc.if_else(is_listed, "", frames(text, cited)),
        traits=traits(text, members),
        before=before,
        after=after,
        governor=governors(text, members),
        opening=opening,
        rarest=rarest,
        left=columns["left"],
        right=columns["right"],
        **more,
    )
