"""Which expressions get translations and examples. The settings bound their number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.dictionary.tables import COVERED
from idiom_spark.keys import expression_ids
from idiom_spark.tables import RANKINGS

NAMES = COVERED.only("expression", "pattern", "lemmas")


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
    def keep(rows: pa.RecordBatch) -> pa.RecordBatch:
        rows = rows.filter(np.isin(rows["id"].to_numpy(), ids))
        return COVERED.taken(rows, expression=rows["id"])

    return COVERED.from_rows(candidates, ["id", *list(COVERED.columns)[1:]], lambda batches: map(keep, batches))


def names_of(rows: pa.RecordBatch, names: pa.RecordBatch) -> dict[str, pa.Array]:
    """The pattern and the lemmas of each row's expression."""
    index = pc.index_in(rows["expression"], names["expression"])
    return {name: names[name].take(index) for name in ("pattern", "lemmas")}
