"""Pages' titles in other languages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, Coded, rows_of, unpack
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.schemas.table import Table

ROWS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Links:
    """One entry for each page and language."""

    page: Array
    language: Coded
    title: pa.Array

    @classmethod
    def of(cls, packed: pa.Array) -> Self:
        cells, offsets = unpack(pc.if_else(pc.equal(packed, ""), None, packed), SEPARATOR)
        languages = np.arange(0, len(cells), 2)
        return cls(rows_of(offsets // 2), Coded.of(cells.take(languages)), cells.take(languages + 1))


def packed_links(links: Iterable[tuple[str, str]]) -> str:
    return SEPARATOR.join(cell.replace(SEPARATOR, " ") for link in links for cell in link)


def batches_of(table: Table, rows: Iterable[dict[str, Any]]) -> Iterator[pa.RecordBatch]:
    """A column that a row lacks is null."""
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        yield pa.RecordBatch.from_pylist(some, table.arrow)
