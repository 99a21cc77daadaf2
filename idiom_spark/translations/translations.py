"""The stages that find translations and shortlist their examples."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.links import with_occurrences, words_at
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.execution.arrays import marked, matches, mixed, rows_of, unpack_records
from idiom_spark.schemas.packed import LINK_RECORD, MARK, position_of
from idiom_spark.translations.entries import CHOICES_PER_EXAMPLE, entry_rows
from idiom_spark.translations.tables import TRANSLATED_USES
from idiom_spark.translations.texts import pair_texts
from idiom_spark.translations.words import Word, Words

ABOUT = ("expression", "size", "headword", "verbal", "is_name")
_USE = ("language", "parse_id", "positions", "pair", "words", "target", "written", "links")
CONTEXT = 3


def covered_uses(pairs: DataFrame, covered: DataFrame) -> DataFrame:
    """Each use of a covered expression in each of the `cited_pairs`."""
    return with_occurrences(pairs, by_key(covered, *ABOUT))


def translated_uses(uses: DataFrame, target_words: DataFrame, examples: int) -> DataFrame:
    """Each use with its translation. A few of each expression are shortlisted to choose examples from."""
    described = uses.sparkSession.sparkContext.broadcast({row.language: row[1:] for row in target_words.collect()})
    known: dict[str, Words] = {}

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = _with_passages(rows.append_column("text", pair_texts(rows)))
        for language in pc.unique(rows["language"]).to_pylist():
            if language not in known:
                forms, *columns = described.value.get(language, [[], []])
                known[language] = dict(zip(forms, map(Word, *columns), strict=True))
            yield entry_rows(rows.filter(pc.equal(rows["language"], language)), known[language], examples)

    return TRANSLATED_USES.from_groups(uses.select(*ABOUT, *_USE), "expression", kernel)


def _with_passages(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Add each use's linked tokens in their context."""
    records, offsets = unpack_records(rows["links"], LINK_RECORD)
    positions = rows["positions"].to_numpy()
    use, position = words_at(positions, rows["size"].to_numpy())
    is_own = marked(matches(use << 32 | position, rows_of(offsets) << 32 | records["source"])[1], len(records))
    passages, starts = [], []
    for target, first, stop in zip(rows["target"].to_pylist(), offsets[:-1], offsets[1:], strict=True):
        own = records["target"][first:stop][is_own[first:stop]].tolist()
        starts.append(max(min(own, default=0) - CONTEXT, 0))
        tokens = target.split(" ")[starts[-1] : max(own, default=0) + CONTEXT + 1]
        passages.append(" ".join(MARK * (at in own) + token for at, token in enumerate(tokens, starts[-1])))
    luck = mixed(rows["parse_id"].to_numpy(), rows["pair"].to_numpy(), positions).view(np.uint64) >> 32
    added = {
        "passage": passages,
        "start": starts,
        "order": pc.utf8_length(rows["text"]).to_numpy().astype(np.int64) >> 5 << 32 | luck.astype(np.int64),
        "count": np.ones(len(rows), np.int64),
        "nominal": np.ones(len(rows), bool),
        "links": pa.nulls(len(rows), pa.binary()),
    }
    return pa.record_batch({name: rows[name] for name in rows.schema.names} | added)


def source_shortlist(sentences: DataFrame, repeats: DataFrame, covered: DataFrame, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = without_repeats(sentences, repeats).select("parse_id", F.inline("occurrences"))
    found = occurrences.join(F.broadcast(by_key(covered, "expression")), "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    # How far into its sentence an expression reaches, in steps of 8 words, is the only hint of length at hand.
    reach = F.shiftright(F.greatest(*(position_of(F.col("positions"), slot) for slot in range(MAX_PATTERN_WORDS))), 3)
    place = F.row_number().over(Window.partitionBy("expression").orderBy(reach, "parse_id", "positions"))
    return untranslated(
        different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * (examples + 1))
    )


def untranslated(occurrences: DataFrame) -> DataFrame:
    """Occurrences as rows of a shortlist that has only the source's side."""
    source = "expression", "size", "positions", "parse_id"
    return TRANSLATED_USES.conform(
        occurrences.select(*source, *(F.lit(None).alias(name) for name in TRANSLATED_USES.null_but(*source)))
    )
