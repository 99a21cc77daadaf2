"""Which parse each aligned pair belongs to. Line numbers cannot be trusted across tools, so letters decide."""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.packed import TOKEN_RECORD, WIDTH_RECORD, View
from idiom_spark.session import small_table
from idiom_spark.sources.parts import Part

ORDER_BUCKET_LINES = 100_000


def sound(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("problem").isNull())


def _forward(pairs: DataFrame) -> DataFrame:
    return sound(pairs).where(~F.col("reverse"))


def matches(sentences: DataFrame, pairs: DataFrame, order: Sequence[int], joins: Sequence[Part]) -> DataFrame:
    """The parses of the pairs that do not simply have a parse's id.

    `joins` are the parts that are not joined by letters, and `order` is that of all parts.
    """
    counted = F.col("part").isin([part.id for part in joins])
    found = [_by_aliases(sound(sentences), _forward(pairs).where(~counted))]
    for alignment in {part.settings.id: part.settings for part in joins}.values():
        own = pairs.where((F.col("alignment") == alignment.id) & ~F.col("reverse"))
        # Malformed sentences keep their place in the order.
        keyed = (_named(rows) if alignment.join == "ids" else _numbered(rows, order) for rows in (sentences, own))
        found.append(_by_key(*map(sound, keyed)))
    return reduce(DataFrame.unionByName, found)


def _by_aliases(sentences: DataFrame, pairs: DataFrame) -> DataFrame:
    lost = pairs.select("part", "line", F.col("sentence_id").alias("id"))
    lost = lost.join(sentences.select(F.col("sentence_id").alias("id")), "id", "left_anti")
    aliases = sentences.select("sentence_id", F.inline("aliases")).join(lost, "id", "left_semi")
    best = aliases.groupBy("id").agg(F.min(F.struct("letters", "view", "sentence_id", "next_id")).alias("best"))
    first = F.struct(F.col("best.sentence_id").alias("sentence_id"), F.lit(0).alias("shift"))
    second = F.struct(F.col("best.next_id").alias("sentence_id"), F.col("best.letters").alias("shift"))
    return (
        lost.join(best, "id", "inner")
        .select("part", "line", "best.view", F.inline(F.array(first, second)))
        .where(F.col("sentence_id").isNotNull())
    )


def _named(rows: DataFrame) -> DataFrame:
    """An id that several sentences share identifies none of them."""
    is_unique = F.count("*").over(Window.partitionBy("name")) == 1
    return rows.where(F.col("name").isNotNull()).withColumn("key", F.when(is_unique, F.col("name")))


def _numbered(rows: DataFrame, order: Sequence[int]) -> DataFrame:
    """`key` counts the rows through all their files, without moving them to one task."""
    files = [{"part": part, "file": index} for index, part in enumerate(order)]
    rows = rows.join(F.broadcast(small_table(rows.sparkSession, files, "part long, file int")), "part", "inner")
    rows = rows.withColumn("bucket", F.floor(F.col("line") / ORDER_BUCKET_LINES))
    so_far = F.sum("count").over(Window.orderBy("file", "bucket"))
    buckets = rows.groupBy("file", "bucket").count().select("file", "bucket", (so_far - F.col("count")).alias("before"))
    within = F.row_number().over(Window.partitionBy("file", "bucket").orderBy("line"))
    return rows.join(F.broadcast(buckets), ["file", "bucket"], "inner").withColumn("key", F.col("before") + within)


def _by_key(sentences: DataFrame, pairs: DataFrame) -> DataFrame:
    """Pairs match only if they have as many tokens as the parse has words, or tokens as written."""
    words = F.length("tokens") / TOKEN_RECORD.itemsize
    written = F.size(F.array_remove(F.transform(F.split("text", "\t"), lambda token: F.trim(token)), ""))
    parses = sentences.select("key", "sentence_id", words.alias("words"), written.alias("written"))
    tokens = F.length("widths") / WIDTH_RECORD.itemsize
    return (
        pairs.select("key", "part", "line", tokens.alias("tokens"))
        .join(parses, "key", "inner")
        .where((F.col("tokens") == F.col("words")) | (F.col("tokens") == F.col("written")))
        .select("part", "line", F.lit(View.COUNTED).alias("view"), "sentence_id", F.lit(0).alias("shift"))
    )


def _placed(pairs: DataFrame, found: DataFrame, counted_parts: Sequence[int]) -> DataFrame:
    """Each pair with the id of each parse that it may belong to."""
    own_id = F.when(~F.col("part").isin(list(counted_parts)), F.col("own_id"))
    return (
        pairs.withColumnRenamed("sentence_id", "own_id")
        .join(found, ["part", "line"], "left")
        .withColumn("sentence_id", F.coalesce("sentence_id", own_id))
        .fillna({"view": View.SURFACE, "shift": 0})
    )


def part_statistics(
    counted_parts: Sequence[int], sentences: DataFrame, pairs: DataFrame, found: DataFrame
) -> DataFrame:
    """For each alignment part: how many pairs found a parse, and a fingerprint of which parses they found."""
    parses = sound(sentences).groupBy("sentence_id").agg(F.min("parse_id").alias("parse_id"))
    placed = _placed(_forward(pairs).select("part", "line", "sentence_id"), found, counted_parts)
    is_first, is_joined = F.col("shift") == 0, F.col("parse_id").isNotNull()
    return (
        placed.join(parses, "sentence_id", "left")
        .groupBy("part")
        .agg(
            F.count_if(is_first).alias("pairs"),
            F.count_if(is_first & is_joined).alias("joined"),
            F.min(F.when(~is_joined, F.col("line"))).alias("first_lost"),
            F.bit_xor(F.xxhash64("line", "parse_id", "view", "shift")).alias("fingerprint"),
        )
    )


def _pair_key() -> Column:
    return F.xxhash64("alignment", "name", "sentence_id", "target")


def with_reverse_links(pairs: DataFrame, reverse: DataFrame, alignments: Sequence[int]) -> DataFrame:
    """Give the pairs of these alignments the links of the other direction's files, and say which have none there."""
    reverse = sound(reverse).groupBy(_pair_key().alias("pair")).agg(F.min("links").alias("other_links"))
    return (
        _forward(pairs)
        .withColumn("pair", _pair_key())
        .join(reverse, "pair", "left")
        .withColumn("reverse_links", F.coalesce("reverse_links", "other_links"))
        .withColumn("lacks_reverse", F.col("alignment").isin(list(alignments)) & F.col("reverse_links").isNull())
    )


def joined(sentences: DataFrame, pairs: DataFrame, found: DataFrame, counted_parts: Sequence[int]) -> DataFrame:
    """Each pair beside its parse. However often a sentence was parsed, a pair meets one of its parses."""
    choice = F.row_number().over(Window.partitionBy("sentence_id").orderBy("parse_id"))
    parses = sound(sentences).select("sentence_id", "parse_id", "words", "tokens", "occurrences")
    parses = parses.withColumn("choice", choice).where(F.col("choice") == 1).drop("choice")
    payload = ("part", "line", "alignment", "sentence_id", "widths", "target", "links", "reverse_links")
    placed = _placed(_forward(pairs).select(*payload), found, counted_parts).drop("own_id")
    return placed.join(parses.hint("merge"), "sentence_id", "inner")
