"""The Spark stage that fetches the shortlisted sentences of the best-ranked expressions, and chooses among them."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import Dictionary
from idiom_spark.dictionary.batches import whole_groups
from idiom_spark.dictionary.gdex import example_rows
from idiom_spark.dictionary.tables import EXAMPLES
from idiom_spark.dictionary.translations import expression_id


def examples(
    shortlist: DataFrame,
    sentences: DataFrame,
    pairs: DataFrame,
    rankings: DataFrame,
    settings: Dictionary,
    language: str,
    names: dict[int, str],
) -> DataFrame:
    def select(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for rows in whole_groups(batches):
            yield example_rows(rows, language, settings.examples, names)

    top = rankings.select("rank", "pattern", "lemmas").orderBy("rank", "pattern").limit(settings.max_expressions)
    wanted = shortlist.drop("count").join(top.select(expression_id(), "pattern", "lemmas"), "expression", "inner")
    wanted = wanted.withColumnsRenamed({"part": "target_part", "line": "target_line"})
    targets = pairs.where(F.col("problem").isNull() & ~F.col("reverse")).select(
        F.col("part").alias("target_part"), F.col("line").alias("target_line"), "target"
    )
    texts = wanted.join(targets, ["target_part", "target_line"], "left").join(_parses(sentences, wanted), "parse_id")
    return texts.repartition("expression").sortWithinPartitions("expression").mapInArrow(select, EXAMPLES.schema)


def _parses(sentences: DataFrame, wanted: DataFrame) -> DataFrame:
    """Each wanted parse once, however often the corpus repeats it."""
    found = sentences.select("parse_id", "part", "line", "text", "tokens").join(
        wanted.select("parse_id"), "parse_id", "semi"
    )
    place = F.row_number().over(Window.partitionBy("parse_id").orderBy("part", "line"))
    return found.withColumn("place", place).where(F.col("place") == 1).drop("place")
