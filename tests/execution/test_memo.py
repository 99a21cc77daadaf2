import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.execution import memo


@given(st.lists(st.lists(st.text("abß", max_size=2), max_size=6), max_size=5), st.sampled_from([4, 1000]))
def test_a_memo_gives_its_functions_results_also_after_it_overflows(columns, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memo, "MAX_REMEMBERED", limit)
        upper = memo.Memo(str.upper)
        for words in columns:
            assert upper(pa.array(words, pa.string())).to_pylist() == [word.upper() for word in words]
