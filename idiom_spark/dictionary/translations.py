"""The Spark stages that find translations."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.arrays import Array, Coded, Groups, best
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.dictionary.entries import CHOICES_PER_EXAMPLE, entry_rows
from idiom_spark.dictionary.tables import SHORTLIST
from idiom_spark.dictionary.words import Words, words_of
from idiom_spark.exchange import cells_of, gather, in_chunks, pieces, scatter, scatter_cells
from idiom_spark.groups import whole_groups
from idiom_spark.packed import GAP, MARK, POSITION_BITS
from idiom_spark.session import small_table
from idiom_spark.tables import ALIGNED_OCCURRENCES, BINARY, BOOLEAN, LONG, Table

# Links miss the translations of verbal idioms most, and a rare one has no others to fall back on. So the strongest of
# these are read in their whole target sentences. The two limits bound the cost on any corpus.
MAX_READ_WHOLE = 3_000
MAX_FREQUENCY_READ_WHOLE = 150
_PLACE = ("positions", "parse_id", "part", "line")
_READ = ("language", "key", "passage", *_PLACE)
ROWS_AT_ONCE = 30_000
_FOUND = Table(
    "found",
    1,
    expression=SHORTLIST.columns["expression"],
    size=SHORTLIST.columns["size"],
    verbal=(BOOLEAN, "the expression's head is a verb"),
    nominal=(BOOLEAN, "it has a noun"),
    **{name: ALIGNED_OCCURRENCES.columns[name] for name in ("language", "passage", *_PLACE)},
    links=(BINARY, "all links of the pair, where the passage is the whole sentence"),
    count=(LONG, "occurrences with this passage"),
    order=(LONG, "low for the better place to take an example from"),
)


def expression_id() -> Column:
    return F.xxhash64("pattern", "lemmas").alias("expression")


def covered(rankings: DataFrame, most: int) -> list[int]:
    """The best-ranked expressions, in an order that says nothing of their ranks."""
    return sorted(row[0] for row in rankings.orderBy("rank", "pattern").limit(most).select(expression_id()).collect())


def shortlist(
    links: DataFrame,
    pairs: DataFrame,
    candidates: DataFrame,
    target_words: DataFrame,
    wanted: list[int],
    examples: int,
    buckets: int,
) -> DataFrame:
    """The translations of the wanted expressions, with a few occurrences of each to choose examples from."""
    columns = {row["language"]: row[1:] for row in target_words.collect()}
    in_passages, in_sentences = _keys(_among(candidates, wanted))

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = _different(rows)
        return pieces("rows", rows, rows["expression"].to_numpy(), buckets)

    def whole_occurrences(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (_found(rows, in_sentences) for rows in in_chunks(cells_of(batches, _READ)))

    def read(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = _different(rows)
        for language in pc.unique(rows["language"]).to_pylist():
            if language not in known:
                known[language] = words_of(*columns[language]) if language in columns else {}
            own = rows.filter(pc.equal(rows["language"], language)).sort_by("expression")
            for some in whole_groups(pa.Table.from_batches([own]).to_batches(ROWS_AT_ONCE), "expression", ROWS_AT_ONCE):
                yield entry_rows(some, known[language], examples)

    known: dict[str, Words] = {}
    whole = links.select("occurrences").dropna().transform(_FOUND.from_batches, whole_occurrences).drop("links")
    whole = F.broadcast(whole).join(_targets(pairs), ["part", "line"], "inner").withColumn("passage", _in_sentence())
    sides = [
        scatter_cells(links, "occurrences", lambda rows: cut(_found(rows, in_passages)), _READ),
        scatter(whole.select(*_FOUND.columns), cut),
    ]
    return gather(sides, read, SHORTLIST, buckets)


def _found(occurrences: pa.RecordBatch, keys: pa.RecordBatch) -> pa.RecordBatch:
    """The occurrences of these keys."""
    index = pc.index_in(occurrences["key"], keys["key"])
    rows, keys = occurrences.filter(index.is_valid()), keys.take(index.drop_null())
    place = [rows[name].to_numpy() for name in _PLACE]
    return _FOUND.batch(
        len(rows),
        **{name: keys[name] for name in ("expression", "size", "verbal", "nominal")},
        **{name: rows[name] for name in ("language", "passage", *_PLACE)},
        count=1,
        order=_order(*place),
    )


def _different(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Each passage of an expression once, with its count and the place that comes first in `order`."""
    same = Groups.by(
        rows["expression"].to_numpy(),
        Coded.of(rows["language"]).codes,
        Coded.of(
            pc.binary_join_element_wise(rows["passage"].cast(pa.binary()), rows["links"].fill_null(b""), b"")
        ).codes,
    )
    count = pa.array(same.sum(rows["count"].to_numpy()).astype(np.int64))
    return rows.take(best(same.of, rows["order"].to_numpy())).set_column(
        rows.schema.get_field_index("count"), "count", count
    )


