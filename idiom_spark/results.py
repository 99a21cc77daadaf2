"""The results of `rank`, or of another job that ranks, as pandas frames. Nothing here starts or imports Spark.

>>> results = open_results("out")
>>> results.rankings.query("pattern == 'PP-V'").head(20)
>>> results.entry("liegt am Herzen").translations
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation.selection import check_names
from idiom_spark.store.published import Release, open_release
from idiom_spark.text.display import printable
from idiom_spark.text.languages import load_language
from idiom_spark.text.lookup import Index
from idiom_spark.workbench.entries import NAMES, PARTS, read_ranking

__all__ = ["Entry", "NotFoundError", "Results", "open_results"]


class NotFoundError(ConfigError, LookupError):
    """The ranking lacks the expression that was asked for. The message lists the nearest ones."""


@dataclass(frozen=True, eq=False)
class Entry:
    """What is known about one expression. A part for which the release has no data is an empty frame."""

    summary: pd.Series  # its row of `rankings`
    translations: pd.DataFrame
    examples: pd.DataFrame
    variants: pd.DataFrame
    words: pd.DataFrame  # each word's commonest translations, inside the expression and elsewhere
    reasons: pd.DataFrame  # the terms that add up to `score` and to `figurativeness`
    notes: list[str]  # how it got its kind, and what held its score back

    def to_dict(self) -> dict[str, Any]:
        """The summary's fields and a list for each part, in plain values, as `show --json` prints them."""
        frames = {name: part for name, part in vars(self).items() if isinstance(part, pd.DataFrame)}
        records = {name: json.loads(frame.to_json(orient="records")) for name, frame in frames.items()}
        return {**json.loads(self.summary.to_json()), **records, "notes": self.notes}


@dataclass(frozen=True)
class Results:
    """One release. It stays the same when a later run publishes another."""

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
        """One table. `columns` and `filters` are those of `pandas.read_parquet`."""
        check_names([name], self.tables, "table")
        return self.release.table(name, columns, filters)

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """Every candidate with every measure, by pattern and rank."""
        return self.table("rankings").sort_values(["pattern", "rank"], ignore_index=True)

    def find(self, text: str) -> pd.DataFrame:
        """The expressions that `text` is a form of, in any case, order or inflection; the likeliest first."""
        return self._named(self._index.matches(text))

    def near(self, text: str) -> pd.DataFrame:
        """A few expressions that share words with `text`, allowing for typing mistakes."""
        return self._named(self._index.near(text))

    def entry(self, text: str, pattern: str | None = None) -> Entry:
        """The entry of the first expression that `find` gives, in `pattern` if one is named."""
        found = self.find(text)
        if pattern is not None:
            check_names([pattern], sorted(pc.unique(self._index.ranking["pattern"]).to_pylist()), "pattern")
            found = found[found["pattern"] == pattern]
        if found.empty:
            raise self._not_found(text, pattern)
        first = found.iloc[0]
        is_first = (pc.field("pattern") == first["pattern"]) & (pc.field("lemmas") == first["lemmas"])
        chosen = read_ranking(self.release, where=is_first)
        parts = {name: gather(self.release, chosen).drop_columns("id").to_pandas() for name, gather in PARTS.items()}
        notes = parts.pop("notes")["note"].tolist()
        return Entry(chosen.to_pandas().iloc[0], **parts, notes=notes)

    @cached_property
    def _index(self) -> Index:
        return Index(read_ranking(self.release, NAMES), load_language(self.release.language))

    def _named(self, rows: list[int]) -> pd.DataFrame:
        return self._index.ranking.take(pa.array(rows, pa.int64())).to_pandas()

    def _not_found(self, text: str, pattern: str | None) -> NotFoundError:
        lines = [f"the ranking has no {pattern or 'expression'} `{text}`."]
        if not (near := self.near(text)).empty:
            lines[0] += " The nearest are:"
            lines += [f"  {row.expression}  ({row.pattern}, frequency {row.frequency:,})" for row in near.itertuples()]
        for section in ("candidates", "ngrams"):
            if (least := self.manifest["settings"].get(section, {}).get("min_frequency", 1)) > 1:
                lines.append(
                    f"An expression is ranked only if it occurs {least} times or more (`{section}.min_frequency`)."
                )
        return NotFoundError("\n".join(map(printable, lines)))


def open_results(out: str | Path) -> Results:
    """The latest release in the folder that `rank` wrote to, in `OUT/JOB`, or in its own folder."""
    return Results(open_release(out))
