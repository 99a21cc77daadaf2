"""Entries as one table, with a row for each."""

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.store.published import Release
from idiom_spark.workbench.catalogue import Catalogue, Numbers
from idiom_spark.workbench.edits import STRUCK
from idiom_spark.workbench.rows import lists_by_id, with_column

GLOSSES = 3  # translations per language in a line of the list or a cell of a sheet


def target_languages(release: Release, *parts: pa.Table) -> list[str]:
    """The languages that the corpus is aligned with, and any other that the `parts` have."""
    configured = [alignment["language"] for alignment in release.manifest["settings"].get("alignments", [])]
    found = {code for part in parts for code in pc.unique(part["language"]).drop_null().to_pylist()}
    return list(dict.fromkeys([*configured, *sorted(found)]))


def entry_table(catalogue: Catalogue, numbers: Numbers) -> pa.Table:
    """The names, review and score of these entries, their kept translations as lists, and their first example."""
    rows = catalogue.named(numbers)
    rows = with_column(rows, catalogue.by, pa.array(catalogue.values(catalogue.by)[numbers], from_pandas=True))
    translations, examples = (catalogue.part(name, numbers, rows) for name in ("translations", "examples"))
    languages = target_languages(catalogue.release, translations, examples)
    for language in languages if len(translations) else ():
        own = translations.filter((pc.field("language") == language) & pc.field("kept"))
        rows = rows.append_column(f"translations_{language}", lists_by_id(own, "translation", len(rows)))
    if not len(examples):
        return rows
    kept = examples.filter(pc.field("kept"))
    preferred = kept.take(pc.sort_indices(pc.index_in(kept["language"], pa.array(languages, pa.string()))))
    first = preferred.take(pc.index_in(pa.array(range(len(rows)), kept["id"].type), preferred["id"]))
    return rows.append_column("example", first["source"]).append_column("example_translation", first["target"])


def glosses(translations: pa.Table, language: str, entries: int) -> list[str]:
    """For each entry, its first kept translations, or else its first guess with a question mark."""
    own = translations.filter((pc.field("language") == language) & (pc.coalesce(pc.field("review"), "") != STRUCK))
    kept, any_ = (lists_by_id(rows, "translation", entries).to_pylist() for rows in (own.filter(pc.field("kept")), own))
    return [
        " · ".join(sure[:GLOSSES] or [f"{each}?" for each in rest[:1]]) for sure, rest in zip(kept, any_, strict=True)
    ]
