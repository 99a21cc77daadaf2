"""Each published count leads to its sentences."""

import pyarrow.parquet as pq
import pytest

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
    uses = table(latest, "occurrences").query("lemmas == 'Buch lesen' and translation == 'read a book'")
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
