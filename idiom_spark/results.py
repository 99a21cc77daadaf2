"""The results of `rank`, or of another job that ranks, as pandas frames. Nothing here starts or imports Spark.

>>> results = open_results("out")
>>> results.entries(kind="idiom", limit=20)
>>> results.entry("liegt am Herzen").translations
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation.selection import check_names
from idiom_spark.store.published import Release, open_release
from idiom_spark.text.display import printable
from idiom_spark.text.lookup import SUGGESTIONS
from idiom_spark.workbench.catalogue import NAMES, Catalogue, Filters, Numbers
from idiom_spark.workbench.concordance import translated_as, uses_of, with_sentences
from idiom_spark.workbench.edits import ITEMS, STRUCK
from idiom_spark.workbench.entries import PARTS
from idiom_spark.workbench.listing import entry_table
from idiom_spark.workbench.misses import explain_miss
from idiom_spark.workbench.notebook import as_html, as_text
from idiom_spark.workbench.search import MATCHES, Search

__all__ = ["Entry", "NotFoundError", "Results", "open_results"]


class NotFoundError(ConfigError, LookupError):
    """The ranking lacks the expression that was asked for. The message lists the nearest ones, and says why."""


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """What is known about one expression. A part for which the release has no data is an empty frame."""

    summary: pd.Series  # its row of `rankings`, and its `review` and `note`
    translations: pd.DataFrame
    examples: pd.DataFrame
    variants: pd.DataFrame
    words: pd.DataFrame  # each word's commonest translations, inside the expression and elsewhere
    reasons: pd.DataFrame  # the terms that add up to each score
    notes: list[str]  # how it got its kind, and what held its score back

    def to_dict(self) -> dict[str, Any]:
        """The summary's fields and a list for each part, in plain values, as `show --json` prints them."""
        frames = {name: part for name, part in vars(self).items() if isinstance(part, pd.DataFrame)}
        records = {name: json.loads(frame.to_json(orient="records")) for name, frame in frames.items()}
        return {**json.loads(self.summary.to_json()), **records, "notes": self.notes}

    def __repr__(self) -> str:
        return as_text(self.to_dict())

    def _repr_html_(self) -> str:
        return as_html(self.to_dict())


