"""A ranking as a sheet to label, a labelled sheet as reviews, and the reviews as gold."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from idiom_spark.errors import InputError
from idiom_spark.evaluation.gold import NAME_COLUMNS, Gold, gold_label, kind_of
from idiom_spark.store.sheet_reader import Row, clean, column_name, read_table
from idiom_spark.workbench.catalogue import Catalogue, Numbers
from idiom_spark.workbench.edits import MAX_PHRASE, field_of
from idiom_spark.workbench.following import follow
from idiom_spark.workbench.listing import GLOSSES, entry_table, target_languages
from idiom_spark.workbench.reviews import ACCEPTED, REJECTED, Edit, Fields, Review
from idiom_spark.workbench.rows import REAL, beside

BETWEEN = " / "  # two translations in a cell


class Imported(NamedTuple):
    saved: int  # expressions whose review changed
    unranked: list[Row]  # rows whose expression the ranking lacks; they are saved too
    disputed: list[Row]  # rows that contradict a review, and were left out


def labelling_sheet(catalogue: Catalogue, numbers: Numbers, blind: bool = False) -> pd.DataFrame:
    """The entries, with their reviews as `label`. A `blind` sheet is shuffled and hides all verdicts."""
    table = entry_table(catalogue, numbers)
    rows = table.to_pandas().astype({"rank": "Int64"})
    rows["score"] = beside(catalogue.release, "rankings", table, score=REAL)["score"].to_numpy()
    translations = [name for name in rows if name.startswith("translations_")]
    for name in translations:
        rows[name] = [BETWEEN.join(each[:GLOSSES]) for each in rows[name]]
    verdicts = ["rank", *dict.fromkeys([catalogue.by, "score"]), "kind"]
    if blind or rows["kind"].isna().all():
        verdicts = [] if blind else verdicts[:-1]
    # An accepted entry of no special kind has no label, as `other` rejects.
    is_labelled = rows["review"].notna() & ((rows["kind"] != "other") | (rows["review"] == REJECTED))
    rows = rows.assign(
        label=rows["kind"].where(is_labelled & (not blind)), note=rows["note"].mask(rows["note"].isna() | blind)
    )
    examples = [name for name in ("example", "example_translation") if name in rows]
    # The lemmas come last, as only programs need them.
    columns = ["expression", "label", "pattern", "frequency", *verdicts, *translations, *examples, "note", "lemmas"]
    sheet = rows[list(dict.fromkeys(columns))].round(4)
    if blind:
        sheet = sheet.sort_values(["pattern", "lemmas"]).sample(frac=1, random_state=0)
        sheet = sheet.sort_values("pattern", kind="stable")
    return sheet.reset_index(drop=True)


def import_sheet(catalogue: Catalogue, path: Path, encoding: str = "utf-8", overwrite: bool = False) -> Imported:
    """Save a sheet's labels and notes, and the headwords and translations of the rows that have either."""
    languages = {column_name(f"translations_{code}"): code for code in target_languages(catalogue.release)}
    rows = _judged(read_table(path, [NAME_COLUMNS, ["label"]], ["pattern", "note", *languages], encoding), path)
    named = [
        Review(row.cells.get("pattern", ""), _name(row), row.cells.get("expression") or _name(row)) for row in rows
    ]
    reviewed = {(each.pattern, each.lemmas): number for number, each in catalogue.reviews.items()}
    numbers = [
        reviewed.get((review.pattern, review.lemmas), number)
        for review, number in zip(named, follow(named, catalogue.index, ()), strict=True)
    ]
    known = [number for number in numbers if number is not None]
    if not known:
        raise InputError(
            f"{path}: none of its {len(rows):,} labelled expressions is in the ranking. Check the language."
        )
    names = catalogue.named(known)
    headwords = dict(zip(known, names["expression"].to_pylist(), strict=True))
    shown: dict[tuple[int, str], list[dict]] = {}
    for each in catalogue.part("translations", known, names).to_pylist():
        shown.setdefault((known[each["id"]], each["language"]), []).append(each)

    edits, unranked, disputed = {}, [], []
    for row, review, number in zip(rows, named, numbers, strict=True):
        values = _verdict(row)
        for column in languages.keys() & row.cells.keys():
            values |= _translations(row.cells[column], languages[column], shown.get((number, languages[column]), []))  # type: ignore[arg-type]
        if number is None:
            unranked.append((row, Edit(review, values, {})))
            continue
        fields, stored = catalogue.fields(number), catalogue.review_of(number)
        # Without its lemmas the row is known by its headword alone, which then is no correction.
        if row.cells.get("lemmas") and row.cells.get("expression") not in (None, "", clean(headwords[number])):
            values["expression"] = row.cells["expression"]
        if clean(fields.get("note", "")) == values.get("note"):
            del values["note"]
        if not overwrite and any(fields.get(name, value) != value for name, value in values.items() if ":" not in name):
            disputed.append(row)
        elif any(fields.get(name) != value for name, value in values.items()):
            edits[number] = Edit(stored, values, fields)
    if edits or unranked:
        catalogue.save(edits, path.name, [edit for _, edit in unranked])
    return Imported(len(edits) + len(unranked), [row for row, _ in unranked], disputed)


