"""Which parse each aligned pair belongs to. Line numbers cannot be trusted across tools, so letters decide."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.execution.frames import small_table, union
from idiom_spark.execution.ranks import with_row_number
from idiom_spark.schemas.packed import SEPARATOR, TOKEN_RECORD, WIDTH_RECORD, View


def sound(rows: DataFrame) -> DataFrame:
    """The sentences or pairs that were not set aside."""
    return rows.where(F.col("problem").isNull())


def own_pairs(pairs: DataFrame) -> DataFrame:
    """The sound pairs, without the rows that only bring another direction's links."""
    return sound(pairs).where(~F.col("reverse"))


def placed(pairs: DataFrame, matches: DataFrame) -> DataFrame:
    """The pairs with the `sentence_id` of their parse, and the `view` and `shift` by which their tokens lie over it."""
    matched = pairs.join(matches.withColumnRenamed("sentence_id", "matched_id"), PLACE, "left")
    columns = {
        "sentence_id": F.coalesce("matched_id", "sentence_id"),
        "view": F.coalesce("view", F.lit(View.SURFACE).cast("byte")),
        "shift": F.coalesce("shift", F.lit(0)),
    }
    return matched.withColumns(columns).drop("matched_id")


def join_statistics(parses: DataFrame, pairs: DataFrame) -> DataFrame:
    """For each part of the placed pairs: how many found a parse, in which parts, and a fingerprint of which ones."""
    parses = parses.select("sentence_id", "parse_id", F.col("part").alias("parse_part"))
    opens_pair, is_joined = F.col("shift") == 0, F.col("parse_id").isNotNull()
    by_parse_part = (
        pairs.join(parses, "sentence_id", "left")
        .groupBy("part", "parse_part")
        .agg(
            F.count_if(opens_pair).alias("pairs"),
            F.count_if(opens_pair & is_joined).alias("joined"),
            F.min(F.when(~is_joined, F.col("line"))).alias("first_lost"),
            F.bit_xor(F.xxhash64("line", "parse_id", "view", "shift")).alias("fingerprint"),
        )
    )
    return by_parse_part.groupBy("part").agg(
        F.sum("pairs").alias("pairs"),
        F.sum("joined").alias("joined"),
        F.min("first_lost").alias("first_lost"),
        F.bit_xor("fingerprint").alias("fingerprint"),
        F.collect_list("parse_part").alias("parse_parts"),
    )


def matches(sentences: DataFrame, pairs: DataFrame, counted: Sequence[Part], order: Sequence[int]) -> DataFrame:
    """The parses of the pairs that do not simply have a parse's id.

    `counted` are the parts that are joined by order or by ids, and `order` is that of all parts.
    """
    by_letters = own_pairs(pairs).where(F.col("sentence_id").isNotNull())
    found = [_by_aliases(sentences, by_letters.join(sentences, "sentence_id", "left_anti"))]
    for alignment in {part.settings.id: part.settings for part in counted}.values():
        # Malformed sentences keep their place in the order. They have no tokens, and so match nothing.
        sides = sentences, pairs.where((F.col("alignment") == alignment.id) & ~F.col("reverse"))
        found.append(_by_key(*(_named(rows) if alignment.join == "ids" else _numbered(rows, order) for rows in sides)))
    return union(found)


def _by_aliases(sentences: DataFrame, lost: DataFrame) -> DataFrame:
    aliases = sentences.select(F.col("sentence_id").alias("first_id"), F.inline("aliases"))
    best = F.min(F.struct("letters", "view", "first_id", "next_id")).alias("alias")
    found = lost.join(aliases, lost["sentence_id"] == aliases["id"], "inner").groupBy(PLACE).agg(best)
    first = F.struct(F.col("alias.first_id").alias("sentence_id"), F.lit(0).alias("shift"))
    second = F.struct(F.col("alias.next_id").alias("sentence_id"), F.col("alias.letters").alias("shift"))
    return found.select(*PLACE, "alias.view", F.inline(F.array(first, second))).dropna(subset="sentence_id")


def _named(rows: DataFrame) -> DataFrame:
    """`key` is the file's own id. One that several sentences share identifies none of them."""
    is_unique = F.count("*").over(Window.partitionBy("name")) == 1
    return rows.where(F.col("name").isNotNull()).withColumn("key", F.when(is_unique, F.col("name")))


def _numbered(rows: DataFrame, order: Sequence[int]) -> DataFrame:
    """`key` counts the rows through all their files."""
    files = [{"part": part, "file": index} for index, part in enumerate(order)]
    rows = rows.join(F.broadcast(small_table(rows.sparkSession, files, "part long, file long")), "part", "inner")
    return with_row_number(rows, "key", [], F.shiftleft("file", 34) + F.col("line"))


def _by_key(sentences: DataFrame, pairs: DataFrame) -> DataFrame:
    """Pairs match only if they have as many tokens as the parse has words, or tokens as written."""
    words = F.length("tokens") / TOKEN_RECORD.itemsize
    written = F.size(F.array_remove(F.transform(F.split("text", SEPARATOR), lambda token: F.trim(token)), ""))
    parses = sound(sentences).select("key", "sentence_id", words.alias("words"), written.alias("written"))
    tokens = F.length("widths") / WIDTH_RECORD.itemsize
    return (
        pairs.select("key", *PLACE, tokens.alias("tokens"))
        .join(parses, "key", "inner")
        .where((F.col("tokens") == F.col("words")) | (F.col("tokens") == F.col("written")))
        .select(*PLACE, F.lit(View.COUNTED).cast("byte").alias("view"), "sentence_id", F.lit(0).alias("shift"))
    )


def with_reverse_links(pairs: DataFrame, reverse: DataFrame, alignments: Sequence[int]) -> DataFrame:
    """Give the pairs of these alignments the links of the other direction's files, and say which have none there."""
    same_pair = ["alignment", "name", "pair_id"]
    reverse = sound(reverse).groupBy(same_pair).agg(F.min("links").alias("other_links"))
    return (
        pairs.join(reverse, same_pair, "left")
        .withColumn("reverse_links", F.coalesce("reverse_links", "other_links"))
        .withColumn("lacks_reverse", F.col("alignment").isin(list(alignments)) & F.col("reverse_links").isNull())
    )
