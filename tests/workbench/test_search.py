import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.results import NotFoundError, open_results
from idiom_spark.text.lookup import rows_at
from tests.workbench.sample import RANKINGS, SEARCHES, TABLES, publish

ENGLISH = {
    "take into account": "take sth into account",
    "take account": "take account of sth",
    "get act together": "get one's act together",
    "by and large": "by and large",
    "take it easy": "take it easy",
    "account holder": "account holder",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return open_results(publish(tmp_path_factory.mktemp("out"), candidates={"min_frequency": 5}))


@pytest.mark.parametrize(("typed", "match", "found"), SEARCHES)
def test_what_a_search_finds_first(results, typed, match, found):
    hits = results.search(typed)
    assert hits["expression"].tolist()[: len(found)] == found
    assert hits["match"].iloc[0] == match


@pytest.mark.parametrize(
    ("typed", "lemmas"),
    [
        ("took it into account", "take into account"),
        ("take into account", "take into account"),
        ("to take something into account", "take into account"),
        ("taking account of sth.", "take account"),
        ("got their act together", "get act together"),
        ("By and large,", "by and large"),
        ("take account of", "take account"),
        ("got their act together for", "get act together"),
        ("took it easy", "take it easy"),
    ],
)
def test_slots_may_be_filled_or_left_out(tmp_path, typed, lemmas):
    rankings = RANKINGS.head(len(ENGLISH)).assign(lemmas=list(ENGLISH), expression=list(ENGLISH.values()))
    assert open_results(publish(tmp_path, {"rankings": rankings}, language="en")).find(typed)["lemmas"].tolist() == [
        lemmas
    ]


@pytest.mark.parametrize(
    ("typed", "pattern", "reason"),
    [
        ("ins Gras beißen", None, "No German sentence of the corpus has “in”, “Gras” and “beißen” together."),
        (
            "den Löffel abgeben",
            None,
            "Only 1 sentence has “Löffel” and “abgeben”, in some form. An expression is ranked only if it occurs 5",
        ),
        (
            "Herzen liegen",
            None,
            "26 sentences have “Herzen” and “liegen”, in some form. The ranking has these words only within",
        ),
        ("Löffel", None, "A single word is no expression."),
        ("am Herzen liegen", "NP-V", "It is ranked as PP-V."),
        ("care about", None, "It is in a translation of:\n  am Herzen liegen"),
    ],
)
def test_a_miss_gives_its_true_reason(results, typed, pattern, reason):
    with pytest.raises(NotFoundError) as miss:
        results.entry(typed, pattern)
    assert reason in str(miss.value)
    assert ("min_frequency" in str(miss.value)) == reason.startswith("Only")


def test_a_miss_names_the_settings_and_the_release_that_had_it(tmp_path):
    left = {"change": "left", "pattern": "PP-V", "lemmas": "auf Herz liegen", "expression": "auf dem Herzen liegen"}
    sentences = TABLES["sentences"].replace(" am ", " auf dem ", regex=True)
    tables = TABLES | {"sentences": sentences, "changes": pd.DataFrame([left | {"previous_rank": 7}])}
    with pytest.raises(NotFoundError, match=r"had it, as number 7 of PP-V.*limit the ranking by `candidates.top`"):
        open_results(publish(tmp_path, tables, candidates={"top": 9})).entry("liegt auf dem Herzen")


@given(st.text(max_size=30))
def test_any_text_can_be_searched(results, typed):
    assert results.search(typed)[["pattern", "lemmas"]].duplicated().sum() == 0


@given(st.lists(st.integers(0, 8)), st.integers(1, 9))
def test_rows_are_taken_from_chunks_as_arrow_takes_them(numbers, size):
    table = pa.Table.from_batches(pa.Table.from_pandas(RANKINGS[["lemmas"]]).to_batches(size))
    assert rows_at(table, numbers).equals(table.take(pa.array(numbers, pa.int64())))


def test_a_miss_names_the_part_that_is_ranked(tmp_path):
    sentences = TABLES["sentences"].replace(" am ", " sehr am ", regex=True)
    with pytest.raises(NotFoundError, match=r"25 sentences have .* only a part of it: “am Herzen liegen”"):
        open_results(publish(tmp_path, TABLES | {"sentences": sentences})).entry("sehr am Herzen liegen")


def test_a_ranked_piece_hides_no_entry(tmp_path):
    names = ["turn a blind eye to sth", "turn a blind eye"]
    rankings = RANKINGS.head(2).assign(lemmas=["turn a blind eye to", "turn blind eye"], expression=names)
    results = open_results(publish(tmp_path, {"rankings": rankings}, language="en"))
    assert results.find("turned a blind eye to")["expression"].tolist() == names[::-1]
    assert results.find(names[0])["expression"].tolist() == names
