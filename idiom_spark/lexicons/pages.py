"""Files of titles in any of their formats, as one table of pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.lexicons import sql_dumps, title_table, wikidata
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import unqualified
from idiom_spark.store.files import escape

ROLE = "titles"
HEAD_LINES, HEAD_BYTES = 100, 10_000
BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"
FEW_LINES = 100
SAMPLED_TITLES = 200


def read_pages(spark: SparkSession, parts: Sequence[Part], language: str, encoding: str) -> DataFrame:
    """The pages of the Wikipedia whose code is `language`. Compute the result within `few_lines_at_once`."""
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
    return reduce(DataFrame.unionByName, map(PAGES.conform, frames)).where(F.col("page") != "")


def sampled_titles(pages: DataFrame) -> list[str]:
    """Some titles that show the pages' language: those of several words that no other language shares."""
    title = unqualified(F.col("page"))
    is_own = (F.size("links") > 0) & ~F.exists("links", lambda link: unqualified(link["title"]) == title)
    telling = pages.where(F.col("skipped").isNull() & title.contains(" ") & is_own).select(title.alias("title"))
    return [row[0] for row in telling.orderBy(F.xxhash64("title")).take(SAMPLED_TITLES)]


@contextmanager
def few_lines_at_once(spark: SparkSession) -> Iterator[None]:
    """A dump's line may have megabytes, and Spark would hand ten thousand to Python in one batch."""
    before = spark.conf.get(BATCH_ROWS)
    spark.conf.set(BATCH_ROWS, str(FEW_LINES))
    try:
        yield
    finally:
        spark.conf.set(BATCH_ROWS, str(before))


def _lines(spark: SparkSession, parts: Sequence[Part]) -> DataFrame:
    """The files' lines as bytes. They are streamed, as they may be long, and so have no numbers."""
    paths = [escape(part.inputs[ROLE].file.uri) for part in parts]
    text = spark.read.options(lineSep="\n", recursiveFileLookup=True).text(paths)
    return text.select(F.col("_metadata.file_name").alias("file"), F.col("value").cast("binary").alias("line"))


def _head(spark: SparkSession, part: Part) -> list[bytes]:
    rows = _lines(spark, [part]).select(F.substring("line", 1, HEAD_BYTES)).take(HEAD_LINES)
    head = [bytes(row[0]) for row in rows]
    if not any(line.strip() for line in head):
        raise InputError(f"{part.name}: the file is empty.")
    return head
