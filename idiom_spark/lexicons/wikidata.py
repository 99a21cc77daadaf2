"""Wikidata's JSON dumps: one entity a line, with or without the array around them."""

import json
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.errors import InputError
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import PAGES
from idiom_spark.lexicons.wikipedia import ADMINISTRATIVE, DISAMBIGUATION, FACTS, page_row

INSTANCE_OF, SUBCLASS_OF, PARENT_TAXON = "P31", "P279", "P171"
CLASSES = {name: set(numbers) for name, numbers in FACTS["wikidata"].items()}
_AROUND = b"\xef\xbb\xbf \t\r,"


def is_dump(head: list[bytes], name: str) -> bool:
    """Whether a file's first lines are those of a Wikidata dump. Other JSON is refused."""
    lines = [line for line in (line.strip(_AROUND) for line in head) if line]
    if not lines or not (lines[0] == b"[" or lines[0].startswith((b"[{", b"{"))):
        return False
    first = next((line for line in lines if line != b"["), b"")
    if not first.startswith(b"{") or b'"id"' not in first or b'"entities"' in first[:20]:
        raise InputError(
            f"{name}, line 1: this is JSON, but not with one Wikidata entity a line, as the dumps have them. "
            "Rewrite an array with `jq -c '.[]'`, or an answer of the API with `jq -c '.entities[]'`."
        )
    return True


def read_dumps(lines: DataFrame, language: str) -> DataFrame:
    """The pages that the dumps' entities have in the Wikipedia whose code is `language`."""

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
        for batch in batches:
            for file, line in zip(batch[0].to_pylist(), batch[1], strict=True):
                if page := page_of(line.as_py(), language, file):
                    yield page

    # Most entities have no page in the language, and are never parsed. A line that breaks off is, for its error.
    text = F.col("line").cast("string")
    ends = [text.endswith(f"}}{end}") for end in (",", "", ",\r", "\r")]
    breaks_off = text.startswith("{") & ~reduce(or_, ends)
    wanted = lines.where(text.contains(f'"{_site(language)}"') | breaks_off)
    return wanted.transform(PAGES.from_batches, lambda batches: batches_of(PAGES, read(batches)))


def _site(language: str) -> str:
    return f"{language.replace('-', '_')}wiki"


def page_of(line: bytes, language: str, file: str) -> dict[str, Any] | None:
    """The row of PAGES for an entity's line, if it has a page in the language."""
    try:
        entity = json.loads(line.strip(_AROUND))
        # Old dumps write an empty mapping as [].
        titles = {name: link["title"] for name, link in (entity.get("sitelinks") or {}).items()}
        if (site := _site(language)) not in titles:
            return None
        statements = entity.get("claims") or {}
        classes = _values(statements, INSTANCE_OF)
        is_kind = _values(statements, SUBCLASS_OF) or _values(statements, PARENT_TAXON) or classes & CLASSES["kinds"]
        row = page_row(titles[site], titles.items(), language)
        return row | {
            "item": entity["id"],
            "skipped": next(
                (why for why in (DISAMBIGUATION, ADMINISTRATIVE) if classes & CLASSES[why]), row["skipped"]
            ),
            "is_name": not is_kind if is_kind or classes else None,
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{file}: the line that starts with {line[:50].decode(errors='replace')!r} is no whole Wikidata entity "
            f"({error}). If the download broke off, fetch the dump again."
        ) from None


def _values(statements: dict[str, Any], relation: str) -> set[int]:
    """The items that the entity has this relation to."""
    snaks = (each["mainsnak"] for each in statements.get(relation, ()) if each.get("rank") != "deprecated")
    items = (snak["datavalue"]["value"] for snak in snaks if "datavalue" in snak)
    return {item.get("numeric-id") or int(item["id"][1:]) for item in items}
