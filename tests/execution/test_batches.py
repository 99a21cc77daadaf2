import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.execution.batches import whole_groups
from idiom_spark.schemas import REPEATS


@given(st.lists(st.integers(0, 6), max_size=30), st.integers(1, 5), st.integers(1, 8))
def test_groups_are_never_cut(keys, batch_size, rows_at_once):
    batches = pa.table({"key": pa.array(sorted(keys), pa.int64())}).to_batches(batch_size)
    chunks = [batch["key"].to_pylist() for batch in whole_groups(batches, "key", rows_at_once)]
    assert [key for chunk in chunks for key in chunk] == sorted(keys)
    assert sum(len(set(chunk)) for chunk in chunks) == len(set(keys))


def test_a_forgotten_column_is_an_error(spark):
    with pytest.raises(TypeError, match="'line'"):
        REPEATS.batch(1, part=1)
    with pytest.raises(TypeError, match="'line'"):
        REPEATS.conform(spark.range(1).toDF("part"))
