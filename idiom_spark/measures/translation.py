"""How an expression's words are translated inside it, set against how they are translated elsewhere."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.groups import map_groups
from idiom_spark.measures.translation_formulas import USUAL_TRANSLATIONS, WORD_SCORES, score_collections

WORD = ["language", "lemma", "word_class"]
SCORED = ["pattern", "lemmas", "language"]


def alignment_scores(
    collections: DataFrame, lexicon: DataFrame, renderings: DataFrame, default_translations: int
) -> DataFrame:
    """Spark sets each link beside its counts in the whole corpus, and NumPy does the arithmetic."""
    known = lexicon.where(F.col("translation").isNotNull()).withColumnRenamed("count", "corpus_count")
    links = collections.withColumn("group", F.xxhash64(*SCORED)).drop("pattern", "lemmas")
    inside = _with_target_share(links, known).join(known, [*WORD, "translation"], "left")
    slots = links.select("group", "position", *WORD).distinct()
    commonest = slots.join(_commonest(known, slots, max(USUAL_TRANSLATIONS, default_translations)), WORD, "inner")
    rows = inside.unionByName(commonest, allowMissingColumns=True).drop("language", "lemma")
    scores = map_groups(rows, "group", lambda batch: score_collections(batch, default_translations), WORD_SCORES)

    count, targets = F.col("count"), F.col("target_count")
    one_word = F.try_divide(F.sum(count * (targets == 1).cast("int")), F.sum(count * (targets > 0).cast("int")))
    occurrences = renderings.groupBy(*SCORED).agg(F.sum(count).alias("aligned"), one_word.alias("one_word_share"))
    literal = F.aggregate("literal", F.lit(0).cast("long"), lambda total, each: total + F.least(each, F.col("aligned")))
    return (
        occurrences.withColumn("group", F.xxhash64(*SCORED))
        .join(scores, "group", "inner")
        .withColumn("unlinked_share", F.col("unlinked") / F.col("aligned"))
        .withColumn("literal_share", F.try_divide(literal, F.size("literal") * F.col("aligned")))
    )


def _with_target_share(links: DataFrame, known: DataFrame) -> DataFrame:
    targets = known.groupBy("language", "translation").agg(F.sum("corpus_count").alias("target_count"))
    totals = known.groupBy("language").agg(F.sum("corpus_count").alias("total"))
    shares = targets.join(F.broadcast(totals), "language", "inner").select(
        "language", "translation", (F.col("target_count") / F.col("total")).alias("target_share")
    )
    return links.join(shares, ["language", "translation"], "left")


def _commonest(known: DataFrame, slots: DataFrame, top: int) -> DataFrame:
    """Each word's most frequent translations. Ties go to the translation that sorts first."""
    by_word = Window.partitionBy(*WORD).orderBy(F.desc("corpus_count"), "translation")
    total = F.sum("corpus_count").over(by_word.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    used = known.join(slots.select(*WORD), WORD, "left_semi")
    return used.withColumns({"place": F.row_number().over(by_word), "word_total": total}).where(F.col("place") <= top)
