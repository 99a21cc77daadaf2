"""Translated lists, checked against a corpus and against title pairs (Attia et al. 2010, 3.2)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.cells import Batches
from idiom_spark.lexicons.links import Links
from idiom_spark.lexicons.spelling import spelt
from idiom_spark.lexicons.translations import Pair
from idiom_spark.lexicons.wikipedia import unqualified
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.measures.listing import with_rank
from idiom_spark.schemas import STRING
from idiom_spark.schemas.table import Table
from idiom_spark.text.languages import load_language

PAPER_THRESHOLDS = (0, 1, 2, 3, 4, 5, 10)
_PAIRS = Table("title_pairs", 1, source=(STRING, "folded, in the list's language"), title=(STRING, "the page's"))

Row = dict[str, Any]


def multiword_nouns(entries: Iterable[Entry], language: str) -> dict[str, list[str]]:
    """Each with its synsets. Spellings that differ only in case are one entry. A plain list holds only nouns."""
    fold, spellings, synsets = load_language(language).fold, dict[str, str](), defaultdict(set)
    for entry in sorted(entries, key=lambda entry: entry.text, reverse=True):  # lowercase first
        if " " in entry.text and (entry.synset or "-n").endswith("-n"):
            synsets[spellings.setdefault(fold(entry.text), entry.text)].add(entry.synset)
    return {text: sorted(filter(None, synsets[text])) for text in sorted(synsets)}


def translated_rows(nouns: Mapping[str, list[str]], pairs: Iterable[Pair], source: str, target: str) -> list[Row]:
    """A row for each different translation of each noun, and one for a noun that has none."""
    fold, translations = load_language(source).fold, defaultdict(set)
    for entry, text in pairs:
        if " " in entry and text:
            translations[fold(entry)].add(text)
    rows = []
    for noun, synsets in nouns.items():
        different = {load_language(target).fold(text): text for text in sorted(translations.get(fold(noun), ()))}
        entry_row = {"source": noun, "synsets": " ".join(synsets) or None}
        found = [entry_row | {"translation": text, "words": len(text.split())} for text in different.values()]
        rows += found or [entry_row | {"translation": None}]
    return rows


def title_pairs(pages: DataFrame, nouns: Collection[str], source: str) -> dict[str, list[str]]:
    """For each folded noun that is a title in the `source` language, the titles of its pages."""
    wanted = set(map(load_language(source).fold, nouns))

    def pairs(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            links = Links.of(batch["links"])
            own = np.flatnonzero(links.language.isin({source}))
            keys = list(map(load_language(source).fold, unqualified(links.title.take(own)).to_pylist()))
            rows = _PAIRS.batch(len(own), source=keys, title=unqualified(batch["page"].take(links.page[own])))
            yield rows.filter(pa.array([key in wanted for key in keys], pa.bool_()))

    found = pages.where(F.col("skipped").isNull()).transform(_PAIRS.from_batches, pairs)
    return dict(map(tuple, found.groupBy("source").agg(F.sort_array(F.collect_set("title"))).collect()))


@dataclass(frozen=True)
class Evidence:
    hits: Mapping[str, int]  # by the translation
    titles: Mapping[str, list[str]]  # from `title_pairs`
    min_hits: int
    source: str
    target: str

    def judged(self, row: Row) -> Row:
        """A translation is correct if it differs from a title in no more than case and inflection."""
        if not (text := row["translation"]):
            return row | {"is_attested": False}
        titles = {
            spelt(title, self.target) for title in self.titles.get(load_language(self.source).fold(row["source"]), ())
        }
        is_correct = spelt(text, self.target) in titles if titles else None
        return row | {
            "frequency": self.hits[text],
            "is_attested": self.hits[text] >= self.min_hits,
            "is_correct": is_correct,
        }


def thresholds(rows: Sequence[Row], min_hits: int) -> list[Row]:
    """The paper's table 4. Recall is against the translations that were correct to begin with."""
    judged = [row for row in rows if row.get("is_correct") is not None]
    all_correct, figures = sum(row["is_correct"] for row in judged), []
    for least in sorted({*PAPER_THRESHOLDS, min_hits}) if judged else ():
        kept = [row["is_correct"] for row in judged if row["frequency"] >= least]
        correct = sum(kept)
        figures.append(
            {
                "min_hits": least,
                "kept": len(kept),
                "correct": correct,
                "precision": correct / len(kept) if kept else None,
                "recall": correct / all_correct if all_correct else None,
                "f_measure": 2 * correct / (len(kept) + all_correct) if all_correct else None,
            }
        )
    return figures


def rankings(attested: DataFrame) -> DataFrame:
    """The attested translations of several words, each once."""
    sources = listed(F.collect_list("source"), ", ")
    found = (
        attested.where(F.col("is_attested") & (F.col("words") > 1))
        .groupBy(F.col("translation").alias("expression"))
        .agg(
            F.max("frequency").alias("frequency"),
            all_synsets().alias("synsets"),
            F.concat(F.lit("It translates "), sources, F.lit(".")).alias("note"),
        )
    )
    columns = {"pattern": F.lit("translation"), "lemmas": F.col("expression"), "score": F.log10("frequency")}
    return with_rank(found.withColumns(columns))


def listed(values: Column, separator: str) -> Column:
    """An array's different values in order, or null."""
    text = F.array_join(F.array_sort(F.array_distinct(values)), separator)
    return F.when(text != "", text)


def all_synsets() -> Column:
    """Those of a group's rows."""
    return listed(F.flatten(F.collect_list(F.split("synsets", " "))), " ")
