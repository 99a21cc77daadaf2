"""The rows of a release's tables that belong to chosen expressions, filtered before they reach Python."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from idiom_spark.store.published import Release

TEXT, WHOLE, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
FILES_AT_ONCE = 4
KEY = {"pattern": TEXT, "lemmas": TEXT}


def read(release: Release, name: str, columns: dict[str, pa.DataType], where: ds.Expression | None = None) -> pa.Table:
    """These columns of a release's table. A table that it lacks has no rows, and a column that it lacks is null."""
    schema, folder = pa.schema(columns), release.folder / name
    if not folder.is_dir():
        return schema.empty_table()
    return ds.dataset(folder, schema=schema, format="parquet").to_table(filter=where)


def read_in_pieces(
    release: Release, name: str, columns: dict[str, pa.DataType], where: ds.Expression
) -> Iterator[pa.Table]:
    """These columns of a release's table, a few files at a time, for a table that may not fit in memory."""
    files = sorted((release.folder / name).glob("*.parquet"))
    for start in range(0, len(files), FILES_AT_ONCE):
        yield ds.dataset(files[start : start + FILES_AT_ONCE], schema=pa.schema(columns), format="parquet").to_table(
            filter=where
        )


def rows_of(release: Release, name: str, chosen: pa.Table, **columns: pa.DataType) -> pa.Table:
    """The rows of the `chosen` expressions. `id`, a row number of `chosen`, takes the place of their key."""
    rows = read(release, name, KEY | columns, ds.field("lemmas").isin(pc.unique(chosen["lemmas"])))
    ids = pc.index_in(joined(rows, *KEY), joined(chosen, *KEY))
    return rows.select(list(columns)).add_column(0, "id", ids).filter(pc.is_valid(ids))


def joined(table: pa.Table, *names: str) -> pa.ChunkedArray:
    """One key from several columns of text."""
    return pc.binary_join_element_wise(*(table[name] for name in names), "\x1f")


def ordered(table: pa.Table, *names: str) -> pa.Table:
    """The table sorted by these columns. A leading minus sorts downwards."""
    return table.sort_by([(name.lstrip("-"), "descending" if name[0] == "-" else "ascending") for name in names])


def with_column(table: pa.Table, name: str, values: pa.Array | pa.ChunkedArray | np.ndarray) -> pa.Table:
    values = pa.array(values) if isinstance(values, np.ndarray) else values
    if name in table.column_names:
        return table.set_column(table.column_names.index(name), name, values)
    return table.append_column(name, values)
