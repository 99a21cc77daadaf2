"""The stage that fetches the shortlisted sentences, and chooses each expression's examples among them."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION
from idiom_spark.translations.coverage import named
from idiom_spark.translations.gdex import example_rows
from idiom_spark.translations.tables import CHOSEN_EXAMPLES


def examples(uses: DataFrame, parses: DataFrame, most: int, language: str) -> DataFrame:
    """Up to `most` examples for each expression and language. `parses` are the different sentences."""
    shortlist = uses.where(F.col("target").isNotNull() | F.col("use").isNull())
    # The settings bound the shortlist, so its ids can go to every task, and the corpus need not be shuffled.
    sources = parses.join(F.broadcast(shortlist.select("parse_id")), "parse_id", "left_semi")
    sources = sources.select("parse_id", "file", F.col("cited_line").alias("line"), "text", "tokens")
    options = shortlist.drop(
        "main", "needed", "cited", "reach", "count", "confidence", "sure", "use", *EXPRESSION
    ).join(sources, "parse_id", "inner")
    return CHOSEN_EXAMPLES.from_groups(options, "expression", lambda rows: [example_rows(rows, language, most)])


def ranked_uses(uses: DataFrame, covered: DataFrame, translations: DataFrame) -> DataFrame:
    """The uses of the covered expressions, with the ranks that their translations have in the end."""
    key = [*EXPRESSION, "language", "translation"]
    return named(uses, covered).drop("rank").join(F.broadcast(translations.select(*key, "rank")), key, "left")
