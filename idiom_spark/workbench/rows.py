"""The rows of a release's tables that belong to chosen expressions, filtered before they reach Python."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from idiom_spark.store.published import Release, damaged
from idiom_spark.workbench.places import sorted_copy

TEXT, WHOLE, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
KEY = {"pattern": TEXT, "lemmas": TEXT}
LISTED_VALUES = 300  # up to this many stand in a query, where they let it skip most of a sorted file
ENGINE: dict[str, Any] = {"autoinstall_known_extensions": False, "enable_external_file_cache": False}

Columns = dict[str, pa.DataType]
Row = dict[str, Any]


@cache
def _database() -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config=ENGINE | {"temp_directory": "", "threads": min(pa.cpu_count(), 4)})
    database.execute("SET GLOBAL parquet_metadata_cache = true")
    return database


def query(sql: str, parameters: list[Any] | None = None, **tables: pa.Table) -> pa.Table:
    """The result of one query, which can name the `tables`. Any thread may call it."""
    with _database().cursor() as cursor:
        for name, table in tables.items():
            cursor.register(name, table)
        return cursor.sql(sql, params=parameters).to_arrow_table()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def parts_of(release: Release, name: str) -> list[Path]:
    """The files of a table. A table that the release lacks has none."""
    return sorted(part for part in (release.folder / name).glob("*.parquet") if part.name[0] not in "._")


def columns_of(release: Release, name: str) -> list[str]:
    parts = parts_of(release, name)
    with _blaming(release, name):
        return _names_in(parts[0], parts[0].stat().st_mtime_ns) if parts else []


@lru_cache(256)
def _names_in(part: Path, _modified: int) -> list[str]:
    return pq.read_schema(part).names


def scan(release: Release, name: str, for_lookup: bool = False) -> str:
    """The table, for a FROM clause. A look-up takes its sorted copy, once the workbench has made one."""
    copy = sorted_copy(release, name)
    files = [copy] if for_lookup and copy.is_file() else parts_of(release, name)
    return f"read_parquet([{', '.join(literal(glob.escape(str(file))) for file in files)}], hive_partitioning = false)"


def read(release: Release, name: str, columns: Columns, **among: pa.Array | pa.ChunkedArray) -> pa.Table:
    """These columns of a table, where each column of `among` has one of the values. Without any, in the files' order.

    A table that the release lacks has no rows, and a column that it lacks is null.
    """
    schema, present = pa.schema(columns), columns_of(release, name)
    wanted = {column: pc.unique(values).drop_null() for column, values in among.items()}
    if not present or not all(map(len, wanted.values())):
        return schema.empty_table()
    conditions, parameters, tables = ["true"], [], {}
    for column, values in wanted.items():
        if len(values) <= LISTED_VALUES:
            conditions.append(f"{quoted(column)} IN ({', '.join('?' * len(values))})")
            parameters += values.to_pylist()
        else:
            conditions.append(f"{quoted(column)} IN (FROM wanted_{column})")
            tables[f"wanted_{column}"] = pa.table({"value": values})
    selected = ", ".join(quoted(column) for column in columns if column in present)
    with _blaming(release, name):
        sql = f"SELECT {selected} FROM {scan(release, name, bool(among))} WHERE {' AND '.join(conditions)}"
        rows = query(sql, parameters, **tables)
    found = [rows[each] if each in present else pa.nulls(len(rows)) for each in columns]
    return pa.table(found, list(columns)).cast(schema)


@contextmanager
def _blaming(release: Release, name: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException, PermissionError):
        raise
    except (duckdb.Error, pa.ArrowInvalid, OSError) as error:
        raise damaged(release.folder, f"the table `{name}` cannot be read") from error


def rows_of(release: Release, name: str, chosen: pa.Table, **columns: pa.DataType) -> pa.Table:
    """The rows of the `chosen` expressions. `id`, a row number of `chosen`, takes the place of their key."""
    rows = read(release, name, KEY | columns, lemmas=chosen["lemmas"])
    ids = pc.index_in(joined(rows, *KEY), joined(chosen, *KEY))
    return rows.select(list(columns)).add_column(0, "id", ids).filter(pc.is_valid(ids))


def beside(release: Release, name: str, chosen: pa.Table, **columns: pa.DataType) -> pa.Table:
    """For a table with one row for each expression: that of each of the `chosen`, in their order, or else nulls."""
    rows = rows_of(release, name, chosen, **columns)
    return rows.take(pc.index_in(pa.array(np.arange(len(chosen), dtype=np.int32)), rows["id"])).drop_columns("id")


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


def lists_by_id(rows: pa.Table, column: str, expressions: int) -> pa.ListArray:
    """For each expression, the list of its values. `rows` are sorted by `id`."""
    starts = np.searchsorted(rows["id"].to_numpy(), np.arange(expressions + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(starts, rows[column].combine_chunks())


def places_in_runs(sizes: np.ndarray) -> np.ndarray:
    """0, 1, 2, … within each of several runs of these sizes."""
    return np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
