"""The stages that find translations and shortlist their examples."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.links import aligned_occurrences
from idiom_spark.corpus.repeats import PLACE, without_repeats
from idiom_spark.schemas.packed import GAP, MARK, position_of
from idiom_spark.translations.entries import CHOICES_PER_EXAMPLE, entry_rows
from idiom_spark.translations.tables import SHORTLIST
from idiom_spark.translations.words import Word, Words

_EXAMPLE = ("positions", "parse_id", *PLACE)
_ABOUT = ("expression", "size", "verbal", "nominal")


def passages(links: DataFrame, pairs: DataFrame, repeats: DataFrame, covered: DataFrame) -> DataFrame:
    """The different target passages of each covered expression, each with its count and one place that has it.

    Where an expression is read in whole sentences, a passage comes with its `target` and all its `links`.
    """

    def of_expressions(is_whole: bool) -> DataFrame:
        occurrences = aligned_occurrences(links, by_key(covered.where(F.col("is_whole") == is_whole), *_ABOUT))
        return without_repeats(occurrences, repeats).select(*_ABOUT, "language", "passage", "order", *_EXAMPLE)

    # Only a bounded number of rare expressions is read in whole sentences, so the pairs need not be shuffled.
    whole = F.broadcast(of_expressions(True)).join(pairs.select(*PLACE, "target", "links"), PLACE, "inner")
    found = of_expressions(False).unionByName(whole, allowMissingColumns=True)
    return found.groupBy(*_ABOUT, "language", "passage", "target", "links").agg(
        F.count("*").alias("count"),
        F.min("order").alias("order"),
        *(F.min_by(name, "order").alias(name) for name in _EXAMPLE),
    )


def shortlist(passages: DataFrame, target_words: DataFrame, examples: int) -> DataFrame:
    """Each expression's translations, with a few occurrences of each to choose examples from."""
    described = passages.sparkSession.sparkContext.broadcast({row.language: row[1:] for row in target_words.collect()})
    known: dict[str, Words] = {}

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = _in_whole_sentences(rows)
        for language in pc.unique(rows["language"]).to_pylist():
            if language not in known:
                forms, *columns = described.value.get(language, [[], []])
                known[language] = dict(zip(forms, map(Word, *columns), strict=True))
            yield entry_rows(rows.filter(pc.equal(rows["language"], language)), known[language], examples)

    return SHORTLIST.from_groups(passages, "expression", kernel, rows_at_once=60_000)


def _in_whole_sentences(rows: pa.RecordBatch) -> pa.RecordBatch:
    """With each row's `target`, if it has one, in place of its passage, and marked as the passage is."""

    def with_marks(sentence: str, passage: str) -> str:
        sentence = f" {sentence} "
        for stretch in f" {passage} ".split(GAP):
            sentence = sentence.replace(stretch.replace(MARK, ""), stretch)
        return sentence.strip(" ")

    is_whole = rows["target"].is_valid()
    whole = map(with_marks, *(rows[name].filter(is_whole).to_pylist() for name in ("target", "passage")))
    marked = pc.replace_with_mask(rows["passage"], is_whole, pa.array(whole, pa.string()))
    return rows.set_column(rows.schema.get_field_index("passage"), "passage", marked)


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
    return SHORTLIST.conform(
        occurrences.select(*source, *(F.lit(None).alias(name) for name in SHORTLIST.null_but(*source)))
    )
