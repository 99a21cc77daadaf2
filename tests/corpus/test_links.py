"""Links from the aligner's tokens to words, against slow and obvious ways of finding them."""

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.links import _aligned_pairs, _lowercase_targets, _occurrences, link_words
from idiom_spark.schemas.packed import (
    LINK_RECORD,
    POSITION_BITS,
    TOKEN_RECORD,
    WIDTH_RECORD,
    View,
)
from tests.support import aligned

TARGET = [f"t{number}" for number in range(14)]
LINKS = st.sets(st.tuples(st.integers(0, 3), st.integers(0, len(TARGET) - 1)), max_size=6)


def linked(pairs, alike):
    """Each pair is the widths of its four tokens and its links. The first and the third word are an expression."""
    rows = [
        {
            "words": "a\tb\tc\td",
            "tokens": np.array([(width, width, 0) for width in widths], TOKEN_RECORD).tobytes(),
            "widths": np.array(widths, WIDTH_RECORD).tobytes(),
            "links": np.array(sorted(links), LINK_RECORD).tobytes(),
            "target": " ".join(TARGET),
        }
        | {"view": View.SURFACE, "shift": 0, "parse_id": 1, "part": 1, "line": 1}
        for widths, links in pairs
    ]
    occurrences = {"key_id": [7], "size": [2], "positions": [2 << POSITION_BITS], "inner": [0]}
    return link_words(pa.RecordBatch.from_pylist([row | occurrences for row in rows]), alike, aligned())


@given(
    st.lists(st.tuples(st.lists(st.integers(0, 3), min_size=4, max_size=4), LINKS), min_size=1, max_size=4), st.data()
)
def test_the_shortcut_for_equal_tokens_changes_nothing(pairs, data):
    quick, slow = linked(pairs, data.draw(st.integers(1, len(pairs)))), linked(pairs, 0)
    for name in ("link_word", "link_target", "seen"):
        assert getattr(quick, name).tolist() == getattr(slow, name).tolist()


@given(st.lists(LINKS, min_size=1, max_size=4))
def test_a_stored_pair_has_its_own_links_and_occurrences(pairs):
    batch = linked([([1] * 4, links) for links in pairs], len(pairs))
    rows = _aligned_pairs(batch, _occurrences(batch)).to_pylist()
    assert [set(np.frombuffer(row["links"], LINK_RECORD).tolist()) for row in rows] == pairs
    assert {(row["seen"], *row["key_ids"]) for row in rows} == {(4, 7)}


def test_each_target_is_lowercased_as_its_language_does():
    rows = pa.record_batch({"language": ["tr", "en", "tr"], "target": ["Işık", "It", "İş"]})
    assert _lowercase_targets(rows).to_pylist() == ["ışık", "it", "iş"]
