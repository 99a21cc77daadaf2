"""Finding the row of a ranking that each review is about, after reruns and upgrades have renamed some."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config import BUILT_IN_PATTERNS
from idiom_spark.text.lookup import Index, rows_at
from idiom_spark.workbench.reviews import REJECTED, Review

# A longer expression continues a piece of it only if it has about this share of the piece's uses.
GROWN_SHARE = 0.8


def numbers_of(ranking: pa.Table, keys: Sequence[tuple[str, str]]) -> list[int | None]:
    """The row of each pattern and lemmas."""
    wanted = pa.array([lemmas for _, lemmas in keys], pa.string())
    numbers = np.flatnonzero(pc.is_in(ranking["lemmas"], wanted).to_numpy())
    rows = rows_at(ranking.select(["pattern", "lemmas"]), numbers).to_pydict()
    found = dict(zip(zip(*rows.values(), strict=True), numbers.tolist(), strict=True))
    return [found.get(key) for key in keys]


def follow(reviews: Sequence[Review], index: Index, taken: Collection[int]) -> list[int | None]:
    """A row for each review, or None if its expression has left the ranking. No row is given twice, or if `taken`."""
    found, used = numbers_of(index.ranking, [(each.pattern, each.lemmas) for each in reviews]), set(taken)
    found = [None if number in used else number for number in found]
    used.update(number for number in found if number is not None)
    if not (lost := [place for place, number in enumerate(found) if number is None]):
        return found
    around = index.around(text for place in lost for text in _names(reviews[place]))
    nearby = Index(rows_at(index.ranking, around), index.language)
    for successors in (_renamed, _grown):
        for place in lost:
            if found[place] is None:
                numbers = (int(around[row]) for row in successors(reviews[place], nearby))
                if (number := next((each for each in numbers if each not in used), None)) is not None:
                    found[place] = number
                    used.add(number)
    return found


def _names(review: Review) -> list[str]:
    return list(dict.fromkeys([review.lemmas, review.expression, review.headword]))


def _renamed(review: Review, index: Index) -> Iterator[int]:
    for name in _names(review):
        rows = index.same(name)
        patterns = rows_at(index.ranking, rows)["pattern"].to_pylist()
        yield from (row for row, pattern in zip(rows, patterns, strict=True) if _may_be(review.pattern, pattern))


def _may_be(pattern: str, other: str) -> bool:
    """The noun phrase `close eye` has the key of `close one's eyes`. A built-in pattern's name tells them apart."""
    return len({"V" in name.split("-") for name in (pattern, other) if "-" in name and name in BUILT_IN_PATTERNS}) < 2


def _grown(review: Review, index: Index) -> list[int]:
    """The one longer expression that has taken over its uses. To reject a piece says nothing about the whole."""
    if review.fields.get("status") == REJECTED or not review.frequency:
        return []
    if next(_renamed(review, index), None) is not None:  # it is still ranked, and another review has that row
        return []
    rows, _ = index.containing(review.lemmas)
    longer = [
        number
        for number, row in zip(rows.tolist(), rows_at(index.ranking, rows).to_pylist(), strict=True)
        if row["frequency"] >= GROWN_SHARE * review.frequency
        and len(row["lemmas"].split()) > len(review.lemmas.split())
    ]
    return longer if len(longer) == 1 else []
