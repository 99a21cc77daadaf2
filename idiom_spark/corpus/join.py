"""Which parse each aligned pair belongs to. Line numbers cannot be trusted across tools, so letters decide."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.corpus.exchange import few_tasks, gather, pieces, scatter
from idiom_spark.corpus.parts import Part
from idiom_spark.execution.arrays import Array, Groups, Sought, best, distinct, flatten, mixed, rows_of
from idiom_spark.execution.frames import small_table
from idiom_spark.schemas import JOINED, MATCHES, PAIRS, SENTENCES
from idiom_spark.schemas.packed import TOKEN_RECORD, WIDTH_RECORD, View
from idiom_spark.schemas.table import Table

ORDER_BUCKET_LINES = 100_000
PAYLOAD = ("alignment", "widths", "target", "links", "reverse_links")
PLACED = Table("placed", 1, **MATCHES.columns, **PAIRS.only(*PAYLOAD).columns)


def by_sentence(side: str, rows: pa.RecordBatch, buckets: int) -> Iterator[pa.RecordBatch]:
    return pieces(side, rows, rows["sentence_id"].to_numpy(), buckets)


def one_parse_each(parses: pa.RecordBatch) -> Array:
    """However often a sentence was parsed, a pair meets one of its parses. Their indexes, by ascending id."""
    return best(parses["sentence_id"].to_numpy(), *(parses[name].to_numpy() for name in ("parse_id", "part")))


def scatter_parses(sentences: DataFrame, columns: Sequence[str], buckets: int) -> DataFrame:
    """The side `parses`."""

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        # Boilerplate would fill a bucket. A few repeats are not worth copying the rows for.
        is_repetitive = len(distinct(rows["sentence_id"].to_numpy())) < 0.9 * len(rows)
        return by_sentence("parses", rows.take(one_parse_each(rows)) if is_repetitive else rows, buckets)

    return scatter(sentences, cut, ["sentence_id", "parse_id", "part", *columns])


def placed(rows: pa.RecordBatch, table: Table) -> pa.RecordBatch:
    """Pairs that have no row of MATCHES lie over the whole surface of the parse with their own id."""
    return table.taken(rows) if "view" in rows.schema.names else table.taken(rows, view=View.SURFACE, shift=0)


def joined_by_id(sentences: DataFrame, pairs: DataFrame, counted_parts: Sequence[int], buckets: int) -> DataFrame:
    """JOINED for the pairs' own ids. Those of `counted_parts` are not joined by letters, and so find nothing."""

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return by_sentence("seeking", placed(rows, MATCHES), buckets)

    seeking = scatter(few_tasks(pairs.where(~F.col("reverse")), buckets), cut, ["part", "line", "sentence_id"])
    return _joined(sentences, seeking, counted_parts, buckets)


def joined_by_matches(sentences: DataFrame, found: DataFrame, buckets: int) -> DataFrame:
    """JOINED for the rows of MATCHES."""
    return _joined(sentences, scatter(found, lambda rows: by_sentence("seeking", rows, buckets)), [], buckets)


