"""A cache for a function of words that is looked up a whole column at a time, several times faster than `lru_cache`."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import hashes

MAX_REMEMBERED = 2**18


class Memo:
    def __init__(self, function: Callable[..., str]) -> None:
        self.function = function
        self._empty = np.array([np.iinfo(np.int64).max]), np.zeros(1, np.int64), pa.array([""])
        self._known = self._empty  # sorted hashes, each one's place in the results, and the results

    def __call__(self, *columns: pa.Array) -> pa.Array:
        """The function of each row. No value may hold a tab."""
        known, places, results = self._known if len(self._known[0]) < MAX_REMEMBERED else self._empty
        ids = hashes(pc.binary_join_element_wise(*columns, "\t"))
        at = np.searchsorted(known, ids)
        new, place = np.flatnonzero(known[at] != ids), places[at]
        new = new[np.argsort(ids[new])]
        place[new] = len(results) + np.arange(len(new))
        computed = map(self.function, *(column.take(new).to_pylist() for column in columns))
        results = pa.concat_arrays([results, pa.array(list(computed), pa.string())])
        self._known = np.insert(known, at[new], ids[new]), np.insert(places, at[new], place[new]), results
        return results.take(place)