@dataclass(frozen=True)
class Results:
    """One release, which stays the same when a later run publishes another, and the reviews as they are now."""

    release: Release

    @property
    def manifest(self) -> dict[str, Any]:
        """The run's inputs, settings, versions and counts."""
        return self.release.manifest

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return sorted(folder.name for folder in self.release.folder.iterdir() if folder.is_dir())

    def table(self, name: str, columns: list[str] | None = None, filters: list[Any] | None = None) -> pd.DataFrame:
        """One table as published, without the reviews. `columns` and `filters` are those of `pandas.read_parquet`."""
        check_names([name], self.tables, "table")
        return self.release.table(name, columns, filters)

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """Every candidate with every measure, by pattern and rank, as reviewed when it is first asked for."""
        rows = self.table("rankings").sort_values(["pattern", "rank"], ignore_index=True)
        key = ["pattern", "lemmas"]
        said = rows[key].merge(self._catalogue.named([*self._catalogue.reviews]).to_pandas(), "left", on=key)
        own = {name: rows[name].mask(said[name].notna(), said[name]) for name in ("expression", "kind") if name in rows}
        return rows.assign(**own, review=said["review"])

    def entries(
        self,
        kind: str | Sequence[str] = (),
        review: str | None = None,
        pattern: str | Sequence[str] = (),
        min_frequency: int = 0,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """A row for each entry as reviewed, the best first, with its translations as lists and one example.

        `review` is `accepted`, `rejected`, `unreviewed`, `new`, `left` or `all`. Without it, only the rejected are out.
        """
        patterns, kinds = ([each] if isinstance(each, str) else each for each in (pattern, kind))
        numbers = self._catalogue.select(Filters(patterns, kinds, min_frequency, review))[:limit]
        table = entry_table(self._catalogue, numbers)
        lists = [name for name in table.column_names if name.startswith("translations_")]
        return table.to_pandas().assign(**{name: pd.Series(table[name].to_pylist(), dtype=object) for name in lists})

    def search(self, text: str, limit: int | None = 100) -> pd.DataFrame:
        """What the workbench lists for `text`: by form, by a word, by a translation, or else the nearest."""
        hits = self._search.hits(text, self._catalogue.order(self._catalogue.by))
        return self._named(hits.numbers[:limit]).assign(match=np.array(MATCHES)[hits.matches[:limit]])

    def find(self, text: str) -> pd.DataFrame:
        """The expressions that `text` is a form of, in any case, order or inflection; the likeliest first."""
        return self._named(self._search.exact(text))

    def near(self, text: str) -> pd.DataFrame:
        """A few expressions that share words with `text`, allowing for typing mistakes."""
        return self._named(self._search.near(text))

    def entry(self, text: str, pattern: str | None = None) -> Entry:
        """The entry of the first expression that `find` gives, in `pattern` if one is named."""
        catalogue, numbers = self._catalogue, [self._number(text, pattern)]
        chosen = catalogue.measured(numbers)
        parts = {name: catalogue.part(name, numbers, chosen).drop_columns("id").to_pandas() for name in PARTS}
        for name in ITEMS:
            parts[name] = parts[name][parts[name]["review"] != STRUCK].drop(columns="original").reset_index(drop=True)
        notes = parts.pop("notes")["note"].tolist()
        return Entry(chosen.to_pandas().iloc[0], **parts, notes=notes)

    def concordance(
        self,
        text: str,
        pattern: str | None = None,
        language: str | None = None,
        translation: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The uses of the expression that `entry` gives, or those with one `translation`, beside their translations."""
        number = self._number(text, pattern)
        key = self._catalogue.named([number]).to_pylist()[0]
        # The occurrences know a corrected translation as the release words it.
        for name, item in self._catalogue.fields(number).items():
            if name.startswith("translation:") and item["translation"] == translation:
                translation = name.split(":", 2)[2]
        uses = translated_as(uses_of(self.release, key["pattern"], key["lemmas"], language), translation)
        return with_sentences(self.release, uses[offset:][:limit]).to_pandas()

    @cached_property
    def _opened(self) -> Search:
        return Search(Catalogue(self.release))

    @property
    def _search(self) -> Search:
        self._opened.catalogue.refresh()
        return self._opened

    @property
    def _catalogue(self) -> Catalogue:
        return self._search.catalogue

    def _named(self, numbers: Numbers) -> pd.DataFrame:
        return self._catalogue.named(numbers).select([*NAMES, "review"]).to_pandas()

    def _number(self, text: str, pattern: str | None) -> int:
        check_names([] if pattern is None else [pattern], self._catalogue.patterns, "pattern")
        numbers = self._search.exact(text)
        patterns = self._named(numbers)["pattern"].tolist()
        if numbers and pattern in (None, *patterns):
            return numbers[patterns.index(pattern) if pattern else 0]
        lines = [f"the ranking has no {pattern or 'expression'} `{text}`."]
        if not (near := self.search(text, SUGGESTIONS)).empty:
            is_translation = near["match"].iloc[0].endswith("translation")
            lines[0] += " It is in a translation of:" if is_translation else " The nearest are:"
            lines += [f"  {row.expression}  ({row.pattern}, frequency {row.frequency:,})" for row in near.itertuples()]
        if numbers:
            lines.append(f"It is ranked as {' and '.join(dict.fromkeys(patterns))}.")
        elif near.empty or not is_translation:
            lines.append(explain_miss(self._catalogue, text).reason)
        raise NotFoundError("\n".join(map(printable, filter(None, lines))))


def open_results(out: str | Path) -> Results:
    """The latest release in the folder that `rank` wrote to, in `OUT/JOB`, or in its own folder."""
    return Results(open_release(out))
