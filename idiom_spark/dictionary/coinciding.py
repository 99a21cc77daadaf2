"""Which of a ranking's expressions an entry is, going by where both occur."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.schemas.packed import position_of


def coinciding(found: DataFrame, sentences: DataFrame, candidates: DataFrame) -> DataFrame:
    """For each entry's key, in `keys`, the candidate that has just its words in most of its occurrences."""
    entries = found.dropna(subset="key").select(*PLACE, "word_ids", F.col("key").alias("own"), F.col("size").alias("n"))
    entries = entries.withColumn("total", F.count("*").over(Window.partitionBy("own")))
    uses = sentences.join(F.broadcast(entries), PLACE, "inner").select(*entries.columns, F.inline("occurrences"))
    ids = F.array(*(position_of(F.col("positions"), slot) + 1 for slot in range(MAX_PATTERN_WORDS)))
    words = F.slice(ids, 1, F.col("size")).cast("array<int>")
    same = uses.where((F.size(F.array_except(words, "word_ids")) == 0) & (F.col("size") >= F.col("n")))
    keys = candidates.select("pattern", "lemmas", F.explode("keys").alias("key"))
    counts = keys.join(F.broadcast(same.select("key", "own", "total")), "key", "inner")
    counts = counts.groupBy("own", "total", "pattern", "lemmas").count().where(2 * F.col("count") >= F.col("total"))
    best = counts.groupBy("own").agg(F.min(F.struct(-F.col("count"), "pattern", "lemmas")).alias("best"))
    return best.select("best.pattern", "best.lemmas", F.array("own").alias("keys"))
