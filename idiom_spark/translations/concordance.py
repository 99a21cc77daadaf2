"""Every use of every ranked expression, so that each count leads to its sentences."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, by_key
from idiom_spark.corpus.links import words_at
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.execution.arrays import expand, flatten, marked, offsets_of, rows_of, unpack_records
from idiom_spark.execution.batches import Batches
from idiom_spark.schemas.packed import MAX_SENTENCE_WORDS, TOKEN_RECORD
from idiom_spark.translations.marks import source_marks
from idiom_spark.translations.tables import MARKED_USES

_USE = ["id", "pair", "parse_id", "positions"]


def occurrences(
    parses: DataFrame, repeats: DataFrame, pairs: DataFrame, candidates: DataFrame, uses: DataFrame, covered: DataFrame
) -> DataFrame:
    """The OCCURRENCES. Of a repeated sentence's copies, the one that the measures count has all the pairs."""
    by_parse = pairs.groupBy("parse_id").agg(F.collect_list(F.struct("language", "pair", "seen")).alias("pairs"))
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
    keys = by_key(candidates, "id", *EXPRESSION).withColumn("key_id", F.xxhash64("key")).drop("key")
    translated = uses.join(F.broadcast(covered.select("expression", "id")), "expression", "inner").select(
        *_USE, "translation", F.col("target_marks").alias("translation_marks")
    )
    found = MARKED_USES.from_batches(sentences, _marked_uses).join(keys, "key_id", "inner").repartition("id")
    rows = found.join(translated.repartition("id").hint("shuffle_hash"), _USE, "left")
    return rows.sortWithinPartitions("lemmas", "pattern", "sentence", "positions", "pair")


def _marked_uses(batches: Batches) -> Iterator[pa.RecordBatch]:
    for rows in filter(len, batches):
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
        own_pairs = pairs.take(pa.array(pair, mask=pair < 0)).flatten()
        yield MARKED_USES.taken(
            rows.select(["sentence", "parse_id", "file", "line"]).take(sentence[use]),
            key_id=key_ids.take(use),
            positions=positions[use],
            marks=source_marks(rows, sentence, positions, size).take(use),
            language=own_pairs[0],
            pair=own_pairs[1],
        )
