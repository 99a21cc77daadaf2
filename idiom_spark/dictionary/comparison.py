"""The dictionary against the corpus: how often each entry is used, and which expressions no entry covers."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION
from idiom_spark.config import ENTRY_PATTERNS, MAX_PATTERN_WORDS, OTHER_ENTRY
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.execution.frames import with_file
from idiom_spark.schemas.packed import SEPARATOR, position_of, words_of
from idiom_spark.translations.coverage import IDIOMATIC
from idiom_spark.translations.gdex import LONGEST, SHORTEST, TOO_SHORT
from idiom_spark.translations.shortlist import CHOICES_PER_EXAMPLE
from idiom_spark.translations.translations import untranslated

SAMPLE = 30  # the most uses of an entry that are read closely in each language
MAX_LISTED_SHARE = 0.5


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


def entry_uses(found: DataFrame, sentences: DataFrame, pairs: DataFrame, slot: str) -> DataFrame:
    """A sample of each entry's uses in each language, however rare it is. `slot` is printed for a variant's `NA`."""
    uses = _in_parses(found, sentences).join(pairs.drop(*PLACE, "positions"), "parse_id", "inner")
    has_shorthand = F.col("entry").rlike(r"[/;,~(\[{]")
    only_word = F.get(F.split("words", SEPARATOR), position_of(F.col("positions"), 0).cast("int"))
    described = {
        "headword": F.when(has_shorthand, F.regexp_replace("variant", r"\bNA\b", slot)).otherwise(F.col("entry")),
        "usage": F.lit(""),
        "own_words": F.coalesce(F.array_join(words_of(F.col("key")), SEPARATOR), only_word),
        "pattern": F.lit(OTHER_ENTRY),
        "kind": F.lit("idiom"),
        "sample": F.lit(SAMPLE),
    }
    return _fittest(uses, SAMPLE, ["language"], ["target"]).withColumns(described)


def _in_parses(found: DataFrame, sentences: DataFrame) -> DataFrame:
    uses = _occurrences(found).join(sentences.select(*PLACE, "parse_id"), PLACE, "inner")
    described = uses.withColumn("expression", F.xxhash64("entry"))
    return described.groupBy("expression", "entry", "parse_id", "positions", "size", "length").agg(
        F.min("variant").alias("variant"), F.min("key").alias("key")
    )


def _fittest(uses: DataFrame, most: int, groups: Sequence[str] = (), ties: Sequence[str] = ()) -> DataFrame:
    """Each entry's uses in the sentences of the most fitting length."""
    misfit = F.greatest(F.col("length") - LONGEST, TOO_SHORT * (SHORTEST - F.col("length")), F.lit(0))
    own = Window.partitionBy("expression", *groups).orderBy(misfit, "parse_id", "positions", *ties)
    return uses.withColumn("place", F.row_number().over(own)).where(F.col("place") <= most)


def entry_shortlist(found: DataFrame, sentences: DataFrame, translated: DataFrame, most: int) -> DataFrame:
    """The translated uses, and for an entry that no aligned pair can illustrate, a few of its sentences alone."""
    alone = _in_parses(found, sentences).join(translated.dropna(subset="target"), "expression", "left_anti")
    return translated.unionByName(untranslated(_fittest(alone, CHOICES_PER_EXAMPLE * most)))


def with_entry(rows: DataFrame, found: DataFrame) -> DataFrame:
    entries = _occurrences(found).select("entry", F.xxhash64("entry").alias("expression")).distinct()
    return rows.join(entries, "expression", "inner")


def entry_translations(translated: DataFrame, found: DataFrame) -> DataFrame:
    return with_entry(translated.dropna(subset="count"), found)


def unlisted(found: DataFrame, sentences: DataFrame, candidates: DataFrame, rankings: DataFrame) -> DataFrame:
    """Expressions that the ranking takes for idiomatic, and whose words are mostly not inside a found entry."""
    is_expression = ~F.col("pattern").isin(list(ENTRY_PATTERNS)) & F.col("expression").contains(" ")
    high = rankings.where(is_expression & F.col("kind").isin(*IDIOMATIC))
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
    return high.join(shares.where(F.col("listed_share") < MAX_LISTED_SHARE), ["pattern", "lemmas"], "inner")


def with_entries(lacking: DataFrame, translations: DataFrame, examples: DataFrame) -> DataFrame:
    """The unlisted expressions, idioms first, each with its first translations and an example."""
    gloss = F.concat("language", F.lit(": "), "translation", F.when(F.col("sure"), "").otherwise("?"))
    glosses = (
        translations.where(F.col("rank") == 1)
        .groupBy(EXPRESSION)
        .agg(F.array_join(F.sort_array(F.collect_list(gloss)), "; ").alias("translations"))
    )
    example = F.min(
        F.struct(
            F.col("translation").isNull(),
            "language",
            F.col("source").alias("example"),
            F.col("target").alias("example_translation"),
        )
    )
    shown = (
        examples.where(F.col("rank") == 1)
        .groupBy(EXPRESSION)
        .agg(example.alias("first"))
        .select(*EXPRESSION, "first.example", "first.example_translation")
    )
    described = lacking.join(glosses, EXPRESSION, "left").join(shown, EXPRESSION, "left")
    return described.repartition(1).sortWithinPartitions(F.col("kind") != "idiom", F.desc("idiom_score"), *EXPRESSION)


def usage_counts(usage: DataFrame, unlisted: DataFrame) -> dict[str, int]:
    totals = usage.agg(
        F.count_if(F.col("frequency") > 0).alias("found"),
        F.count_if(F.col("frequency") == 0).alias("never_found"),
        F.count("rank").alias("ranked"),
        F.coalesce(F.sum("frequency"), F.lit(0)).alias("occurrences"),
    )
    return totals.collect()[0].asDict() | {"unlisted": unlisted.count()}
