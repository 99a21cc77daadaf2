"""A release's ranking as one list, with the reviews applied. The page, `show`, `export` and Python all read it here.

An entry is known by its number: its row of `rankings`, or a later one for a review whose expression has left them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config.signals import DOUBTS
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation.selection import check_names
from idiom_spark.store.published import Release
from idiom_spark.text.languages import load_language
from idiom_spark.text.lookup import Index, rows_at
from idiom_spark.workbench.edits import ITEMS, checked, kept_by_default, with_edits
from idiom_spark.workbench.entries import PARTS
from idiom_spark.workbench.following import follow, numbers_of
from idiom_spark.workbench.legend import KINDS, measures_of
from idiom_spark.workbench.reviews import ACCEPTED, REJECTED, Edit, Fields, Review, ReviewFile
from idiom_spark.workbench.rows import KEY, REAL, TEXT, WHOLE, beside, columns_of, query, read, with_column

NAMES = {"rank": WHOLE, "expression": TEXT, **KEY, "kind": TEXT, "frequency": WHOLE}
STATUSES = (None, ACCEPTED, REJECTED)
REVIEW_FILTERS = ("unreviewed", ACCEPTED, REJECTED, "new", "left", "all")

Numbers = Sequence[int] | np.ndarray


@dataclass(frozen=True)
class Filters:
    """Which entries are wanted. No `patterns` or `kinds` means all, and no `review` all but the rejected."""

    patterns: Sequence[str] = ()
    kinds: Sequence[str] = ()
    min_frequency: int = 0
    review: str | None = None


def default_order(manifest: Mapping[str, Any], columns: Sequence[str]) -> str:
    """`idiom_score`, unless the job has none, or the settings ask for a ranking by a single measure."""
    asked = manifest["settings"].get("ranking", {}).get("by", "score")
    return next((name for name in (asked, "idiom_score") if name != "score" and name in columns), "score")


class Catalogue:
    def __init__(self, release: Release) -> None:
        if not (columns := columns_of(release, "rankings")):
            raise InputError(f"{release.folder} has no table `rankings`. Name the folder that `rank` wrote to.")
        self.release, self.language, self.file = release, load_language(release.language), ReviewFile(release)
        self.measures, self.by = measures_of(release), default_order(release.manifest, columns)
        ranked = read(release, "rankings", NAMES)
        if ranked["expression"].null_count:
            ranked = with_column(ranked, "expression", pc.coalesce(ranked["expression"], ranked["lemmas"]))
        self.names = self.ranked = ranked
        self.index = Index(ranked, self.language)
        self.reviews: dict[int, Review] = {}  # by the entry's number
        self.last_change = 0
        self._number_of_review: dict[int | None, int] = {}
        self.values, self.order = lru_cache(3)(self._values), lru_cache(3)(self._order)
        self._take_in([])
        self.refresh()

    def refresh(self) -> None:
        """Take in what has been reviewed since the last call, by whichever program."""
        changed, last = self.file.changed_since(self.last_change)
        if changed:
            self._take_in(changed)
        self.last_change = last

    def _take_in(self, changed: list[Review]) -> None:
        unplaced = [review for review in changed if review.id not in self._number_of_review]
        left: list[dict[str, Any]] = []
        for review, number in zip(unplaced, follow(unplaced, self.index, self.reviews), strict=True):
            self._number_of_review[review.id] = len(self.names) + len(left) if number is None else number
            left += [vars(review) | {"frequency": 0}] * (number is None)
        if left or not changed:
            self.names = pa.concat_tables([self.names, pa.Table.from_pylist(left, self.names.schema)])
            self.patterns = sorted(pc.unique(self.names["pattern"]).to_pylist())
            self.pattern_codes, self.ranked_kinds = self._codes("pattern", self.patterns), self._codes("kind", [*KINDS])
            self._frequencies = self.names["frequency"].to_numpy()
            self._kinds, self.statuses = self.ranked_kinds.copy(), np.zeros(len(self.names), np.int8)
            self.values.cache_clear()
            self.order.cache_clear()
        updated = {self._number_of_review[review.id]: review for review in changed}
        self.reviews |= updated
        for number, review in (self.reviews if left else updated).items():
            kind = _kind(review.fields)
            self._kinds[number] = [*KINDS].index(kind) if kind else self.ranked_kinds[number]
            self.statuses[number] = STATUSES.index(review.fields.get("status"))

    def _codes(self, column: str, values: list[str]) -> np.ndarray:
        return pc.index_in(self.names[column], pa.array(values, TEXT)).fill_null(-1).to_numpy().astype(np.int16)

    def _values(self, measure: str) -> np.ndarray:
        """Each entry's value, or NaN."""
        check_names([measure], self.measures, "measure")
        values = read(self.release, "rankings", {measure: REAL})[measure].to_numpy()
        return np.concatenate([values, np.full(len(self.names) - len(values), np.nan)])

    def _order(self, measure: str, reverse: bool = False) -> np.ndarray:
        """All entries, the best first. Those without a value come last, and ties go by frequency and the alphabet."""
        values = self.values(measure) * self.measures[measure].direction * (1 if reverse else -1)
        keys = self.names.select(["frequency", *KEY]).append_column("value", pa.array(values, from_pandas=True))
        keys = keys.append_column("number", pa.array(np.arange(len(keys), dtype=np.int32)))
        sql = "SELECT number FROM keys ORDER BY value NULLS LAST, frequency DESC, lemmas, pattern"
        return query(sql, keys=keys)["number"].to_numpy()

    def passing(self, filters: Filters) -> np.ndarray:
        """For each entry, whether it passes."""
        check_names(filters.patterns, self.patterns, "pattern")
        check_names(filters.kinds, KINDS, "kind")
        passes = self._in_review(filters.review)
        if filters.min_frequency > 1:
            passes &= self._frequencies >= filters.min_frequency
        if filters.patterns:
            passes &= np.isin(self.pattern_codes, [self.patterns.index(name) for name in filters.patterns])
        if filters.kinds:
            passes &= np.isin(self._kinds, [[*KINDS].index(name) for name in filters.kinds])
        passes[[number for number in range(len(self.ranked), len(passes)) if not self.reviews[number].fields]] = False
        return passes

    def _in_review(self, state: str | None) -> np.ndarray:
        if state not in (None, *REVIEW_FILTERS):
            raise ConfigError(f"there is no state of review `{state}`. Choose from: {', '.join(REVIEW_FILTERS)}.")
        if state is None:
            return self.statuses != STATUSES.index(REJECTED)
        if state == "new":
            return np.pad(self._entered, (0, len(self.names) - len(self.ranked))) & (self.statuses == 0)
        if state in ("left", "all"):
            return np.arange(len(self.names)) >= len(self.ranked) * (state == "left")
        return self.statuses == STATUSES.index(None if state == "unreviewed" else state)

    def select(self, filters: Filters, by: str | None = None) -> np.ndarray:
        """The numbers of the entries that pass, the best first."""
        order = self.order(by or self.by)
        return order[self.passing(filters)[order]]

    def number_of(self, pattern: str, lemmas: str) -> int | None:
        """The entry with this key, now or when it was reviewed."""
        (number,) = numbers_of(self.names, [(pattern, lemmas)])
        renamed = (
            each for each, review in self.reviews.items() if (review.pattern, review.lemmas) == (pattern, lemmas)
        )
        return next(renamed, None) if number is None else number

    def number_of_review(self, review: int) -> int:
        return self._number_of_review[review]

    def fields(self, number: int) -> Fields:
        return self.reviews[number].fields if number in self.reviews else {}

    def named(self, numbers: Numbers) -> pa.Table:
        """The `NAMES` of these entries as reviewed, with their `review` and `note`. A rejected one is `other`."""
        rows = rows_at(self.names, numbers)
        fields = [self.fields(number) for number in np.asarray(numbers).tolist()]
        said = {name: pa.array([each.get(name) for each in fields], TEXT) for name in ("expression", "status", "note")}
        said["kind"] = pa.array([_kind(each) for each in fields], TEXT)
        for name in ("expression", "kind"):
            rows = with_column(rows, name, pc.coalesce(said[name], rows[name]))
        return rows.append_column("review", said["status"]).append_column("note", said["note"])

    def measured(self, numbers: Numbers) -> pa.Table:
        """`named`, with every measure, and with the kind that the release gave as `ranked_kind`."""
        rows = with_column(self.named(numbers), "ranked_kind", rows_at(self.names, numbers)["kind"])
        reals = dict.fromkeys([name for name in [*self.measures, *DOUBTS] if name not in NAMES], REAL)
        more = beside(self.release, "rankings", rows, aligned=WHOLE, canonical_forms=TEXT, **reals)
        return pa.table([*rows.columns, *more.columns], rows.column_names + more.column_names)

    def part(self, name: str, numbers: Numbers, rows: pa.Table) -> pa.Table:
        """One of the `PARTS` as reviewed, given the entries' `named` rows, or for reasons and notes the `measured`."""
        found = PARTS[name](self.release, rows)
        if name not in ITEMS:
            return found
        places = enumerate(np.asarray(numbers).tolist())
        return with_edits(name, found, {place: fields for place, number in places if (fields := self.fields(number))})

    def review_of(self, number: int) -> Review:
        """The entry's review under its present names, or else a new one."""
        if number >= len(self.ranked):
            return self.reviews[number]
        row = rows_at(self.ranked, [number]).drop_columns(["rank", "kind"]).to_pylist()[0]
        return replace(self.reviews[number], **row) if number in self.reviews else Review(**row)

    def save(self, edits: Mapping[int, Edit], source: str, unranked: Sequence[Edit] = ()) -> int | None:
        """Save the edits of entries, by their numbers, as one action. Gives its number if anything has changed."""
        values = {number: checked(edit.values) for number, edit in edits.items()}
        accepted = [number for number in edits if values[number].get("status") == ACCEPTED]
        seen = {number: dict(edit.seen) for number, edit in edits.items()}
        for number, name, value in self._as_it_stands(accepted):
            if name not in values[number] and name not in self.fields(number):
                values[number][name] = value
                seen[number].pop(name, None)
        ready = [Edit(edit.review, values[number], seen[number]) for number, edit in edits.items()]
        ready += [replace(edit, values=checked(edit.values)) for edit in unranked]
        action = self.file.save(ready, source, lambda: np.sort(self.hashes).tobytes())
        self.refresh()
        return action

    def _as_it_stands(self, numbers: list[int]) -> list[tuple[int, str, Any]]:
        """To accept an entry is to accept its kind, translations and examples, so that no rerun changes them."""
        if not numbers:
            return []
        rows = self.named(numbers)
        kinds = zip(numbers, rows_at(self.names, numbers)["kind"].to_pylist(), strict=True)
        fixed: list[tuple[int, str, Any]] = [
            (each, "kind", kind) for each, kind in kinds if kind not in (None, "other")
        ]
        for part in ITEMS:
            kept = kept_by_default(part, self.part(part, numbers, rows))
            fixed += [(numbers[place], name, value) for place, name, value in kept]
        return fixed

    @cached_property
    def hashes(self) -> np.ndarray:
        """A hash of each ranked expression's key. It is stored, so it must be the same in every version."""
        sql = "SELECT md5_number_lower(pattern || chr(31) || lemmas) AS hash FROM keys"
        return query(sql, keys=self.ranked.select([*KEY]))["hash"].to_numpy().astype("<u8")

    @cached_property
    def earlier(self) -> tuple[str, bytes] | None:
        return self.file.earlier_ranking()

    @cached_property
    def _entered(self) -> np.ndarray:
        """For each ranked expression, whether the last release to be reviewed before this one lacked it."""
        if not self.earlier:
            return np.zeros(len(self.ranked), bool)
        return ~pc.is_in(self.hashes, pa.array(np.frombuffer(self.earlier[1], "<u8"))).to_numpy(zero_copy_only=False)


def _kind(fields: Fields) -> str | None:
    return "other" if fields.get("status") == REJECTED else fields.get("kind")
