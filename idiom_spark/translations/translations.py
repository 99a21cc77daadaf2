"""The Spark stages that find translations and shortlist their examples."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.exchange import MIN_BUCKETS, PIECES, few_tasks, gather, pieces
from idiom_spark.execution.arrays import Array, Coded, Groups, Sought, flatten, hashes, mixed, rows_of
from idiom_spark.execution.cells import Batches, concatenated, in_chunks
from idiom_spark.execution.frames import small_table
from idiom_spark.execution.groups import whole_groups
from idiom_spark.schemas import ALIGNED_OCCURRENCES, BINARY, LONG
from idiom_spark.schemas.packed import GAP, MARK, POSITION_BITS
from idiom_spark.schemas.table import Table
from idiom_spark.translations.entries import CHOICES_PER_EXAMPLE, entry_rows
from idiom_spark.translations.tables import COVERED, SHORTLIST, TARGET_WORDS
from idiom_spark.translations.texts import WANTED, pair_ids, scatter_targets
from idiom_spark.translations.words import Words, words_of

_PLACE = ("positions", "parse_id", "part", "line")
_READ = ("language", "key_id", "passage", *_PLACE)
ROWS_AT_ONCE = 30_000
_FOUND = Table(
    "found",
    1,
    **COVERED.only("expression", "size", "verbal", "nominal").columns,
    **{name: ALIGNED_OCCURRENCES.columns[name] for name in ("language", "passage", *_PLACE)},
    links=(BINARY, "all links of the pair, where the passage is the whole sentence"),
    count=(LONG, "occurrences with this passage"),
    order=(LONG, "low for the better place to take an example from"),
)


def shortlist(
    links: DataFrame, pairs: DataFrame, covered: pa.RecordBatch, target_words: DataFrame, examples: int, buckets: int
) -> DataFrame:
    """The translations of the covered expressions, with a few occurrences of each to choose examples from."""
    described = TARGET_WORDS.collect(target_words)
    keys, offsets = flatten(covered["keys"])
    sought, about = Sought(hashes(keys)), covered.drop_columns(["pattern", "lemmas", "keys"]).take(rows_of(offsets))

    def cut(blocks: Batches) -> Iterator[pa.RecordBatch]:
        for found in in_chunks(_found(rows, sought, about) for rows in blocks):
            rows, is_whole = found.drop_columns(["is_whole"]), found["is_whole"]
            for side, own in (("rows", _different(rows.filter(pc.invert(is_whole)))), ("whole", rows.filter(is_whole))):
                yield from pieces(side, own, own["expression"].to_numpy(), buckets)

    def find_pairs(blocks: Batches) -> Iterator[pa.RecordBatch]:
        for rows in blocks:
            row, key = sought.among(rows["key_id"].to_numpy())
            wanted = WANTED.batch(len(row), expression=about["expression"].take(key), id=pair_ids(rows.take(row)))
            yield wanted.filter(about["is_whole"].take(key))

    def read(
        rows: pa.RecordBatch | None = None, whole: pa.RecordBatch | None = None, targets: pa.RecordBatch | None = None
    ) -> Iterator[pa.RecordBatch]:
        found = [] if rows is None else [rows]
        if whole is not None and targets is not None:
            found.append(_in_whole_sentences(whole, targets))
        rows = _different(concatenated(found))
        for language in pc.unique(rows["language"]).to_pylist():
            if language not in known:
                known[language] = words_of(described, language)
            own = rows.filter(pc.equal(rows["language"], language)).sort_by("expression")
            for some in whole_groups(pa.Table.from_batches([own]).to_batches(ROWS_AT_ONCE), "expression", ROWS_AT_ONCE):
                yield entry_rows(some, known[language], examples)

    known: dict[str, Words] = {}
    links, pairs = few_tasks(links, buckets), few_tasks(pairs, buckets)
    buckets = max(MIN_BUCKETS, buckets // 2)  # the covered expressions have only some of the occurrences
    sides = [PIECES.from_rows(links, _READ, cut)]
    if about["is_whole"].true_count:
        wanted = WANTED.collect(WANTED.from_rows(links, ["key_id", "part", "line"], find_pairs))
        sides.append(scatter_targets(pairs, wanted, ["target", "links"], buckets))
    return gather(sides, read, SHORTLIST, buckets)


def _found(occurrences: pa.RecordBatch, sought: Sought, about: pa.RecordBatch) -> pa.RecordBatch:
    """The occurrences of these keys, and which of them are read in whole sentences."""
    row, key = sought.among(occurrences["key_id"].to_numpy())
    rows, keys = occurrences.take(row), about.take(key)
    place = [rows[name].to_numpy() for name in _PLACE]
    found = _FOUND.batch(
        len(rows),
        **{name: keys[name] for name in ("expression", "size", "verbal", "nominal")},
        **{name: rows[name] for name in ("language", "passage", *_PLACE)},
        count=1,
        order=_order(*place),
    )
    return found.append_column("is_whole", keys["is_whole"])


def _in_whole_sentences(rows: pa.RecordBatch, targets: pa.RecordBatch) -> pa.RecordBatch:
    """With the whole target in place of each passage, marked as the passage is."""

    def with_marks(sentence: str, passage: str) -> str:
        sentence = f" {sentence} "
        for stretch in f" {passage} ".split(GAP):
            sentence = sentence.replace(stretch.replace(MARK, ""), stretch)
        return sentence.strip(" ")

    targets = targets.take(pc.index_in(pa.array(pair_ids(rows)), targets["id"]))
    whole = list(map(with_marks, targets["target"].to_pylist(), rows["passage"].to_pylist()))
    columns = {name: rows[name] for name in _FOUND.columns}
    return _FOUND.batch(len(rows), **columns | {"passage": whole, "links": targets["links"]})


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
    return rows.take(same.lowest(rows["order"].to_numpy())).set_column(
        rows.schema.get_field_index("count"), "count", count
    )


def source_shortlist(sentences: DataFrame, covered: pa.RecordBatch, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = sentences.select("parse_id", F.inline(F.arrays_zip("occurrences.key", "occurrences.positions")))
    listed = covered.select(["expression", "size", "keys"]).to_pylist()
    keys = small_table(sentences.sparkSession, listed, "expression long, size byte, keys array<string>")
    keys = F.broadcast(keys.select("expression", "size", F.explode("keys").alias("key")))
    found = occurrences.toDF("parse_id", "key", "positions").join(keys, "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    place = F.row_number().over(Window.partitionBy("expression").orderBy(_reach(), "parse_id", "positions"))
    kept = different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * (examples + 1))
    return kept.withColumns({name: F.lit(None) for name in SHORTLIST.columns if name not in kept.columns})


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
    return reach << 56 | (mixed(*place, positions).view(np.uint64) >> 8).astype(np.int64)