def _name(row: Row) -> str:
    return row.cells.get("lemmas") or row.cells.get("expression", "")


def _judged(rows: list[Row], path: Path) -> list[Row]:
    """The rows with a label or a note, each expression once."""
    found: dict[tuple[str, str], Row] = {}
    for row in (row for row in rows if _verdict(row)):
        if not _name(row):
            raise InputError(f"{row.place}: found a judgement but no expression. Fill it in, or delete the row.")
        if len(row.cells.get("expression", "")) > MAX_PHRASE:
            raise InputError(f"{row.place}: the expression has over {MAX_PHRASE} characters. Shorten it.")
        first = found.setdefault((row.cells.get("pattern", ""), _name(row)), row)
        if kind_of(first) != kind_of(row):
            raise InputError(
                f"{row.place}: `{_name(row)}` is judged differently in line {first.line}. Keep one of the two."
            )
    if not found:
        raise InputError(f"{path}: no row under the header is labelled. Fill in the labels and save the file.")
    return list(found.values())


def _verdict(row: Row) -> Fields:
    note = {"note": row.cells["note"]} if row.cells.get("note") else {}
    if not (kind := kind_of(row)):
        return note
    return note | ({"status": REJECTED} if kind == "other" else {"status": ACCEPTED, "kind": kind})


def _translations(cell: str, language: str, known: list[dict]) -> Fields:
    """What has been added to the cell is kept, and what has been taken out of it is struck."""
    written = [text for each in cell.split(BETWEEN) if (text := each.strip())]
    by_text = {clean(each["translation"]): each for each in known}
    exported = [text for text, each in by_text.items() if each["kept"]][:GLOSSES]
    values = {}
    for text in [*written, *exported]:
        each = by_text.get(text, {"original": text, "translation": text, "kept": False})
        if each["kept"] != (text in written):
            item = {"kept": text in written, "translation": each["translation"]}
            values[field_of("translations", language, each["original"])] = item
    return values


def reviews_as_gold(catalogue: Catalogue) -> Gold:
    """Each reviewed expression with its kind, where a rejected one is `other`. Its `line` is the review's number."""
    numbers = [
        n for n, each in catalogue.reviews.items() if "kind" in each.fields or each.fields.get("status") == REJECTED
    ]
    if not numbers:
        raise InputError(f"{catalogue.file.path} holds no reviews of this ranking. Make some with `idiom-spark serve`.")
    rows = catalogue.named(numbers).to_pandas()
    rows = rows.assign(line=[catalogue.reviews[n].id for n in numbers], label=rows["kind"].map(gold_label))
    entries = rows[["line", "pattern", "lemmas", "expression", "label"]].assign(grade=float("nan"))
    return Gold(
        catalogue.file.path, entries.sort_values("line", ignore_index=True), len(catalogue.reviews) - len(numbers)
    )
