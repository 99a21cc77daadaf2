"""All text here is model-written."""

import csv
import io
import resource
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiom_spark.classify.folders import write_folders
from idiom_spark.classify.reading import read_paragraphs, read_uses
from idiom_spark.classify.sval import write_sval
from idiom_spark.errors import IdiomSparkError, InputError
from idiom_spark.store.sheet_reader import read_table
from idiom_spark.store.sheet_rows import Dialect, split_rows
from idiom_spark.store.sheet_writer import write_table
from tests.classify.sample import use

CASES = Path(__file__).parents[1] / "cases" / "input"
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def expressions(path):
    return [next(iter(row.cells.values())) for row in read_table(path, [("expression", "entry")])]


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize(
    ("name", "rows"), [("gold.tsv", 4), ("idioms.tsv", 4), ("ditto.tsv", 5)], ids=["gold", "idioms", "ditto"]
)
def test_stray_quotation_marks_swallow_no_rows(tmp_path, name, rows, separator):
    text = (CASES / "gold-stray-quotes" / name).read_text(encoding="utf-8")
    (tmp_path / "a.csv").write_text(text.replace("\t", separator), encoding="utf-8")
    assert expressions(tmp_path / "a.csv") == [line.split("\t")[0] for line in text.splitlines()[1 : rows + 1]]


def test_an_unquoted_cell_may_open_with_a_quotation():
    first, second = read_table(CASES / "gold-leading-quote" / "gold.tsv", [["example"]])
    assert (first.cells["example"], second.line) == ('"Das lege ich dir ans Herz", sagte sie.', 3)


def test_a_list_of_one_column_is_refused_at_its_stray_mark(tmp_path):
    (tmp_path / "a.csv").write_text('entry\nRat geben\n"Ei legen\nMut fassen"\n')
    with pytest.raises(InputError, match="line 3: a quotation mark"):
        expressions(tmp_path / "a.csv")


@quick
@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", '"d', 'e"', '"', '"f" g']), min_size=3, max_size=3), min_size=1),
    st.sampled_from("\t,;"),
)
def test_each_unquoted_line_stays_a_row(rows, separator):
    assert [row.cells for row in split_rows(list(map(separator.join, rows)), Dialect(separator, 3))] == rows


@quick
@given(
    st.lists(st.lists(st.sampled_from(["a", "b, c; d", 'e "f"', "g,\nh, 1,5", "i\n\nj", ""]), min_size=3, max_size=3)),
    st.sampled_from("\t,;"),
)
def test_what_a_spreadsheet_quotes_stays_one_cell(rows, separator):
    rows, saved = [["x", *row] for row in rows], io.StringIO()
    csv.writer(saved, delimiter=separator, lineterminator="\n").writerows(rows)
    assert [row.cells for row in split_rows(saved.getvalue().splitlines(), Dialect(separator, 4))] == rows


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_no_character_breaks_a_sheet(tmp_path, suffix):
    written = ["Fa\uffffden\x0cverlieren", "Ball\x01 \ufffewer\udcfffen"]
    write_table(pd.DataFrame({"expression": written, "label": ""}, dtype=object), tmp_path / f"a.{suffix}")
    assert expressions(tmp_path / f"a.{suffix}") == ["Faden verlieren", "Ball werfen"]


def test_no_character_breaks_xml(tmp_path):
    uses = [use("Es\x0b<b>fiel</b>\uffff\x01aus.", "aus\ufffefallen", "literal", "a\udcff\x02")]
    write_sval(uses, tmp_path / "sval", "de")
    write_folders(uses, tmp_path / "folders")
    texts = ["".join(ElementTree.parse(path).getroot().itertext()).split() for path in sorted(tmp_path.rglob("*.xml"))]
    assert texts == [["Es", "fiel", "aus."], ["es", "aus_fallen", "aus"]]


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_write_that_fails_changes_nothing(tmp_path):
    (tmp_path / "a.csv").write_text("labelled")
    (tmp_path / "empty").mkdir()
    uses = [use("<b>x</b>", "a", "literal"), use("<b>x</b> " + "y" * 1000, "b", "literal")]
    for write in (
        lambda: write_table(pd.DataFrame({"label": ["x"] * 1000}), tmp_path / "a.csv", overwrite=True),
        lambda: write_folders(uses, tmp_path / "new"),
        lambda: write_sval(uses, tmp_path / "empty", "de"),
    ):
        with pytest.raises(IdiomSparkError, match="cannot be written: File too large"), files_limited_to(500):
            write()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "empty"]
    assert (tmp_path / "a.csv").read_text() == "labelled"


def test_uses_lose_their_markup_but_not_their_marks(tmp_path):
    (tmp_path / "a.tsv").write_text("a\tx y\ti\t<i>Tom &amp; <b>Anna</b></i><br>a < b\n")
    assert read_uses(tmp_path / "a.tsv")[0].tagged() == "Tom & <b>Anna</b> a < b"
    (tmp_path / "a.txt").write_text("<!-- one\ntwo -->\n<p>Tom &amp; <b>Anna</b></p>\n")
    assert read_paragraphs(tmp_path / "a.txt") == [(3, "Tom & Anna")]
