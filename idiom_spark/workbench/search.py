"""The one search of the workbench, `show` and Python."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.text.languages import load_language
from idiom_spark.text.lookup import SUGGESTIONS, Index, rows_at
from idiom_spark.text.typed import bare, tidy
from idiom_spark.text.word_index import Words
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.reviews import REJECTED
from idiom_spark.workbench.rows import KEY, TEXT, WHOLE, joined, read

# How an entry was found, from the best way to the worst.
MATCHES = EXACT, TRANSLATION, WORDS, IN_TRANSLATION, BEGINNING, NEAR = (
    "exact",
    "translation",
    "words",
    "in translation",
    "beginning",
    "near",
)


class Hits(NamedTuple):
    numbers: np.ndarray
    matches: np.ndarray  # places in MATCHES


class Translations:
    """Searches a table of `number`, `language` and `translation`, by spelling alone."""

    def __init__(self, rows: pa.Table) -> None:
        self._languages = []
        for code in pc.unique(rows["language"]).to_pylist():
            own = rows.filter(pc.equal(rows["language"], code))
            words = Words(own["translation"], load_language(code), lemmatise=False)
            sizes = words.total(lambda _: 1)
            self._languages.append((words, sizes, own.select(["translation"]), own["number"].to_numpy()))

    def search(self, text: str) -> tuple[list[np.ndarray], ...]:
        """The entries with `text` as a translation, with its words in one, and with the beginning of its last word."""
        found: tuple[list[np.ndarray], ...] = [], [], []
        for words, sizes, texts, numbers in self._languages:
            whole, begun = words.containing(text)
            alike, wanted = np.flatnonzero(whole & (sizes == len(text.split()))), bare(text, words.language)
            is_same = [bare(each, words.language) == wanted for each in rows_at(texts, alike)[0].to_pylist()]
            for own, chosen in zip(found, (alike[np.array(is_same, bool)], whole, begun), strict=True):
                own.append(numbers[chosen])
        return found

    def near(self, text: str) -> list[int]:
        """The entries with a translation that `text` may be a mistake for, the shortest first."""
        found: list[tuple[int, int]] = []
        for words, sizes, _, numbers in self._languages:
            alike = words.resembling(text) & (sizes <= len(text.split()) + 1)
            found += zip(sizes[alike].tolist(), numbers[alike].tolist(), strict=True)
        return list(dict.fromkeys(number for _, number in sorted(found)))[:SUGGESTIONS]


class Search:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._written_at, self._preparing = -1, threading.Lock()

    def prepare(self) -> None:
        """Build the release's indexes, once. Another thread may do it ahead of the first search."""
        with self._preparing:
            if "translations" not in vars(self):
                self.catalogue.index.near("prepare")
                self.translations.search("prepare")
                pa.default_memory_pool().release_unused()

    def exact(self, text: str) -> list[int]:
        """The entries that `text` is a form of, under the reviewer's headword or the release's; the likeliest first."""
        numbers, own, _ = self._written()
        spelt = pc.equal(own.ranking["expression"], tidy(text)).to_numpy()
        found = [*numbers[spelt].tolist(), *self.catalogue.index.matches(text)]
        found += numbers[own.matches(text)].tolist() if len(numbers) else []
        fields = self.catalogue.fields
        return sorted(dict.fromkeys(found), key=lambda number: fields(number).get("status") == REJECTED)

    def near(self, text: str) -> list[int]:
        numbers, own, _ = self._written()
        ranked = self.catalogue.index.near(text)
        if not len(numbers):
            return ranked
        both = np.array([*ranked, *numbers[own.near(text)]], np.int64)
        again = Index(self.catalogue.named(both), self.catalogue.language).near(text)
        return list(dict.fromkeys([*both[again].tolist(), *ranked]))

    def hits(self, text: str, order: np.ndarray) -> Hits:
        """The entries by how they match, and then in this `order`. The nearest come only if nothing else does."""
        self.prepare()
        text, (numbers, own, written) = tidy(text), self._written()
        whole, begun = self.catalogue.index.containing(text)
        own_whole, own_begun = (numbers[rows] for rows in own.containing(text))
        same, inside, started = (
            a + b for a, b in zip(self.translations.search(text), written.search(text), strict=True)
        )
        ways = {TRANSLATION: same, WORDS: [whole, own_whole], IN_TRANSLATION: inside}
        ways[BEGINNING] = [begun, own_begun, *started]
        match = np.full(len(self.catalogue.names), len(MATCHES), np.int8)
        for way, found in reversed(ways.items()):
            for each in found:
                match[each] = MATCHES.index(way)
        first, way = self.exact(text), EXACT
        match[first] = len(MATCHES)
        rest = order[match[order] < len(MATCHES)]
        if not first and not len(rest):
            first, way = self.near(text), NEAR
            # The translations are asked only where no expression has all of the words.
            if not self.catalogue.index.words.resembling(text).any():
                first = list(dict.fromkeys([*self.translations.near(text), *first]))
        match[first] = MATCHES.index(way)
        listed = np.concatenate([np.array(first, np.int64), rest[np.argsort(match[rest], kind="stable")]])
        return Hits(listed, match[listed])

    @cached_property
    def translations(self) -> Translations:
        ranked = self.catalogue.ranked
        rows = read(self.catalogue.release, "translations", KEY | {"language": TEXT, "translation": TEXT})
        covered = np.flatnonzero(pc.is_in(ranked["lemmas"], pc.unique(rows["lemmas"])).to_numpy())
        place = pc.index_in(joined(rows, *KEY), joined(rows_at(ranked.select([*KEY]), covered), *KEY))
        rows = rows.drop_columns([*KEY]).append_column("number", pa.array(covered).take(place))
        return Translations(rows.filter(pc.is_valid(place)))

    def _written(self) -> tuple[np.ndarray, Index, Translations]:
        """What the release lacks: the entries with headwords of their own, an index of those, and translations."""
        catalogue = self.catalogue
        if self._written_at != catalogue.last_change:
            reviews, ranked = catalogue.reviews.items(), len(catalogue.ranked)
            own = [n for n, review in reviews if "expression" in review.fields or (n >= ranked and review.fields)]
            translations = [
                {"number": number, "language": name.split(":")[1], "translation": item["translation"]}
                for number, review in reviews
                for name, item in review.fields.items()
                if name.startswith("translation:") and item["kept"]
            ]
            schema = pa.schema({"number": WHOLE, "language": TEXT, "translation": TEXT})
            index = Index(catalogue.named(own), catalogue.language)
            self._cached = np.array(own, np.int64), index, Translations(pa.Table.from_pylist(translations, schema))
            self._written_at = catalogue.last_change
        return self._cached
