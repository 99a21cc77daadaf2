"""The workbench's box for a new text."""

import json
import threading
from collections.abc import Callable
from functools import lru_cache

import pandas as pd

from idiom_spark.store.published import Release
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.rows import Row

# From a release, and whether uses are to be judged, to what gives a text's `annotations`. The package `annotate` reads
# releases through this one, so the command line hands it in.
AnnotatorOf = Callable[[Release, bool], Callable[[str], pd.DataFrame]]


class Annotating:
    def __init__(self, catalogue: Catalogue, annotator_of: AnnotatorOf) -> None:
        self.catalogue, self._lock = catalogue, threading.Lock()
        self._annotator = lru_cache(1)(lambda judge, _last_change: annotator_of(catalogue.release, judge))

    def uses(self, text: str, judge: bool) -> list[Row]:
        """The rows of `annotations`, each with the `pattern` and `lemmas` of its entry."""
        catalogue = self.catalogue
        with self._lock:  # a parser serves one text at a time
            uses = json.loads(self._annotator(judge, catalogue.last_change)(text).to_json(orient="records"))
        corrected = {review.headword: number for number, review in [*catalogue.reviews.items()]}
        keys: dict[str, Row] = {}
        for headword in {use["expression"] for use in uses}:
            numbers = [corrected[headword]] if headword in corrected else catalogue.index.same(headword)[:1]
            keys[headword] = next(iter(catalogue.named(numbers).select(["pattern", "lemmas"]).to_pylist()), {})
        return [use | keys[use["expression"]] for use in uses]
