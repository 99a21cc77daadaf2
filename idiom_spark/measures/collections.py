"""What words are linked to: in the whole corpus (the link lexicon), and inside each expression (the collections)."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.repairs import with_repaired
from idiom_spark.candidates.types import EXPRESSION, by_key
from idiom_spark.schemas.packed import SEPARATOR, class_of, lemma_of
from idiom_spark.text.languages.schemes import WORD_CLASSES

OCCURRENCES = ("aligned", "translated", "in_one_word")


def _lemma_and_class(word: Column) -> dict[str, Column]:
    names = F.create_map(*(F.lit(each) for name, letter in WORD_CLASSES.items() for each in (letter.decode(), name)))
    return {"lemma": lemma_of(word), "word_class": names[class_of(word)]}


def link_lexicon(link_counts: DataFrame, repairs: DataFrame) -> DataFrame:
    """Each word's translations, with their ranks and margins. A null translation counts the uses without a link."""
    count, is_link = F.col("count"), F.col("translation").isNotNull()
    links = F.when(is_link, count)
    same_translation = Window.partitionBy("translation_id")
    by_word = Window.partitionBy(F.xxhash64("language", "word")).orderBy(links.desc_nulls_last(), "translation")
    whole_word = by_word.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    return (
        with_repaired(link_counts, repairs, "word")
        # Unlinked words would all share one partition, so each goes by itself.
        .withColumn("translation_id", F.xxhash64("language", is_link, F.coalesce("translation", "word")))
        .repartition("translation_id")
        .groupBy("language", "translation_id", "word", "translation")
        .agg(F.sum(count).alias("count"))
        .where(count > 0)
        .withColumn("translation_links", F.sum(links).over(same_translation))
        .withColumns(
            {
                "rank": F.when(is_link, F.row_number().over(by_word)),
                "word_links": F.coalesce(F.sum(links).over(whole_word), F.lit(0)),
                **_lemma_and_class(F.col("word")),
            }
        )
    )


def alignment_collections(renderings: DataFrame, candidates: DataFrame) -> DataFrame:
    """The links of each word of each candidate, inside it (Mündelein 2008, section 4.3)."""
    count, target_count = F.col("count"), F.col("target_count")
    counted = (count, F.when(target_count > 0, count).otherwise(0), F.when(target_count == 1, count).otherwise(0))
    same = Window.partitionBy("id", "language")
    occurrences = {name: F.sum(each).over(same) for name, each in zip(OCCURRENCES, counted, strict=True)}
    keys = by_key(candidates, "id").select(F.xxhash64("key").alias("key_id"), "id")
    is_token = F.getbit("inner", "slot") == 0
    links = (
        renderings.join(keys, "key_id", "inner")
        .repartition("id")
        .withColumns(occurrences)
        .select("*", F.posexplode(F.split("targets", SEPARATOR)).alias("slot", "tokens"))
        .withColumn("translation", F.explode(F.split("tokens", " ")))
        .groupBy("id", "language", "slot", "translation")
        .agg(
            F.sum(count).alias("count"),
            F.sum(F.when(is_token, count).otherwise(0)).alias("in_lexicon"),
            *(F.max(name).alias(name) for name in OCCURRENCES),
        )
        .where(count > 0)
    )
    columns = {"position": F.col("slot") + 1, "translation": F.nullif("translation", F.lit(""))}
    named = links.join(candidates.select("id", *EXPRESSION, "words"), "id", "inner")
    return named.withColumns(columns | _lemma_and_class(F.get("words", "slot")))
