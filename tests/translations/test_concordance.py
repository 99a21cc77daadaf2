"""Each published count leads to its sentences."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from idiom_spark.schemas.packed import POSITION_BITS, TOKEN_RECORD
from idiom_spark.translations.concordance import _marked_uses
from tests.support import EXAMPLE, table

KEY = ["pattern", "lemmas"]


@pytest.fixture(scope="module")
def latest(example_out):
    return example_out / "rank" / "latest"


def marked_words(text, marks):
    return [text[slice(*map(int, span.split("-")))] for span in marks.split()]


@pytest.mark.parametrize(
    ("name", "keys", "count"),
    [("alignment_scores", ["language"], "aligned"), ("translations", ["language", "translation"], "count")],
)
def test_the_rows_add_up_to_the_published_counts(latest, name, keys, count):
    expected = table(latest, name).set_index(KEY + keys)[count].to_dict()
    assert expected
    assert table(latest, "occurrences").groupby(KEY + keys).size().to_dict() == expected


def test_the_uses_add_up_to_the_frequency(latest):
    uses = table(latest, "occurrences").drop_duplicates([*KEY, "sentence", "marks"])
    assert uses.groupby(KEY).size().to_dict() == table(latest, "rankings").set_index(KEY)["frequency"].to_dict()


def test_a_use_leads_to_both_sentences_and_their_lines(latest):
    sentences = table(latest, "sentences").set_index("id")
    assert sentences.index.is_unique
    uses = table(latest, "occurrences").query(
        "lemmas == 'Buch lesen' and translation in ('read a book', 'read the book', 'read books')"
    )
    assert len(uses) > 3
    for use in uses.itertuples():
        source, target = sentences.loc[use.sentence], sentences.loc[use.pair]
        assert (EXAMPLE.parent / use.file).read_text().splitlines()[use.line - 2] == f"# text = {source.text}"
        line = (EXAMPLE.parent / target.file).read_text().splitlines()[target.line - 1]
        assert line.replace(" ", "").replace("&apos;", "'") == target.text.replace(" ", "")
        assert {"Buch", "Bücher"} & set(marked_words(source.text, use.marks))
        assert {"book", "books"} & set(marked_words(target.text, use.translation_marks))


@pytest.mark.parametrize(("name", "column"), [("occurrences", "lemmas"), ("sentences", "id")])
def test_the_files_are_sorted_and_have_statistics(latest, name, column):
    for part in map(pq.ParquetFile, (latest / name).glob("*.parquet")):
        values = part.read([column])[column].to_pylist()
        assert values == sorted(values)
        assert part.metadata.row_group(0).column(part.schema.names.index(column)).statistics.min == values[0]


def test_a_use_is_in_no_pair_if_the_aligner_did_not_see_all_its_words():
    tokens = np.array([(3, 3, 0), (3, 3, 0), (0, 0, 0), (3, 3, 0)], TOKEN_RECORD).tobytes()
    row = {"sentence": 1, "parse_id": 1, "file": "a", "line": 1, "text": "one \ttwo\t' \tcut", "tokens": tokens}
    row |= {"key_id": [1, 2, 3], "size": [2] * 3, "positions": [second << POSITION_BITS for second in (1, 2, 3)]}
    row |= {"pairs": [{"language": "fr", "pair": 9, "seen": 3}]}
    (found,) = _marked_uses([pa.RecordBatch.from_pylist([row])])
    assert [(each["marks"], each["pair"]) for each in found.to_pylist()] == [
        ("0-3 4-7", 9),
        ("0-3 7-8", None),
        ("0-3 9-12", None),
    ]
