"""The Spark stage that fetches the shortlisted sentences of the best-ranked expressions, and chooses among them."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.dictionary.gdex import example_rows
from idiom_spark.dictionary.tables import EXAMPLES
from idiom_spark.dictionary.translations import expression_id
from idiom_spark.groups import map_groups


def examples(
    shortlist: DataFrame,
    sentences: DataFrame,
    pairs: DataFrame,
    candidates: DataFrame,
    most: int,
    language: str,
    names: dict[int, str],
) -> DataFrame:
    wanted = shortlist.drop("count").join(
        candidates.select(expression_id(), "pattern", "lemmas"), "expression", "inner"
    )
    targets = _among(pairs.where(F.col("problem").isNull() & ~F.col("reverse")), wanted, F.xxhash64("part", "line"))
    with_targets = wanted.join(targets.select("part", "line", "target"), ["part", "line"], "left")
    renamed = with_targets.withColumnsRenamed({"part": "target_part", "line": "target_line"})
    texts = renamed.join(_parses(_among(sentences, wanted, F.col("parse_id"))), "parse_id", "inner")
    return map_groups(texts, "expression", lambda rows: example_rows(rows, language, most, names), EXAMPLES)


def _among(texts: DataFrame, wanted: DataFrame, key: Column) -> DataFrame:
    """The settings bound the number of wanted keys. Sending them round spares a shuffle of the corpus's text."""
    return texts.join(F.broadcast(wanted.select(key.alias("wanted"))), key == F.col("wanted"), "semi")


def _parses(sentences: DataFrame) -> DataFrame:
    """Each parse once, however often the corpus repeats it."""
    place = F.row_number().over(Window.partitionBy("parse_id").orderBy("part", "line"))
    first = sentences.withColumn("place", place).where(F.col("place") == 1)
    return first.select("parse_id", "part", "line", "text", "tokens")
