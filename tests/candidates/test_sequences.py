"""The counts of sequences, against those of a slow and obvious method."""

from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.candidates.sentences import Sentences
from idiom_spark.candidates.sequences import row_of, windows
from idiom_spark.schemas import REPAIRS
from idiom_spark.text.languages import load_language
from tests.support import conllu, read_parses

TAGS = {"here": "ADV", "now": "ADV", "again": "ADV", "the": "DET", ",": "PUNCT"}
sentences = st.lists(st.lists(st.sampled_from(sorted(TAGS)), min_size=1, max_size=9), min_size=1, max_size=5)


@given(sentences)
def test_sequences_cross_no_punctuation_and_have_no_article_at_either_end(corpus):
    parsed = (" ".join(f"{word}//{TAGS[word]}/{min(at, 1)}/dep" for at, word in enumerate(words)) for words in corpus)
    rows = pa.RecordBatch.from_pylist(read_parses(conllu(*parsed), "en")).select(["words", "text", "nodes"])
    text = Sentences(rows, load_language("en"), REPAIRS.arrow.empty_table())
    for size, found in list(enumerate(windows(text, row_of(text)), start=1))[1:]:
        every = (tuple(words[start : start + size]) for words in corpus for start in range(len(words) - size + 1))
        expected = Counter(each for each in every if "," not in each and "the" not in (each[0], each[-1]))
        assert sorted(Counter(found.ids.tolist()).values()) == sorted(expected.values())
