"""What a review may say, and what that does to an entry's translations and examples.

The field `translation:LANGUAGE:TEXT` is about the translation that the release words as TEXT, and
`example:LANGUAGE:TEXT` about the example with that source sentence. Its value holds the whole item, which so outlives
the release that had it.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from idiom_spark.errors import ConfigError
from idiom_spark.store.sheet_reader import visible
from idiom_spark.text.display import printable
from idiom_spark.workbench.legend import KINDS
from idiom_spark.workbench.reviews import ACCEPTED, Fields
from idiom_spark.workbench.rows import TEXT, Row, ordered, with_column

MAX_PHRASE, MAX_TEXT = 300, 20_000
KEPT, STRUCK = "kept", "struck"


def _one_line(text: str) -> str:
    if not (line := unicodedata.normalize("NFC", visible(printable(text)))):
        raise ValueError("it is empty")
    return line


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.strip().splitlines()))


Phrase = Annotated[str, Field(max_length=MAX_PHRASE), AfterValidator(_one_line)]
Sentence = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(printable)]
Marks = Annotated[str, Field(pattern=r"^([0-9]{1,6}-[0-9]{1,6} ?)*$")]
Line = Annotated[int, Field(ge=0, lt=2**63)]


class Translation(BaseModel):
    kept: bool
    translation: Phrase


class Example(BaseModel):
    kept: bool
    source: Annotated[Sentence, Field(min_length=1)]
    target: Sentence | None = None
    translation: Sentence | None = None
    source_marks: Marks | None = None
    target_marks: Marks | None = None
    file: Sentence | None = None
    line: Line | None = None
    target_file: Sentence | None = None
    target_line: Line | None = None


# For each part that can be edited: how its fields begin, the column that tells its items apart, and their form.
ITEMS: dict[str, tuple[str, str, type[BaseModel]]] = {
    "translations": ("translation", "translation", Translation),
    "examples": ("example", "source", Example),
}
_FORMS: dict[str, Any] = {
    "status": Literal["accepted", "rejected"],
    "kind": Literal[*KINDS],
    "expression": Phrase,
    "note": Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_lines)],
} | {f"{prefix}::": model for prefix, _, model in ITEMS.values()}
_CHECKS = {name: TypeAdapter(form | None) for name, form in _FORMS.items()}


def checked(values: Mapping[str, Any]) -> Fields:
    """The values as they are stored, or a ConfigError that names the one that is wrong."""
    fields = {}
    for name, value in values.items():
        prefix, *rest = name.split(":", 2)
        if not (check := _CHECKS.get(prefix + ":" * len(rest))):
            raise ConfigError(f"a review has no field {name[:60]!a}.")
        try:
            fields[name] = check.dump_python(check.validate_python(value)) or None
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise ConfigError(f"the {prefix} cannot be saved: {reason[0].lower()}{reason[1:]}.") from None
    return fields


def field_of(part: str, language: str | None, original: str) -> str:
    return f"{ITEMS[part][0]}:{language or ''}:{original}"


def with_edits(part: str, rows: pa.Table, reviews: Mapping[int, Fields]) -> pa.Table:
    """The rows of a part as the reviews, which are by `id`, would have them.

    `kept` says whether an item goes into the dictionary, and `review` whether someone has kept or struck it.
    """
    is_sure = rows["sure"] if "sure" in rows.column_names else pa.repeat(True, len(rows))
    rows = with_column(with_column(rows, "kept", is_sure), "review", pa.nulls(len(rows), TEXT))
    rows = with_column(rows, "original", rows[ITEMS[part][1]])
    if not reviews:
        return rows
    own: dict[int, list[Row]] = {number: [] for number in reviews}
    is_reviewed = pc.is_in(rows["id"], pa.array(list(reviews), rows["id"].type))
    for row in rows.filter(is_reviewed).to_pylist():
        own[row["id"]].append(row)
    edited = [{"id": number} | row for number in reviews for row in _edited(part, own[number], reviews[number])]
    both = pa.concat_tables([rows.filter(pc.invert(is_reviewed)), pa.Table.from_pylist(edited, rows.schema)])
    return ordered(both, "id", "language", "rank")


def _edited(part: str, rows: list[Row], fields: Fields) -> Iterator[Row]:
    def decided(item: Row) -> Row:
        return item | {"review": KEPT if item["kept"] else STRUCK}

    items = {name: item for name, item in fields.items() if name.startswith(f"{ITEMS[part][0]}:")}
    # What a later release adds to an accepted entry stays out until someone has seen it.
    settled = {name.split(":")[1] for name in items} if fields.get("status") == ACCEPTED else set()
    for row in rows:
        if item := items.pop(field_of(part, row["language"], row["original"]), None):
            yield row | decided(item)
        else:
            yield row | {"kept": row["kept"] and (row["language"] or "") not in settled}
    last = max((row["rank"] for row in rows), default=0)
    for rank, (name, item) in enumerate(items.items(), start=last + 1):
        _, language, original = name.split(":", 2)
        yield decided(item) | {"language": language or None, "rank": rank, "original": original}


def kept_by_default(part: str, rows: pa.Table) -> Iterator[tuple[int, str, Row]]:
    """The `id`, field and value for each of `with_edits` that is kept though nobody has said so."""
    for row in rows.to_pylist():
        if row["kept"] and not row["review"]:
            value = {name: row[name] for name in ITEMS[part][2].model_fields}
            yield row["id"], field_of(part, row["language"], row["original"]), value
