"""The quick lookups give what the obvious ones do."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.execution import memo
from idiom_spark.execution.arrays import Groups, Sought, best

# Some share their last bits.
HASHES = st.lists(st.sampled_from([0, 1, -1, 2**22, 2**40 + 1, -(2**63), 2**63 - 1]), max_size=8)


@given(HASHES, HASHES)
def test_sought_hashes_are_found_as_often_as_they_occur(sought, hashes):
    rows, places = Sought(np.array(sought, np.int64)).among(np.array(hashes, np.int64))
    expected = [(row, at) for row, own in enumerate(hashes) for at, other in enumerate(sought) if own == other]
    assert list(zip(rows.tolist(), places.tolist(), strict=True)) == expected


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-2, 2)), min_size=1))
def test_the_lowest_of_each_group(items):
    keys, values = np.array(items).T
    assert Groups.by(keys).lowest(values).tolist() == best(keys, values).tolist()


@given(st.lists(st.lists(st.text("abß", max_size=2), max_size=6), max_size=5), st.sampled_from([4, 1000]))
def test_a_memo_gives_its_functions_results_also_after_it_overflows(columns, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memo, "MAX_REMEMBERED", limit)
        upper = memo.Memo(str.upper)
        for words in columns:
            assert upper(pa.array(words, pa.string())).to_pylist() == [word.upper() for word in words]
