"""The join of pairs and parses, and what each word and each occurrence is linked to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from idiom_spark.corpus.overlap import is_tokenised_alike, move_alike, move_by_letters, surface_widths
from idiom_spark.corpus.pairs import Aligned
from idiom_spark.corpus.repeats import less_repeats
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    distinct,
    expand,
    flatten,
    lists,
    marked,
    matches,
    offsets_by,
    offsets_of,
    pack,
    pack_records,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.execution.batches import Batches, concatenated, in_chunks
from idiom_spark.schemas import ALIGNED_PAIRS, LINKS, WORD_LINKS, WORD_RENDERINGS
from idiom_spark.schemas.packed import LINK_RECORD, SEPARATOR, TOKEN_RECORD, words_at, words_of
from idiom_spark.text.casing import lower_strings
from idiom_spark.text.languages import Language, load_language

CHUNK_BYTES = 200 * 2**20
_BITS = 32  # two indexes share a number, which sorts faster than two
_LOW = (1 << _BITS) - 1


def join_on_sentence_ids(parses: DataFrame, pairs: DataFrame) -> DataFrame:
    """Each placed pair beside its parse. A sentence stays one row, so that the shuffle moves few values."""
    occurrences = (F.col(f"occurrences.{name}").alias(name) for name in ("key_id", "size", "positions", "inner"))
    parses = parses.select("sentence_id", "parse_id", "words", "tokens", *occurrences)
    aligned = "part", "line", "alignment", "view", "shift", "widths", "target", "links", "reverse_links"
    return pairs.select("sentence_id", *aligned).join(parses, "sentence_id", "inner").drop("sentence_id")


def links(joined: DataFrame, alignments: Mapping[int, Aligned], with_pairs: bool) -> DataFrame:
    """Move each pair's links to the parser's words, and count those of every word and of every occurrence.

    Translations, examples and single uses also need the rows of the single pairs.
    """

    def kernel(batches: Batches) -> Iterator[pa.RecordBatch]:
        for pairs in in_chunks(batches, CHUNK_BYTES):
            alignment, is_alike = (
                pairs["alignment"].to_numpy(),
                is_tokenised_alike(pairs, surface_widths(pairs["tokens"])),
            )
            for each in distinct(alignment).tolist():
                alike, others = (np.flatnonzero((alignment == each) & side) for side in (is_alike, ~is_alike))
                linked = link_words(pairs.take(np.append(alike, others)), len(alike), alignments[each])
                yield from _link_rows(linked, alignments[each].language, with_pairs)

    return LINKS.from_batches(joined, kernel)


def link_counts(links: DataFrame, of_repeats: DataFrame) -> DataFrame:
    """How often each word is linked to each target token, in rows that are yet to be added up."""
    return less_repeats(_counts_of("link", links), _counts_of("link", of_repeats))


def renderings(links: DataFrame, of_repeats: DataFrame) -> DataFrame:
    """How often the words of each key are linked in each way, in rows that are yet to be added up."""
    return less_repeats(_counts_of("rendering", links), _counts_of("rendering", of_repeats))


def _counts_of(kind: str, links: DataFrame) -> DataFrame:
    return links.select("language", f"{kind}.*").where(F.col("count").isNotNull())


def aligned_pairs(links: DataFrame) -> DataFrame:
    """The ALIGNED_PAIRS, each with its language."""
    return links.select("language", "pair.*").where(F.col("part").isNotNull())


def with_occurrences(pairs: DataFrame, keys: DataFrame) -> DataFrame:
    """A row for each occurrence of these few keys in each of the aligned pairs."""
    rows = pairs.select("*", F.posexplode("key_ids").alias("number", "key_id"))
    found = rows.join(F.broadcast(keys.withColumn("key_id", F.xxhash64("key"))), "key_id", "inner")
    return found.withColumn("positions", F.get("positions", "number")).drop("key_ids", "number")


def aligned_occurrences(links: DataFrame, keys: DataFrame) -> DataFrame:
    """Each occurrence of these few keys in each pair, with its `targets` as in WORD_RENDERINGS."""
    found = with_occurrences(aligned_pairs(links), keys.withColumn("size", F.size(words_of(F.col("key")))))
    found = found.drop("words")

    def kernel(batches: Batches) -> Iterator[pa.RecordBatch]:
        for rows in filter(len, batches):
            records, offsets = unpack_records(rows["links"], LINK_RECORD)
            tokens, token_offsets = unpack(_lowercase_targets(rows), " ")
            pair, sizes = rows_of(offsets), rows["size"].to_numpy()
            occurrence, position = words_at(rows["positions"].to_numpy(), sizes)
            word, link = matches(occurrence << _BITS | position, pair << _BITS | records["source"])
            linked = tokens.take((token_offsets[pair] + records["target"])[link])
            per_word = pack(linked, offsets_by(word, len(position)), " ")
            yield rows.append_column("targets", pack(per_word, offsets_of(sizes), SEPARATOR))

    return found.mapInArrow(kernel, StructType([*found.schema, StructField("targets", StringType())]))


def _lowercase_targets(rows: pa.RecordBatch) -> pa.Array:
    targets = rows["target"]
    for code in pc.unique(rows["language"]).to_pylist():
        targets = pc.if_else(pc.equal(rows["language"], code), lower_strings(targets, load_language(code)), targets)
    return targets


@dataclass(frozen=True)
class Linked:
    """A batch of pairs whose links run from parsed words to target tokens. Both are indexed across the batch."""

    pairs: pa.RecordBatch
    words: Coded
    word_offsets: Array
    seen: Array  # whether the aligner saw the word
    targets: Coded
    target_offsets: Array
    link_word: Array  # sorted
    link_target: Array
    language: Language  # of the targets

    @cached_property
    def translations(self) -> Coded:
        """By link."""
        lowercase = Coded.of(lower_strings(self.targets.dictionary, self.language))
        return lowercase[self.targets.codes[self.link_target]]


def link_words(pairs: pa.RecordBatch, alike: int, settings: Aligned) -> Linked:
    """The first `alike` pairs are tokenised as their parses are."""
    words, word_offsets = unpack(pairs["words"], SEPARATOR)
    targets, target_offsets = unpack(pairs["target"], " ")
    same = move_alike(pairs[:alike], target_offsets, settings)
    other = move_by_letters(pairs[alike:], target_offsets[alike:], settings)
    word, target = np.append(same.word, other.word + word_offsets[alike]), np.append(same.target, other.target)

    # What a separated particle is linked to translates its verb.
    verb = unpack_records(pairs["tokens"], TOKEN_RECORD)[0]["verb"][word]
    particle = np.flatnonzero(verb)
    codes = word << _BITS | target
    codes = distinct(np.append(codes, codes[particle] + (verb[particle].astype(np.int64) << _BITS)))
    seen = np.append(same.seen, other.seen)
    return Linked(
        pairs,
        Coded.of(words),
        word_offsets,
        seen,
        Coded.of(targets),
        target_offsets,
        codes >> _BITS,
        codes & _LOW,
        load_language(settings.language),
    )


def _link_rows(linked: Linked, language: str, with_pairs: bool) -> Iterator[pa.RecordBatch]:
    found = _occurrences(linked)
    ways = pa.table(found).group_by(["key_id", "inner", "targets", "target_count"], use_threads=False)
    counted = concatenated(ways.aggregate([([], "count_all")]).to_batches()) if len(found) else None
    kinds = {
        "link": _counts(linked),
        "rendering": counted and WORD_RENDERINGS.taken(counted, count=counted["count_all"]),
    }
    kinds["pair"] = _aligned_pairs(linked, found) if with_pairs else None
    for kind, rows in kinds.items():
        if rows is not None:
            yield LINKS.batch(len(rows), language=language, **dict.fromkeys(kinds) | {kind: rows.to_struct_array()})


def _aligned_pairs(linked: Linked, found: pa.RecordBatch) -> pa.RecordBatch:
    """Each pair with its moved links, and with its rows of `found`."""
    size, word_pair = len(linked.pairs), rows_of(linked.word_offsets)
    pair, records = word_pair[linked.link_word], np.empty(len(linked.link_word), LINK_RECORD)
    records["source"] = linked.link_word - linked.word_offsets[pair]
    records["target"] = linked.link_target - linked.target_offsets[pair]
    number = np.arange(len(word_pair)) - linked.word_offsets[word_pair] + 1
    offsets = offsets_by(found["pair"].to_numpy(), size)
    return ALIGNED_PAIRS.taken(
        linked.pairs,
        links=pack_records(records, offsets_by(pair, size)),
        seen=np.maximum.reduceat(number * linked.seen, linked.word_offsets[:-1]),
        goes_on=linked.pairs["shift"].to_numpy() > 0,
        key_ids=lists(found["key_id"], offsets),
        positions=lists(found["positions"], offsets),
    )


def _counts(linked: Linked) -> pa.RecordBatch:
    word, translations = linked.words.codes.astype(np.int64) << _BITS, linked.translations
    unlinked = linked.seen & ~marked(linked.link_word, len(word))
    codes, counts = np.unique(
        np.append(word[linked.link_word] + translations.codes + 1, word[unlinked]), return_counts=True
    )
    target = (codes & _LOW) - 1
    return WORD_LINKS.batch(
        len(codes),
        word=linked.words.dictionary.take(codes >> _BITS),
        translation=translations.dictionary.take(pa.array(target, mask=target < 0)),
        count=counts,
    )


def _occurrences(linked: Linked) -> pa.RecordBatch:
    """A row for each occurrence whose words the aligner saw."""
    key_ids, offsets = flatten(linked.pairs["key_id"])
    positions, pair, size = linked.pairs["positions"].flatten(), rows_of(offsets), len(key_ids)
    sizes = linked.pairs["size"].flatten().to_numpy().astype(np.int64)
    occurrence, position = words_at(positions.to_numpy(), sizes)
    word = linked.word_offsets[pair[occurrence]] + position
    link_offsets = offsets_by(linked.link_word, len(linked.seen))
    starts, stops = link_offsets[word], link_offsets[word + 1]
    entry, link = expand(starts, stops)
    per_word = pack(linked.translations[link].strings(), offsets_of(stops - starts), " ")
    codes = distinct(occurrence[entry] << _BITS | linked.link_target[link])
    columns = {
        "pair": pair,
        "key_id": key_ids,
        "inner": linked.pairs["inner"].flatten(),
        "positions": positions,
        "targets": pack(per_word, offsets_of(sizes), SEPARATOR),
        "target_count": np.bincount(codes >> _BITS, minlength=size),
    }
    rows = pa.record_batch(columns)
    unseen = occurrence[~linked.seen[word]]
    return rows.filter(~marked(unseen, size)) if len(unseen) else rows
