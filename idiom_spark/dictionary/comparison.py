"""The dictionary against the corpus: how often each entry is used, and which expressions no entry covers."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import ENTRY_PATTERNS, MAX_PATTERN_WORDS
from idiom_spark.corpus.repeats import PLACE, without_repeats
from idiom_spark.execution.frames import with_file
from idiom_spark.schemas.packed import position_of
from idiom_spark.translations.examples import examples
from idiom_spark.translations.gdex import LONGEST, SHORTEST
from idiom_spark.translations.texts import Citing
from idiom_spark.translations.translations import untranslated

MAX_LISTED_SHARE = 0.5
CHOICES_PER_EXAMPLE = 2


def _occurrences(found: DataFrame) -> DataFrame:
    return found.where(F.col("entry").isNotNull())


def occurrences(found: DataFrame, names: dict[int, str]) -> DataFrame:
    named = with_file(_occurrences(found), names)
    return named.withColumn("word_ids", F.array_join(F.col("word_ids").cast("array<string>"), " "))


def frequent_entries(found: DataFrame, least: int) -> list[str]:
    """Those with an expression that can be ranked. Several entries may share one, and repairs may merge keys."""
    per_key = _occurrences(found).groupBy("entry", "key").count()
    totals = [F.sum("count").over(Window.partitionBy(name)) for name in ("entry", "key")]
    frequent = per_key.dropna().withColumn("most", F.greatest(*totals)).where(F.col("most") >= least)
    return sorted(row.entry for row in frequent.select("entry").distinct().collect())


def _commonest(counts: DataFrame, *columns: str) -> DataFrame:
    totals = counts.groupBy("entry", *columns).agg(F.sum("count").alias("count"))
    first = F.min(F.struct(-F.col("count"), *columns)).alias("first")
    return (
        totals.groupBy("entry")
        .agg(first, F.sum("count").alias("count"))
        .select("entry", "count", "first.*")
        .drop("col1")
    )


def usage(entries: DataFrame, found: DataFrame, candidates: DataFrame, rankings: DataFrame) -> DataFrame:
    """Every entry, with the ranking's row for the expression that most of its occurrences count towards."""
    counts = _occurrences(found).groupBy("entry", "variant", "key").count()
    keys = candidates.select("pattern", "lemmas", F.explode("keys").alias("key"))
    ranked = _commonest(counts.join(keys, "key", "inner"), "pattern", "lemmas").drop("count")
    listed = entries.groupBy("entry", "line", "entry_class").agg(F.count("tags").alias("searched"))
    return (
        listed.join(_commonest(counts, "variant"), "entry", "left")
        .join(ranked.join(rankings.drop("frequency"), ["pattern", "lemmas"], "inner"), "entry", "left")
        .withColumn("frequency", F.when(F.col("searched") > 0, F.coalesce("count", F.lit(0))))
        .repartition(1)
        .sortWithinPartitions("line", "entry")
    )


def entry_examples(
    found: DataFrame,
    sentences: DataFrame,
    pairs: DataFrame,
    repeats: DataFrame,
    most: int,
    language: str,
    names: dict[int, str],
) -> DataFrame:
    """The ranking's way of choosing examples, among each entry's sentences of the most fitting length."""
    misfit = F.greatest(F.col("length") - LONGEST, 4 * (SHORTEST - F.col("length")), F.lit(0))
    place = F.row_number().over(Window.partitionBy("entry").orderBy(misfit, F.xxhash64(*PLACE), "positions"))
    best = (
        without_repeats(_occurrences(found), repeats)
        .select("entry", *PLACE, "length", "positions", "size")
        .withColumn("place", place)
    )
    chosen = best.where(F.col("place") <= CHOICES_PER_EXAMPLE * most).withColumn("expression", F.xxhash64("entry"))
    shortlist = untranslated(chosen.join(sentences.select(*PLACE, "parse_id"), PLACE, "inner"))
    entries = _occurrences(found).select("entry", F.xxhash64("entry").alias("expression")).distinct()
    rows = examples(shortlist, Citing(language, names).parses(without_repeats(sentences, repeats)), most, language)
    return rows.join(entries, "expression", "inner")


def unlisted(found: DataFrame, sentences: DataFrame, candidates: DataFrame, rankings: DataFrame) -> DataFrame:
    """Expressions that the ranking takes for idiomatic, and whose words are mostly not inside a found entry."""
    is_expression = ~F.col("pattern").isin(list(ENTRY_PATTERNS)) & F.col("expression").contains(" ")
    high = rankings.where(is_expression & (F.col("kind") != "other"))
    keys = candidates.join(high, ["pattern", "lemmas"], "left_semi").select(
        "pattern", "lemmas", F.explode("keys").alias("key")
    )
    ids = F.array(*(position_of(F.col("positions"), slot) + 1 for slot in range(MAX_PATTERN_WORDS)))
    uses = sentences.select(*PLACE, F.inline("occurrences")).join(F.broadcast(keys), "key", "inner")
    uses = uses.select("pattern", "lemmas", *PLACE, F.slice(ids, 1, F.col("size")).cast("array<int>").alias("own"))
    entries = _occurrences(found).groupBy(PLACE).agg(F.collect_list("word_ids").alias("entries"))
    is_listed = F.exists("entries", lambda words: F.size(F.array_except("own", words)) == 0)
    expressions = uses.join(entries, PLACE, "left").groupBy("pattern", "lemmas")
    shares = expressions.agg((F.count_if(is_listed) / F.count("*")).alias("listed_share"))
    lacking = high.join(shares.where(F.col("listed_share") < MAX_LISTED_SHARE), ["pattern", "lemmas"], "inner")
    return lacking.repartition(1).sortWithinPartitions(F.desc("score"), "pattern", "lemmas")


def usage_counts(usage: DataFrame, unlisted: DataFrame) -> dict[str, int]:
    totals = usage.agg(
        F.count_if(F.col("frequency") > 0).alias("found"),
        F.count_if(F.col("frequency") == 0).alias("never_found"),
        F.count("rank").alias("ranked"),
        F.coalesce(F.sum("frequency"), F.lit(0)).alias("occurrences"),
    )
    return totals.collect()[0].asDict() | {"unlisted": unlisted.count()}
