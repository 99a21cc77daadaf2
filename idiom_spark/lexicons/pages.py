"""Files of titles in any of their formats, as one table of pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, marked, offsets_by, pack
from idiom_spark.execution.cells import Batches, concatenated
from idiom_spark.lexicons import sql_dumps, title_table, wikidata
from idiom_spark.lexicons.links import ROWS_AT_ONCE, Links
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import DISAMBIGUATION, NAMESPACE, language_of, matching, tidy
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.store.files import escape

ROLE = "titles"
HEAD_LINES, HEAD_BYTES = 100, 10_000
BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"
FEW_LINES = 100
LIST_PAGE = "^Lists? of "


def read_pages(spark: SparkSession, parts: Sequence[Part], language: str, encoding: str) -> DataFrame:
    """Compute the result within `few_lines_at_once`."""
    entities, dumps, frames = [], [], []
    for part in parts:
        head = _head(spark, part)
        if wikidata.is_dump(head, part.name):
            entities.append(part)
        elif dump := sql_dumps.recognise(head, part.name, language):
            dumps.append((dump, _lines(spark, [part])))
        else:
            header = title_table.find_header(head, part.name, language, encoding)
            frames.append(title_table.read_table(spark, part, header))
    if entities:
        frames.append(wikidata.read_dumps(_lines(spark, entities), language))
    if dumps:
        frames.append(sql_dumps.read_dumps(dumps))
    pages = reduce(DataFrame.unionByName, map(PAGES.conform, frames))
    return pages.transform(PAGES.from_batches, lambda batches: (tidied(rows, language) for rows in _regrouped(batches)))


@contextmanager
def few_lines_at_once(spark: SparkSession) -> Iterator[None]:
    """A dump's line may have megabytes, and Spark would hand ten thousand to Python in one batch."""
    before = spark.conf.get(BATCH_ROWS)
    spark.conf.set(BATCH_ROWS, str(FEW_LINES))
    try:
        yield
    finally:
        spark.conf.set(BATCH_ROWS, str(before))


def _regrouped(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Such small batches would spend their time compiling regular expressions."""
    remaining = iter(batches)
    while some := list(islice(remaining, ROWS_AT_ONCE // FEW_LINES)):
        yield concatenated(some)


def _lines(spark: SparkSession, parts: Sequence[Part]) -> DataFrame:
    """Streamed, with no limit on their length, and so without their numbers."""
    paths = [escape(part.inputs[ROLE].file.uri) for part in parts]
    text = spark.read.options(lineSep="\n", recursiveFileLookup=True).text(paths)
    return text.select(F.col("_metadata.file_name").alias("file"), F.col("value").cast("binary").alias("line"))


def _head(spark: SparkSession, part: Part) -> list[bytes]:
    rows = _lines(spark, [part]).select(F.substring("line", 1, HEAD_BYTES)).take(HEAD_LINES)
    head = [bytes(row[0]) for row in rows]
    if not any(line.strip() for line in head):
        raise InputError(f"{part.name}: the file is empty.")
    return head


def tidied(pages: pa.RecordBatch, language: str) -> pa.RecordBatch:
    """The pages with their titles in one spelling and one order, and with the reason why some are no articles."""
    page, links = tidy(pages["page"]), Links.of(pages["links"])
    sites, titles = links.language.map(lambda site: language_of(site) or ""), tidy(links.title)

    def in_any_language(regex: str) -> Array:
        return matching(page, regex) | marked(links.page[matching(titles, regex)], len(pages))

    is_administrative = matching(page, NAMESPACE) | in_any_language(LIST_PAGE)
    ambiguous = pc.if_else(in_any_language(DISAMBIGUATION), "disambiguation", None)
    reason = pc.if_else(is_administrative, "administrative", ambiguous)

    # A link to a section, to another namespace, or to a number or an item's id translates nothing.
    translates = matching(titles, r"\pL") & ~matching(titles, rf"#.|{NAMESPACE}|^Q\d+$") & ~sites.isin({"", language})
    kept = np.flatnonzero(translates)
    kept = kept[np.lexsort((sites.alphabetical().codes[kept], links.page[kept]))]
    pairs = pc.binary_join_element_wise(sites[kept].strings(), titles.take(kept), SEPARATOR)
    return PAGES.batch(
        len(pages),
        page=page,
        item=pages["item"],
        skipped=pc.coalesce(pages["skipped"], reason),
        is_name=pages["is_name"],
        links=pack(pairs, offsets_by(links.page[kept], len(pages)), SEPARATOR),
    ).filter(pc.not_equal(page, ""))