def _joined(sentences: DataFrame, seeking: DataFrame, unjoinable: Sequence[int], buckets: int) -> DataFrame:
    def meet(seeking: pa.RecordBatch, parses: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
        parses = SENTENCES.batch(0) if parses is None else parses.take(one_parse_each(parses))
        index = pc.index_in(seeking["sentence_id"], parses["sentence_id"]).fill_null(-1).to_numpy()
        is_lost = (index < 0) | np.isin(seeking["part"].to_numpy(), unjoinable)
        lost, found, parses = seeking.filter(is_lost), seeking.filter(~is_lost), parses.take(index[~is_lost])
        yield JOINED.batch(len(lost), **{name: lost[name] for name in ("part", "line", "sentence_id")})
        same = Groups.by(found["part"].to_numpy(), pc.dictionary_encode(parses["part"]).indices.to_numpy())
        marks = mixed(*(each.to_numpy() for each in (parses["parse_id"], found["line"], found["view"], found["shift"])))
        fingerprint, first = np.zeros(same.size, np.int64), same.first()
        np.bitwise_xor.at(fingerprint, same.of, marks)
        yield JOINED.batch(
            same.size,
            part=found["part"].take(first),
            parse_part=parses["part"].take(first),
            joined=same.sum(found["shift"].to_numpy() == 0).astype(np.int64),
            fingerprint=fingerprint,
        )

    return gather(
        [scatter_parses(few_tasks(sentences, buckets), [], buckets), seeking], meet, JOINED, buckets, streamed="seeking"
    )


def part_statistics(by_id: DataFrame, found: DataFrame | None = None, by_matches: DataFrame | None = None) -> DataFrame:
    """For each alignment part: how many pairs found a parse, where, and a fingerprint of which parses they found."""
    rows = by_id.withColumn("matched", F.lit(False))
    if found is not None and by_matches is not None:
        rows = rows.join(found, ["part", "line"], "left_anti").unionByName(
            by_matches.withColumn("matched", F.lit(True))
        )
    joined = F.coalesce(F.sum("joined"), F.lit(0))
    return rows.groupBy("part").agg(
        (joined + F.count("line")).alias("pairs"),
        joined.alias("joined"),
        F.min("line").alias("first_lost"),
        F.bit_xor("fingerprint").alias("fingerprint"),
        F.sort_array(F.collect_set("parse_part")).alias("parse_parts"),
        F.sum(F.when(F.col("matched"), F.col("joined")).otherwise(0)).alias("matched"),
    )


def matches(
    sentences: DataFrame, pairs: DataFrame, by_id: DataFrame, order: Sequence[int], joins: Sequence[Part], buckets: int
) -> DataFrame:
    """The parses of the pairs that do not simply have a parse's id.

    `joins` are the parts that are not joined by letters, and `order` is that of all parts.
    """
    lost = by_id.where(F.col("line").isNotNull() & ~F.col("part").isin([part.id for part in joins]))
    found = [_by_aliases(sentences, lost.select("part", "line", "sentence_id"), buckets)]
    for alignment in {part.settings.id: part.settings for part in joins}.values():
        own = pairs.where((F.col("alignment") == alignment.id) & ~F.col("reverse"))
        # Malformed sentences keep their place in the order. They have no tokens, and so match nothing.
        place = "part", "line", "name", "problem"
        sides = SENTENCES.rows(sentences, *place, "sentence_id", "text", "tokens"), PAIRS.rows(own, *place, "widths")
        found.append(_by_key(*(_named(rows) if alignment.join == "ids" else _numbered(rows, order) for rows in sides)))
    return reduce(DataFrame.unionByName, found)


def _by_aliases(sentences: DataFrame, lost: DataFrame, buckets: int) -> DataFrame:
    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        aliases, offsets = flatten(rows["aliases"])
        named = pa.RecordBatch.from_struct_array(aliases).append_column(
            "first_id", rows["sentence_id"].take(rows_of(offsets))
        )
        return pieces("aliases", named, named["id"].to_numpy(), buckets)

    def meet(lost: pa.RecordBatch, aliases: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
        if aliases is None:
            return
        aliases = aliases.filter(pc.is_in(aliases["id"], lost["sentence_id"]))
        # Of several aliases with one id, `index_in` takes the first.
        aliases = aliases.sort_by([(name, "ascending") for name in ("letters", "view", "first_id", "next_id")])
        index = pc.index_in(lost["sentence_id"], aliases["id"])
        lost, aliases = lost.filter(index.is_valid()), aliases.take(index.drop_null())
        pair = {"part": lost["part"], "line": lost["line"], "view": aliases["view"]}
        yield MATCHES.batch(len(lost), **pair, sentence_id=aliases["first_id"], shift=0)
        second = MATCHES.batch(len(lost), **pair, sentence_id=aliases["next_id"], shift=aliases["letters"])
        yield second.filter(aliases["next_id"].is_valid())

    sides = [
        scatter(few_tasks(sentences, buckets), cut, ["sentence_id", "aliases"]),
        scatter(lost, lambda rows: by_sentence("lost", rows, buckets)),
    ]
    return gather(sides, meet, MATCHES, buckets, streamed="lost")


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


def _pair_key() -> Column:
    return F.xxhash64("alignment", "name", "sentence_id", "target")


def with_reverse_links(pairs: DataFrame, reverse: DataFrame, alignments: Sequence[int]) -> DataFrame:
    """Give the pairs of these alignments the links of the other direction's files, and say which have none there."""
    reverse = PAIRS.rows(reverse, "alignment", "name", "sentence_id", "target", "links")
    reverse = reverse.groupBy(_pair_key().alias("pair")).agg(F.min("links").alias("other_links"))
    return (
        pairs.withColumn("pair", _pair_key())
        .join(reverse, "pair", "left")
        .withColumn("reverse_links", F.coalesce("reverse_links", "other_links"))
        .withColumn("lacks_reverse", F.col("alignment").isin(list(alignments)) & F.col("reverse_links").isNull())
    )


def pair_rows(pairs: DataFrame, found: DataFrame | None = None) -> DataFrame:
    """The pairs as ordinary rows: all, or those in `found`, which must be few enough for every task to hold."""
    table, pairs = PAIRS.only("part", "line", "name", "sentence_id", *PAYLOAD), pairs.where(~F.col("reverse"))
    if found is None:
        return table.rows(pairs)

    def places(rows: pa.RecordBatch) -> Array:
        return mixed(rows["part"].to_numpy(), rows["line"].to_numpy())

    sought = Sought(distinct(places(MATCHES.only("part", "line").collect(found))))
    return table.from_rows(
        pairs, list(table.columns), lambda blocks: (rows.take(sought.among(places(rows))[0]) for rows in blocks)
    )


def scatter_pairs(pairs: DataFrame, buckets: int) -> DataFrame:
    """The side `placed`, for blocks of pairs that go by their own ids."""
    columns = ["part", "line", "sentence_id", *PAYLOAD]
    return scatter(pairs, lambda rows: by_sentence("placed", placed(rows, PLACED), buckets), columns)


def scatter_matched(rows: DataFrame, found: DataFrame, by_id: Sequence[int], buckets: int) -> DataFrame:
    """The same for `pair_rows`, which go where MATCHES say. Those of the parts `by_id` else go by their own ids."""
    own_id = F.when(F.col("part").isin(list(by_id)), F.col("own_id"))
    rows = (
        rows.withColumnRenamed("sentence_id", "own_id")
        .join(found, ["part", "line"], "left")
        .withColumn("sentence_id", F.coalesce("sentence_id", own_id))
        .where(F.col("sentence_id").isNotNull())
        .fillna({"view": View.SURFACE, "shift": 0})
    )
    return scatter(rows.select(*PLACED.columns), lambda rows: by_sentence("placed", placed(rows, PLACED), buckets))
