"""The Spark stages that find translations. Neither depends on the ranking."""

from collections.abc import Iterable, Iterator
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.dictionary.batches import whole_groups
from idiom_spark.dictionary.entries import CHOICES_PER_EXAMPLE, entry_rows
from idiom_spark.dictionary.tables import SHORTLIST
from idiom_spark.dictionary.words import words_of
from idiom_spark.packed import GAP, MARK, POSITION_BITS, class_of

# Links miss the translations of verbal idioms most, and a rare one has no others to fall back on. So the strongest of
# these are read in their whole target sentences. The two limits bound the cost on any corpus.
MAX_READ_WHOLE = 3_000
MAX_FREQUENCY_READ_WHOLE = 150
_PLACE = ("positions", "parse_id", "part", "line")


def expression_id() -> Column:
    return F.xxhash64("pattern", "lemmas").alias("expression")


def shortlist(
    links: DataFrame, pairs: DataFrame, candidates: DataFrame, target_words: DataFrame, examples: int
) -> DataFrame:
    """Each candidate's translations, with a few occurrences of each to choose examples from."""
    columns = {row["language"]: row[1:] for row in target_words.collect()}

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        words = cache(lambda language: words_of(*columns[language]) if language in columns else {})
        for rows in whole_groups(batches):
            for language in pc.unique(rows["language"]).to_pylist():
                own = rows.filter(pc.equal(rows["language"], language))
                yield entry_rows(own, words(language), examples)

    found = links.where(F.col("key").isNotNull()).join(_keys(candidates), "key", "inner")
    whole = F.broadcast(found.where("read_whole")).join(_targets(pairs), ["part", "line"], "inner")
    passages = found.where(~F.col("read_whole")).unionByName(
        whole.withColumn("passage", _in_sentence()).drop("target"), allowMissingColumns=True
    )
    different = (
        passages.withColumn("order", _order())
        .groupBy("expression", "language", "size", "verbal", "nominal", "passage", "links")
        .agg(
            F.count("*").alias("count"), F.min("order").alias("order"), *(F.min_by(c, "order").alias(c) for c in _PLACE)
        )
    )
    return different.repartition("expression").sortWithinPartitions("expression").mapInArrow(read, SHORTLIST.schema)


def source_shortlist(sentences: DataFrame, candidates: DataFrame, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = sentences.select("parse_id", F.inline(F.arrays_zip("occurrences.key", "occurrences.positions")))
    keys = candidates.select(expression_id(), F.size("words").alias("size"), F.explode("keys").alias("key"))
    found = occurrences.toDF("parse_id", "key", "positions").join(keys, "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    place = F.row_number().over(Window.partitionBy("expression").orderBy(_reach(), "parse_id", "positions"))
    kept = different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * (examples + 1))
    return kept.withColumns({name: F.lit(None) for name in SHORTLIST.columns if name not in kept.columns})


def translations(shortlist: DataFrame, candidates: DataFrame) -> DataFrame:
    named = candidates.select(expression_id(), "pattern", "lemmas")
    listed = shortlist.where(F.col("count").isNotNull()).join(named, "expression", "inner")
    return listed.sortWithinPartitions("pattern", "lemmas", "language", "rank")


def _keys(candidates: DataFrame) -> DataFrame:
    is_verbal = class_of(F.col("head")) == "V"
    rare = candidates.where(is_verbal & (F.col("frequency") <= MAX_FREQUENCY_READ_WHOLE))
    strongest = rare.orderBy(F.desc("log_likelihood"), "pattern", "lemmas").limit(MAX_READ_WHOLE)
    read_whole = [row[0] for row in strongest.select("pattern", "lemmas").select(expression_id()).collect()]
    return candidates.select(
        expression_id(),
        F.size("words").cast("byte").alias("size"),
        is_verbal.alias("verbal"),
        F.concat_ws("\t", "words", F.lit("")).contains("/N\t").alias("nominal"),
        # One expression, as `isin` makes a call to the JVM for each value.
        F.expr(f"xxhash64(pattern, lemmas) IN ({', '.join(map(str, read_whole or [0]))})").alias("read_whole"),
        F.explode("keys").alias("key"),
    )


def _targets(pairs: DataFrame) -> DataFrame:
    return pairs.where(F.col("problem").isNull() & ~F.col("reverse")).select("part", "line", "target", "links")


def _in_sentence() -> Column:
    """The target, with the marks that the passage has."""

    def padded(text: Column) -> Column:
        return F.concat(F.lit(" "), text, F.lit(" "))

    def mark(sentence: Column, stretch: Column) -> Column:
        return F.replace(sentence, F.replace(stretch, F.lit(MARK)), stretch)

    return F.trim(F.aggregate(F.split(padded(F.col("passage")), GAP), padded(F.col("target")), mark))


def _reach() -> Column:
    """How far into its sentence an expression reaches, in steps of 8 words: the only hint of length at hand."""
    positions = [
        F.shiftright("positions", slot * POSITION_BITS) % 2**POSITION_BITS for slot in range(MAX_PATTERN_WORDS)
    ]
    return F.shiftright(F.greatest(*positions), 3)


def _order() -> Column:
    """Early in the sentence first, and then at random. It is one number, which keeps the aggregation in memory."""
    return F.shiftleft(_reach(), 56) + F.shiftrightunsigned(F.xxhash64(*_PLACE), 8)
