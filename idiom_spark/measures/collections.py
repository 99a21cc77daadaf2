"""What words are linked to: in the whole corpus (the link lexicon), and inside each expression (the collections)."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.packed import SEPARATOR, class_name_of, is_inner, lemma_of


def link_lexicon(links: DataFrame, vocabulary: DataFrame) -> DataFrame:
    repairs = vocabulary.where(F.col("word") != F.col("repaired")).select("word", "repaired")
    counts = (
        links.where(F.col("word").isNotNull())
        .join(repairs, "word", "left")
        .groupBy("language", F.coalesce("repaired", "word").alias("word"), "translation")
        .agg(F.sum("count").alias("count"))
    )
    return counts.withColumns({"lemma": lemma_of(F.col("word")), "word_class": class_name_of(F.col("word"))})


def renderings(links: DataFrame, candidates: DataFrame) -> DataFrame:
    """The different ways in which each candidate was linked."""
    keys = candidates.select("pattern", "lemmas", "words", F.explode("keys").alias("key"))
    occurrences = links.where(F.col("key").isNotNull())
    return occurrences.groupBy("key", "language", "inner", "targets", "target_count").count().join(keys, "key", "inner")


def alignment_collections(renderings: DataFrame) -> DataFrame:
    slots = renderings.select("*", F.posexplode(F.split("targets", SEPARATOR)).alias("slot", "linked"))
    links = slots.select("*", F.get("words", "slot").alias("word"), F.explode(F.split("linked", " ")).alias("target"))
    in_lexicon = F.when(is_inner(F.col("slot")), 0).otherwise(F.col("count"))
    counts = links.groupBy("pattern", "lemmas", "language", "slot", "word", "target").agg(
        F.sum("count").alias("count"), F.sum(in_lexicon).alias("in_lexicon")
    )
    return counts.withColumns(
        {
            "position": F.col("slot") + 1,
            "lemma": lemma_of(F.col("word")),
            "word_class": class_name_of(F.col("word")),
            "translation": F.nullif("target", F.lit("")),
        }
    )
