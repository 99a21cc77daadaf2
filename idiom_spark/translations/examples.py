"""The stage that fetches the shortlisted sentences, and chooses each expression's examples among them."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.translations.gdex import example_rows
from idiom_spark.translations.tables import PLACED_EXAMPLES


def examples(uses: DataFrame, parses: DataFrame, most: int, language: str) -> DataFrame:
    """Up to `most` examples for each expression and language. `parses` are the different sentences."""
    shortlist = uses.where(F.col("target").isNotNull() | F.col("pair").isNull())
    # The settings bound the shortlist, so its ids can go to every task, and the corpus need not be shuffled.
    sources = parses.join(F.broadcast(shortlist.select("parse_id")), "parse_id", "left_semi")
    sources = sources.select("parse_id", "file", F.col("cited_line").alias("line"), "text", "tokens")
    options = shortlist.join(sources, "parse_id", "inner")
    return PLACED_EXAMPLES.from_groups(options, "expression", lambda rows: [example_rows(rows, language, most)])


def with_target_places(examples: DataFrame, texts: DataFrame) -> DataFrame:
    places = texts.select(
        F.col("id").alias("pair"), F.col("file").alias("target_file"), F.col("line").alias("target_line")
    )
    return examples.join(places, "pair", "left")
