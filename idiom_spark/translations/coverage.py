"""Which expressions get translations and examples. The settings bound their number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.keys import expression_ids
from idiom_spark.corpus.exchange import in_one_task
from idiom_spark.execution.arrays import flatten, marked, rows_of
from idiom_spark.execution.cells import in_chunks
from idiom_spark.schemas import RANKINGS
from idiom_spark.schemas.table import Table
from idiom_spark.translations.tables import COVERED

# Links miss the translations of verbal idioms most, and a rare one has no others to fall back on. So the strongest of
# these are read in their whole target sentences. The two limits bound the cost on any corpus.
MAX_READ_WHOLE = 3_000
MAX_FREQUENCY_READ_WHOLE = 150


def best_ranked(rankings: DataFrame, most: int) -> list[int]:
    """The ids of the best-ranked expressions, in an order that says nothing of their ranks."""
    top = RANKINGS.only("rank", "pattern", "lemmas").in_files()
    ranked = top.from_rows(
        rankings,
        list(top.columns),
        lambda batches: (rows.filter(pc.less_equal(rows["rank"], most)) for rows in batches),
    )
    rows = top.collect(ranked).sort_by([("rank", "ascending"), ("pattern", "ascending")])[:most]
    return sorted(expression_ids(rows["pattern"], rows["lemmas"]).tolist())


def covered(candidates: DataFrame, ids: list[int]) -> DataFrame:
    columns = ["id", "pattern", "lemmas", "keys", "words", "head", "frequency", "log_likelihood"]
    return in_one_task(
        candidates, columns, lambda rows: rows.filter(np.isin(rows["id"].to_numpy(), ids)), _described, COVERED
    )


def _described(rows: pa.RecordBatch) -> pa.RecordBatch:
    ids, frequency, strength = (rows[name].to_numpy() for name in ("id", "frequency", "log_likelihood"))
    verbal = pc.ends_with(rows["head"], "/V").to_numpy(zero_copy_only=False)
    rare = np.flatnonzero(verbal & (frequency <= MAX_FREQUENCY_READ_WHOLE))
    is_whole = marked(rare[np.lexsort((ids[rare], -strength[rare]))[:MAX_READ_WHOLE]], len(rows))
    words, offsets = flatten(rows["words"])
    nominal = marked(rows_of(offsets)[pc.ends_with(words, "/N").to_numpy(zero_copy_only=False)], len(rows))
    return COVERED.taken(
        rows, expression=ids ^ is_whole, size=np.diff(offsets), verbal=verbal, nominal=nominal, is_whole=is_whole
    )


def among(rows: pa.RecordBatch, covered: pa.RecordBatch) -> pa.RecordBatch:
    """The rows of these expressions."""
    return rows.filter(pc.is_in(rows["expression"], covered["expression"]))


def named(rows: DataFrame, covered: pa.RecordBatch, table: Table) -> DataFrame:
    """The rows of these expressions, each with its pattern and lemmas in place of its id."""
    names = covered.select(["expression", "pattern", "lemmas"])
    columns = [name for name in table.columns if name not in names.schema.names]

    def name(found: pa.RecordBatch) -> pa.RecordBatch:
        found = among(found.filter(found["count"].is_valid()) if "count" in columns else found, names)
        own = names.take(pc.index_in(found["expression"], names["expression"]))
        listed = table.taken(found, pattern=own["pattern"], lemmas=own["lemmas"])
        return listed.sort_by([(each, "ascending") for each in ("pattern", "lemmas", "language", "rank")])

    return table.from_rows(rows, ["expression", *columns], lambda batches: map(name, in_chunks(batches)))