def source_shortlist(sentences: DataFrame, candidates: DataFrame, wanted: list[int], examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = sentences.select("parse_id", F.inline(F.arrays_zip("occurrences.key", "occurrences.positions")))
    keys = _among(candidates, wanted).select(
        expression_id(), F.size("words").alias("size"), F.explode("keys").alias("key")
    )
    found = occurrences.toDF("parse_id", "key", "positions").join(keys, "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    place = F.row_number().over(Window.partitionBy("expression").orderBy(_reach(), "parse_id", "positions"))
    kept = different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * (examples + 1))
    return kept.withColumns({name: F.lit(None) for name in SHORTLIST.columns if name not in kept.columns})


def translations(shortlist: DataFrame, candidates: DataFrame) -> DataFrame:
    named = candidates.select(expression_id(), "pattern", "lemmas")
    listed = shortlist.where(F.col("count").isNotNull()).join(named, "expression", "inner")
    return listed.sortWithinPartitions("pattern", "lemmas", "language", "rank")


def _among(candidates: DataFrame, wanted: list[int]) -> DataFrame:
    ids = small_table(candidates.sparkSession, [{"wanted": each} for each in wanted], "wanted long")
    return candidates.join(F.broadcast(ids), F.xxhash64("pattern", "lemmas") == F.col("wanted"), "left_semi")


def _keys(candidates: DataFrame) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """The keys of the expressions that are read in their passages, and of those read in whole sentences."""
    rows = candidates.select(expression_id(), "keys", "words", "head", "frequency", "log_likelihood").collect()
    rare = [row for row in rows if row.head.endswith("/V") and row.frequency <= MAX_FREQUENCY_READ_WHOLE]
    whole = {
        row.expression for row in sorted(rare, key=lambda row: (-row.log_likelihood, row.expression))[:MAX_READ_WHOLE]
    }
    schema = pa.schema([("key", pa.string()), *list(_FOUND.arrow)[:4]])
    keys = pa.RecordBatch.from_pylist(
        [
            {"key": key, "expression": row.expression, "size": len(row.words), "verbal": row.head.endswith("/V")}
            | {"nominal": any(word.endswith("/N") for word in row.words)}
            for row in rows
            for key in row["keys"]
        ],
        schema,
    )
    is_whole = pc.is_in(keys["expression"], pa.array(whole, pa.int64()))
    return keys.filter(pc.invert(is_whole)), keys.filter(is_whole)


def _targets(pairs: DataFrame) -> DataFrame:
    return pairs.where(F.col("problem").isNull() & ~F.col("reverse")).select("part", "line", "target", "links")


def _in_sentence() -> Column:
    """The target, with the marks that the passage has."""

    def padded(text: Column) -> Column:
        return F.concat(F.lit(" "), text, F.lit(" "))

    def mark(sentence: Column, stretch: Column) -> Column:
        return F.replace(sentence, F.replace(stretch, F.lit(MARK)), stretch)

    return F.trim(F.aggregate(F.split(padded(F.col("passage")), GAP), padded(F.col("target")), mark))


def _reach() -> Column:
    """How far into its sentence an expression reaches, in steps of 8 words: the only hint of length at hand."""
    positions = [
        F.shiftright("positions", slot * POSITION_BITS) % 2**POSITION_BITS for slot in range(MAX_PATTERN_WORDS)
    ]
    return F.shiftright(F.greatest(*positions), 3)


def _order(positions: Array, *place: Array) -> Array:
    """Early in the sentence first, and then at random."""
    slots = np.arange(MAX_PATTERN_WORDS) * POSITION_BITS
    reach = (positions[:, None] >> slots & 2**POSITION_BITS - 1).max(axis=1) >> 3
    mixed = reduce(
        lambda so_far, each: pd.util.hash_array(so_far ^ each.view(np.uint64)), place, positions.view(np.uint64)
    )
    return reach << 56 | (mixed >> 8).astype(np.int64)
