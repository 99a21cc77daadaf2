"""Sorted copies of a release's large tables, in which a look-up reads one small row group instead of every row.

They are a cache. Until one is there, the same queries read the release's own files.
"""

import shutil
from collections.abc import Iterator
from typing import Any

import duckdb
import pyarrow.parquet as pq

from idiom_spark.errors import IdiomSparkError
from idiom_spark.store.published import Release
from idiom_spark.store.writing import draft_name, whole_file
from idiom_spark.workbench.places import copies_folder, sorted_copy
from idiom_spark.workbench.rows import ENGINE, literal, parts_of, scan

MIN_ROWS = 30_000  # a smaller table is read whole within milliseconds
MEMORY = "300MB"  # half as much does not sort a million rows of `rankings`
# For each table, what it is looked up by and the rows of a group. `occurrences` and `sentences` are published sorted.
SORTED_BY = {
    "alignment_collections": ("lemmas", 32768),
    "link_lexicon": ("lemma", 32768),
    "variants": ("lemmas", 16384),
    "rankings": ("lemmas", 16384),
    "idiom_signals": ("lemmas", 16384),
    "signals": ("lemmas", 16384),
    "examples": ("lemmas", 4096),
    "translations": ("lemmas", 8192),
}


def unsorted_tables(release: Release) -> Iterator[str]:
    for name in SORTED_BY:
        rows = (pq.read_metadata(part).num_rows for part in parts_of(release, name))
        if not sorted_copy(release, name).is_file() and sum(rows) >= MIN_ROWS:
            yield name


def sort_table(release: Release, name: str) -> None:
    (column, rows), spill = SORTED_BY[name], copies_folder(release) / "_temporary" / draft_name()
    settings: dict[str, Any] = ENGINE | {"memory_limit": MEMORY, "threads": 1, "temp_directory": str(spill)}
    options = f"FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {rows}, USE_TMP_FILE false"
    spill.mkdir(parents=True)
    try:
        with whole_file(sorted_copy(release, name)) as draft, duckdb.connect(config=settings) as database:
            database.execute(f"COPY (FROM {scan(release, name)} ORDER BY {column}) TO {literal(draft)} ({options})")
    except duckdb.Error as error:
        raise IdiomSparkError(str(error).partition("\n")[0]) from error
    finally:
        shutil.rmtree(spill, ignore_errors=True)
