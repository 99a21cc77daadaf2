"""The corpus's rows added up, one stored batch at a time, so that a later run need not go through them again."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.corpus.exchange import few_tasks
from idiom_spark.execution.cells import Batches, cells_of, in_groups, summed, to_cell
from idiom_spark.schemas import LINK_TALLIES, SENTENCE_TALLIES
from idiom_spark.schemas.table import Table

WORDING = ("key", "inner", "citation", "phrase", "companion", "partner", "variant")
RENDERING = ("key", "language", "inner", "targets", "target_count")
LINK = ("language", "word", "translation")
MAX_HELD_BYTES = 256 * 2**20
CELL_ROWS = 500_000


def sentence_tallies(sentences: DataFrame, buckets: int) -> DataFrame:
    sentences = few_tasks(sentences, buckets)
    usages = _Tally(SENTENCE_TALLIES, wordings=WORDING, openings=("key", "opening"))
    forms = _Tally(SENTENCE_TALLIES, forms=("word", "form"))
    return usages.of_cells(sentences.select("usages")).unionByName(forms.of_cells(sentences.select("forms")))


def link_tallies(links: DataFrame, buckets: int) -> DataFrame:
    links = few_tasks(links, buckets)
    renderings = LINK_TALLIES.from_rows(links, RENDERING, _Tally(LINK_TALLIES, renderings=RENDERING).add_up)
    return renderings.unionByName(_Tally(LINK_TALLIES, counts=LINK).of_cells(links.select("counts")))


class _Tally:
    """Fills columns of `table`, each with the sums by its keys."""

    def __init__(self, table: Table, **keys: Sequence[str]) -> None:
        self.table, self.keys = table, keys

    def of_cells(self, cells: DataFrame) -> DataFrame:
        return self.table.from_batches(cells, lambda batches: self.add_up(cells_of(batches)))

    def add_up(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for rows in in_groups(batches, MAX_HELD_BYTES):
            for column, keys in self.keys.items():
                sums = summed(rows.unify_dictionaries(), keys)
                for start in range(0, len(sums), CELL_ROWS):
                    yield self.table.batch(1, **{column: [to_cell(sums[start : start + CELL_ROWS])]})
            del rows, sums
