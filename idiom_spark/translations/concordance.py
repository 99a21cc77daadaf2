"""Every use of every ranked expression, so that each count leads to its sentences."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, by_key
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.execution.arrays import Array, Coded, expand, flatten, marked, offsets_of, rows_of, unpack_records
from idiom_spark.execution.batches import Batches, in_chunks
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import MAX_SENTENCE_WORDS, TOKEN_RECORD, words_at
from idiom_spark.translations.counting import translated
from idiom_spark.translations.marks import source_marks
from idiom_spark.translations.tables import MARKED_USES

_PAIR = "language", "pair", "seen", "target", "written", "links"
CHUNK_BYTES = 16 * 2**20


class Learned(NamedTuple):
    """What tells a use's translation."""

    known: Callable[[], Lookup]  # see `counting.learned`
    target_words: Callable[[], Lookup]


def occurrences(
    parses: DataFrame, repeats: DataFrame, pairs: DataFrame, candidates: DataFrame, learned: Learned | None
) -> DataFrame:
    """The OCCURRENCES. Of a repeated sentence's copies, the one that the measures count has all the pairs."""
    by_parse = pairs.groupBy("parse_id").agg(F.collect_list(F.struct(*_PAIR)).alias("pairs"))
    sentences = (
        parses.join(repeats.withColumn("is_copy", F.lit(True)), PLACE, "left")
        .select(
            *("sentence", "parse_id", "file", "text", "tokens", "is_copy"),
            F.col("cited_line").alias("line"),
            *(F.col(f"occurrences.{name}").alias(name) for name in ("key_id", "size", "positions")),
        )
        .join(by_parse, "parse_id", "left")
        .withColumn("pairs", F.when(F.col("is_copy").isNull(), F.col("pairs")))
    )
    # Spark sorts by one number several times faster than by texts.
    order = F.row_number().over(Window.partitionBy(F.lit(0)).orderBy("lemmas", "pattern"))
    ordered = candidates.select(*EXPRESSION, "keys", order.alias("order"))
    keys = by_key(ordered, *EXPRESSION, "order").withColumn("key_id", F.xxhash64("key")).drop("key")
    found = MARKED_USES.from_batches(sentences, partial(_marked_uses, learned=learned)).join(keys, "key_id", "inner")
    return found.repartition("order").sortWithinPartitions("order")


def _marked_uses(batches: Batches, learned: Learned | None = None) -> Iterator[pa.RecordBatch]:
    for rows in in_chunks(batches, CHUNK_BYTES):
        key_ids, offsets = flatten(rows["key_id"])
        if not len(key_ids):
            continue
        sentence, positions, size = (
            rows_of(offsets),
            *(rows[name].flatten().to_numpy() for name in ("positions", "size")),
        )
        pairs, pair_offsets = flatten(rows["pairs"])
        use, pair = expand(pair_offsets[sentence], pair_offsets[sentence + 1])
        # No aligner sees a word without letters, such as a lone apostrophe.
        records, word_offsets = unpack_records(rows["tokens"], TOKEN_RECORD)
        owner, position = words_at(positions, size)
        has_letters = records["width"][word_offsets[sentence[owner]] + position] > 0
        last_word = np.maximum.reduceat(np.where(has_letters, position, MAX_SENTENCE_WORDS), offsets_of(size)[:-1])
        is_seen = last_word[use] < pairs.field("seen").to_numpy()[pair]
        unaligned = np.flatnonzero(~marked(use[is_seen], len(sentence)))
        use, pair = np.append(use[is_seen], unaligned), np.append(pair[is_seen], np.full(len(unaligned), -1))
        pairs, at = pa.RecordBatch.from_struct_array(pairs), pa.array(pair, mask=pair < 0)
        columns = {"key_id": key_ids, "positions": positions, "size": size}
        uses = pa.record_batch(
            {name: column.take(use) for name, column in columns.items()}
            | {name: rows[name].take(sentence[use]) for name in ("sentence", "parse_id", "file", "line")}
            | {name: pairs[name].take(at) for name in ("language", "pair")}
        )
        marks = source_marks(rows, sentence, positions, size).take(use)
        yield MARKED_USES.taken(uses, marks=marks, **_translations(uses, pair, pairs, learned))


def _translations(uses: pa.RecordBatch, pair: Array, pairs: pa.RecordBatch, learned: Learned | None) -> dict[str, Any]:
    """`pair` is each use's row of `pairs`, or -1."""
    if learned is None:
        return dict.fromkeys(("translation", "translation_marks"))
    known, languages = learned.known(), Coded.of(pairs["language"])
    key = known.rows(uses["key_id"].to_numpy())
    row, place, marks = np.full(len(uses), -1), np.zeros(len(uses), np.int64), [pa.nulls(1, pa.string())]
    for code in range(len(languages.dictionary)):
        own_pairs = np.flatnonzero(languages.codes == code)
        own = np.flatnonzero((key >= 0) & (np.append(languages.codes, -1)[pair] == code))
        columns = {name: uses[name].take(own) for name in ("pair", "parse_id", "positions", "size")}
        columns |= {"expression": known.column("expression", 0)[key[own]], "at": np.searchsorted(own_pairs, pair[own])}
        row[own], found = translated(pa.record_batch(columns), pairs.take(own_pairs), known, learned.target_words())
        place[own] = sum(map(len, marks)) + np.arange(len(own))
        marks.append(found)
    return {
        "translation": known.array("translation").take(pa.array(row, mask=row < 0)),
        "translation_marks": pa.concat_arrays(marks).take(place),
    }
