"""Wikipedia's SQL dumps of the tables `page`, `langlinks` and `page_props`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.errors import InputError
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import ADMINISTRATIVE, DISAMBIGUATION, language_of, tidy, tidy_links, why_skipped
from idiom_spark.schemas import LONG, STRING
from idiom_spark.schemas.table import Table

NEEDED = {
    "page": ("page_id", "page_namespace", "page_title", "page_is_redirect"),
    "langlinks": ("ll_from", "ll_lang", "ll_title"),
    "page_props": ("pp_page", "pp_propname"),
}
ARTICLES = "0"
PAGE_FACTS = Table(
    "page_facts",
    1,
    id=(LONG, "the page's number"),
    page=(STRING, "from `page`"),
    stated=(STRING, "why it is no article, as `page` or `page_props` say"),
    skipped=(STRING, "why it is no article, going by a title"),
    links=(PAGES.columns["links"][0], "from `langlinks`: some or all of them"),
)
_CREATE = re.compile(r"^CREATE TABLE (?:IF NOT EXISTS )?`(\w+)` \((.*?)^\)", re.MULTILINE | re.DOTALL)
_VALUE = r"('(?:[^'\\]++|\\.|'')*+'|[^,()']++)"
_ESCAPE = re.compile(r"\\(.)|'(')")
_CONTROLS = {"0": "", "n": " ", "r": " ", "t": " ", "Z": ""}


@dataclass(frozen=True)
class Dump:
    """One file, with the table and columns that its CREATE TABLE names."""

    name: str
    language: str
    table: str
    columns: tuple[str, ...]

    @cached_property
    def _row(self) -> re.Pattern[str]:
        return re.compile(rf"\({','.join([_VALUE] * len(self.columns))}\)")

    def rows(self, line: bytes) -> Iterator[tuple[str, ...]]:
        """The needed columns of a line's rows. A statement is one line, or in newer dumps one line for each row."""
        # MediaWiki cuts long titles by bytes, so real dumps hold broken characters.
        text = line.decode(errors="replace").strip()
        if text.startswith(("INSERT", "REPLACE")):
            text = text.partition("VALUES")[2].lstrip()
        if not text.startswith("("):
            return iter(())
        pieces, step = self._row.split(text), len(self.columns) + 1
        between = pieces[::step]
        if between[0] or set(between[1:-1]) - {","} or between[-1] not in (",", ";"):
            rest = next((piece for piece in between if piece not in ("", ",")), text[-60:])
            raise InputError(
                f"{self.name}: found {rest[:60]!r} where whole rows of {step - 1} values belong. "
                "If the download broke off, fetch the dump again."
            )
        columns = (pieces[self.columns.index(name) + 1 :: step] for name in NEEDED[self.table])
        return zip(*(map(_unquoted, column) for column in columns), strict=True)

    def facts(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows = (row for batch in batches for line in batch["line"] for row in self.rows(line.as_py()))
        return batches_of(PAGE_FACTS, self._facts(rows))

    def _facts(self, rows: Iterator[tuple[str, ...]]) -> Iterator[dict[str, Any]]:
        """Each of the three tables knows some columns of PAGE_FACTS."""
        unknown = dict.fromkeys(PAGE_FACTS.columns)
        if self.table == "page":
            for number, namespace, title, is_redirect in rows:
                if is_redirect == "0":
                    page, stated = tidy(title), None if namespace == ARTICLES else ADMINISTRATIVE
                    yield unknown | {"id": int(number), "page": page, "stated": stated, "skipped": why_skipped([page])}
        elif self.table == "langlinks":
            for number, links in groupby(rows, itemgetter(0)):
                yield (
                    unknown
                    | {"id": int(number)}
                    | tidy_links(((site, title) for _, site, title in links), self.language)
                )
        else:
            yield from (
                unknown | {"id": int(number), "stated": name} for number, name in rows if name == DISAMBIGUATION
            )


def _unquoted(value: str) -> str:
    if value[0] != "'":
        return value
    return _ESCAPE.sub(lambda found: found[2] or _CONTROLS.get(found[1], found[1]), value[1:-1])


def recognise(head: list[bytes], name: str, language: str) -> Dump | None:
    """The dump that starts with these lines, if they are SQL."""
    text = b"\n".join(head).decode(errors="replace")
    if not (created := _CREATE.search(text)):
        if re.search(r"^INSERT INTO ", text, re.MULTILINE):
            raise InputError(f"{name}: the dump lacks its CREATE TABLE, which names the columns. Use it whole.")
        return None
    table, columns = created[1], tuple(re.findall(r"^\s*`(\w+)`", created[2], re.MULTILINE))
    if table not in NEEDED:
        raise InputError(f"{name} is a dump of the table `{table}`. Titles are in those of `page` and `langlinks`.")
    if lacking := [column for column in NEEDED[table] if column not in columns]:
        raise InputError(f"{name}: the table `{table}` has no column `{lacking[0]}`. Use a dump of Wikipedia's.")
    database = re.search(r"Database: (\w+wiki)\b", text)
    if database and (found := language_of(database[1])) not in (None, language):
        raise InputError(f"{name} is a dump of {database[1]}, so its pages are in `{found}` and not in `{language}`.")
    return Dump(name, language, table, columns)


def read_dumps(dumps: Sequence[tuple[Dump, DataFrame]]) -> DataFrame:
    """The rows of PAGES, from dumps and their lines, joined on the page's number."""
    for table in ("page", "langlinks"):
        if all(dump.table != table for dump, _ in dumps):
            raise InputError(f"{dumps[0][0].name}: name the same wiki's dump of `{table}` too.")
    facts = reduce(DataFrame.unionByName, (PAGE_FACTS.from_batches(lines, dump.facts) for dump, lines in dumps))
    pages = facts.groupBy("id").agg(
        F.min("page").alias("page"),
        F.coalesce(F.min("stated"), F.min("skipped")).alias("skipped"),
        F.array_distinct(F.flatten(F.collect_list("links"))).alias("links"),
    )
    return pages.dropna(subset=["page"]).withColumns({"item": F.lit(None), "is_name": F.lit(None)})
