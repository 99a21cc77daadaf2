"""What entered, left and moved between two rankings."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.keys import expression_ids
from idiom_spark.corpus.exchange import gather, scatter
from idiom_spark.execution.cells import summed
from idiom_spark.measures.by_pattern import PATTERN_BUCKETS, by_pattern
from idiom_spark.schemas import CHANGES, LONG, RANKINGS
from idiom_spark.schemas.table import Table

KINDS = ("entered", "left", "moved")
_COMPARED = RANKINGS.only("pattern", "lemmas", "expression", "rank")


def changes(current: DataFrame, previous: DataFrame) -> DataFrame:
    def compare(now: pa.RecordBatch | None = None, then: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
        now, then = (_COMPARED.batch(0) if rows is None else rows for rows in (now, then))
        ids, earlier_ids = (pa.array(expression_ids(rows["pattern"], rows["lemmas"])) for rows in (now, then))
        earlier_rank = then["rank"].take(pc.index_in(ids, earlier_ids))
        rows = CHANGES.taken(
            now, change=pc.if_else(earlier_rank.is_null(), "entered", "moved"), previous_rank=earlier_rank
        )
        yield rows.filter(pc.not_equal(now["rank"], earlier_rank).fill_null(True))
        gone = then.filter(pc.invert(pc.is_in(earlier_ids, ids)))
        yield CHANGES.taken(gone, change="left", rank=None, previous_rank=gone["rank"])

    sides = [
        scatter(rows, partial(by_pattern, side), list(_COMPARED.columns))
        for side, rows in (("now", current), ("then", previous))
    ]
    return gather(sides, compare, CHANGES, PATTERN_BUCKETS)


def release_counts(rankings: DataFrame, changes: DataFrame) -> dict[str, dict[str, int]]:
    by_kind = _counts(changes, CHANGES.only("change"))
    by_pattern = _counts(rankings, RANKINGS.only("pattern"))
    return {"candidates": by_pattern, "changes": {kind: by_kind.get(kind, 0) for kind in KINDS}}


def _counts(rows: DataFrame, column: Table) -> dict[str, int]:
    sums, key = Table("sums", 1, **column.columns, count=(LONG, "rows")), list(column.columns)
    found = sums.collect(sums.from_rows(rows, key, lambda batches: (summed(each, key) for each in batches)))
    return dict(sorted(tuple(row.values()) for row in summed(found, key).to_pylist()))
