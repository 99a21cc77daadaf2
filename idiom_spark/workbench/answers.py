"""What the workbench's page asks for, as plain values. Each public method of `Workbench` is one address."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, BeforeValidator, Field

from idiom_spark.errors import ConfigError
from idiom_spark.store.published import Release
from idiom_spark.workbench.annotating import Annotating, AnnotatorOf
from idiom_spark.workbench.catalogue import Catalogue, Filters, Numbers
from idiom_spark.workbench.concordance import has_concordance, tallies, translated_as, uses_of, with_sentences
from idiom_spark.workbench.entries import PARTS
from idiom_spark.workbench.listing import glosses, target_languages
from idiom_spark.workbench.misses import explain_miss
from idiom_spark.workbench.places import name_of
from idiom_spark.workbench.progress import progress_of
from idiom_spark.workbench.reviews import Edit
from idiom_spark.workbench.rows import Row, with_column
from idiom_spark.workbench.search import MATCHES, Hits, Search
from idiom_spark.workbench.shell import about_of

PAGE, USES_PER_PAGE = 60, 20
FARTHEST_PLACE = 3_000  # that a reloaded list goes back to
MAX_DOTS = 5_000

Text = Annotated[str, Field(max_length=2_000)]
Number = Annotated[int, Field(ge=0, lt=2**62)]
Names = Annotated[list[str], BeforeValidator(lambda text: text.split(",") if isinstance(text, str) else text)]


class Nothing(BaseModel):
    pass


class Key(BaseModel):
    pattern: Text = ""
    lemmas: Text


class ListQuery(BaseModel):
    search: Text = ""
    patterns: Names = []
    kind: Names = []
    least: int = 0
    review: str | None = None
    sort: str | None = None
    reverse: bool = False
    language: str = ""
    after: Number = 0  # a place in the unfiltered order, so that reviewing shifts no later page
    pattern: Text = ""  # with `lemmas`, an entry that the first page should reach
    lemmas: Text = ""


class UsesQuery(Key):
    language: Text | None = None
    translation: Text | None = None
    untranslated: bool = False
    page: Annotated[int, Field(ge=1, lt=2**40)] = 1


class HistoryQuery(BaseModel):
    pattern: Text = ""
    lemmas: Text = ""
    before: Number | None = None


class Change(Key):
    values: dict[str, Any]
    seen: dict[str, Any] = {}


class NewText(BaseModel):
    text: Annotated[str, Field(max_length=100_000)]
    judge: bool = False


class Undo(BaseModel):
    action: Number


class MissingError(ConfigError):
    """The address names an entry that the release does not have."""


class Workbench:
    def __init__(self, release: Release, annotator_of: AnnotatorOf) -> None:
        self.release, self.name, self.catalogue = release, name_of(release), Catalogue(release)
        self.search, self._annotating = Search(self.catalogue), Annotating(self.catalogue, annotator_of)
        self._hits, self._uses = lru_cache(4)(self._find), lru_cache(2)(uses_of)

    def about(self, _: Nothing) -> Row:
        more = {"live": True, "release": self.name, "concordance": has_concordance(self.release)}
        return about_of(self.catalogue) | more | {"reviews": str(self.catalogue.file.path)}

    def entries(self, asked: ListQuery) -> Row:
        order, passes, matches = self._listed(asked)
        places = np.flatnonzero(passes)
        rest, size = places[np.searchsorted(places, asked.after) :], PAGE
        if asked.lemmas and not asked.after:
            reached = np.flatnonzero(
                order[rest[:FARTHEST_PLACE]] == self.catalogue.number_of(asked.pattern, asked.lemmas)
            )
            size += int(reached.sum())
        rows = self._rows(order[rest[:size]], asked.sort, asked.language)
        for row, match in zip(rows, [] if matches is None else matches[rest[:size]], strict=False):
            row["match"] = MATCHES[match]
        hidden = 0 if matches is None else len(order) - len(places)
        after = int(rest[size]) if len(rest) > size else None
        return {"rows": rows, "total": len(places), "hidden": hidden, "after": after}

    def dots(self, asked: ListQuery) -> Row:
        order, passes, _ = self._listed(asked)
        numbers = order[passes][:MAX_DOTS]
        rows = self.catalogue.named(numbers).select(["pattern", "lemmas", "expression", "kind", "frequency"])
        return {"rows": with_column(rows, "value", self._values(self.catalogue.by, numbers)).to_pylist()}

    def entry(self, asked: Key) -> Row:
        catalogue, number = self.catalogue, self._number(asked)
        chosen = catalogue.measured([number])
        parts = {name: catalogue.part(name, [number], chosen) for name in PARTS}
        row, review = chosen.to_pylist()[0], catalogue.reviews.get(number)
        for language in target_languages(self.release, parts["translations"]):
            row[f"gloss {language}"] = glosses(parts["translations"], language, 1)[0]
        followed = review and (review.pattern, review.lemmas) != (row["pattern"], row["lemmas"])
        row |= {"fields": catalogue.fields(number), "reviewed_as": review.expression if review and followed else None}
        return {"row": row, **{name: part.to_pylist() for name, part in parts.items()}}

    def uses(self, asked: UsesQuery) -> Row:
        every = self._uses(self.release, asked.pattern, asked.lemmas, asked.language)
        wanted = translated_as(every, "" if asked.untranslated else asked.translation)
        rows = with_sentences(self.release, wanted[(asked.page - 1) * USES_PER_PAGE :][:USES_PER_PAGE])
        return {"rows": rows.to_pylist(), "total": len(wanted), "size": USES_PER_PAGE, "tallies": tallies(every)}

    def miss(self, asked: ListQuery) -> Row:
        return explain_miss(self.catalogue, asked.search)._asdict()

    def annotate(self, asked: NewText) -> Row:
        return {"text": asked.text, "uses": self._annotating.uses(asked.text, asked.judge)}

    def progress(self, _: Nothing) -> Row:
        return progress_of(self.catalogue) | {"change": self.catalogue.last_change}

    def history(self, asked: HistoryQuery) -> Row:
        catalogue, review = self.catalogue, None
        if asked.lemmas and not (review := catalogue.reviews.get(self._number(Key(**vars(asked))))):
            return {"rows": []}
        actions = catalogue.file.history(review.id if review else None, asked.before)
        catalogue.refresh()
        names = catalogue.named([catalogue.number_of_review(each["review"]) for each in actions])
        rows = names.select(["pattern", "lemmas", "expression"]).to_pylist()
        return {"rows": [action | row for action, row in zip(actions, rows, strict=True)]}

    def review(self, asked: Change) -> Row:
        number = self._number(asked)
        edit = Edit(self.catalogue.review_of(number), asked.values, asked.seen)
        return self._saved(self.catalogue.save({number: edit}, "workbench"), number)

    def undo(self, asked: Undo) -> Row:
        action, review = self.catalogue.file.undo(asked.action)
        self.catalogue.refresh()
        return self._saved(action, self.catalogue.number_of_review(review))

    def _saved(self, action: int | None, number: int) -> Row:
        row = self.catalogue.named([number]).to_pylist()[0]
        return {"action": action, "entry": self.entry(Key(**row)), "progress": self.progress(Nothing())}

    def _number(self, asked: Key) -> int:
        if (number := self.catalogue.number_of(asked.pattern, asked.lemmas)) is None:
            raise MissingError(f"the ranking has no {asked.pattern} “{asked.lemmas}”.")
        return number

    def _listed(self, asked: ListQuery) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The entries in their order, whether each passes the filters, and how each matches the search."""
        catalogue, by = self.catalogue, asked.sort or self.catalogue.by
        passes = catalogue.passing(Filters(asked.patterns, asked.kind, asked.least, asked.review))
        if not asked.search.strip():
            order = catalogue.order(by, asked.reverse)
            return order, passes[order], None
        order, matches = self._hits(asked.search, by, asked.reverse, catalogue.last_change)
        return order, passes[order] | np.isin(matches, [MATCHES.index("exact"), MATCHES.index("near")]), matches

    def _find(self, text: str, by: str, reverse: bool, _change: int) -> Hits:
        return self.search.hits(text, self.catalogue.order(by, reverse))

    def _values(self, measure: str, numbers: Numbers) -> pa.Array:
        return pa.array(self.catalogue.values(measure)[numbers], from_pandas=True)

    def _rows(self, numbers: np.ndarray, sort: str | None, language: str) -> list[Row]:
        catalogue = self.catalogue
        rows = with_column(catalogue.named(numbers), "value", self._values(sort or catalogue.by, numbers))
        shown = glosses(catalogue.part("translations", numbers, rows), language, len(rows))
        rows = with_column(rows, f"gloss {language}", pa.array(shown, pa.string()))
        rows = with_column(rows, "new", catalogue.passing(Filters(review="new"))[numbers])
        return [
            row | {"fields": {name: value for name, value in catalogue.fields(number).items() if ":" not in name}}
            for row, number in zip(rows.to_pylist(), numbers.tolist(), strict=True)
        ]
