"""Sentences and pairs that the corpus has more than once. Each is one piece of evidence, however often it recurs."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

PLACE = ["part", "line"]


def repeats(sentences: DataFrame, pairs: DataFrame) -> DataFrame:
    """The places of all copies but one. Which one stays depends on its analysis, and only then on its place."""
    parses = sentences.select(*PLACE, F.col("sentence_id").alias("id"), F.col("parse_id").alias("analysis"))
    aligned = pairs.where(~F.col("reverse")).select(
        *PLACE, F.col("pair_id").alias("id"), F.col("links_id").alias("analysis")
    )
    copies = parses.unionByName(aligned).where(F.col("id").isNotNull())
    number = F.row_number().over(Window.partitionBy("id").orderBy("analysis", *PLACE))
    return copies.withColumn("copy", number).where(F.col("copy") > 1).select(PLACE)


def without_repeats(rows: DataFrame, repeats: DataFrame) -> DataFrame:
    return rows.join(repeats, PLACE, "left_anti")


def only_repeats(rows: DataFrame, repeats: DataFrame) -> DataFrame:
    return rows.join(repeats, PLACE, "left_semi")


def less_repeats(counts: DataFrame, of_repeats: DataFrame) -> DataFrame:
    """The counts, and rows that take back what the repeats added to `count`. A `frequency` keeps them.

    Counts are stored for each batch of parts, and a later batch may repeat an earlier one. Subtracting leaves all that
    is stored valid. Whoever adds the rows up must drop the sums that come to nothing.
    """
    negated = of_repeats.withColumns({"count": -F.col("count"), "frequency": F.lit(0)})
    return counts.unionByName(negated.select(counts.columns))
