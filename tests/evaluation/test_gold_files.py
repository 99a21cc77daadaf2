import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.store import sheet_reader
from idiom_spark.store.sheet_writer import write_table

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
CLEAN = "expression\tlabel\nÖl gießen\tidiom\nRat geben\tsvc\nBrot kaufen\tother\n"
ENTRIES = [["Öl gießen", "idiom"], ["Rat geben", "svc"], ["Brot kaufen", "other"]]


def read(folder, content, name="gold.csv", **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_gold(folder / name, **options)


def labels(gold):
    return gold.entries[["expression", "label"]].to_numpy().tolist()


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "sep=;\n" + CLEAN.replace("\t", ";"),
        CLEAN.replace("\t", " , "),
        '"My list, second try\n\n' + CLEAN.replace("\n", "\t\t\n\t\t\n"),
        CLEAN.replace("expression\tlabel", " Expression \tLABEL").replace("idiom", "I").replace("svc", "SVC "),
        CLEAN.replace("Ö", "O\u0308").replace(" ", "\u00a0"),
        CLEAN + "\ufeff" + CLEAN,
        CLEAN.replace("idiom", "Idiom.").replace("svc", "ｓｖｃ") + "Ei legen\tNA\n",
    ],
)
def test_a_saved_file_reads_like_the_clean_one(tmp_path, text):
    assert labels(read(tmp_path, text)) == ENTRIES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected a header, found nothing"),
        ("Rat geben\tsvc\n", "line 1: expected a header, found 'Rat geben"),
        ("expression,label\n", "no row under the header is labelled"),
        ("Title\n\nexpression,label\n\nRat geben,maybe\n", "line 5: unknown label `maybe` for `Rat geben`"),
        ('expression,label,note\nRat geben,s,"two\nlines"\nEi legen,?\n', "line 4: unknown label"),
        ("expression,label\n,idiom\n", "line 2: found a judgement but no expression"),
        ("expression,label,Label\n", "line 1: two columns are named `label`"),
        ("expression,label\nRat geben,s\nRat geben,i\n", "line 3: `Rat geben` is judged differently in line 2"),
        ('expression,label\n"Rat geben,s\nEi legen,i\n', "line 2: a quotation mark"),
        ('expression,label\n"Rat geben,s\nEi, legen",i\n', "line 2: a quotation mark"),
        ('expression,label\n"Rat geben,s\nEi legen",i\n', "line 2: a quotation mark"),
        ("expression,idiomaticity\ntea cup,3,5\n", "line 2: found 3 cells, but the header has 2"),
        ("expression,idiomaticity\ntea cup,inf\n", "line 2: the idiomaticity `inf` is not a number"),
        ("expression,idiomaticity,compositionality\ntea cup,1,4\n", "line 2: both"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"gold\.csv.*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_must_be_named(tmp_path, encoding, line):
    with pytest.raises(InputError, match=rf"line {line}: this is not utf-8 text.\n.*--encoding"):
        read(tmp_path, CLEAN.encode(encoding))
    assert labels(read(tmp_path, CLEAN.encode(encoding), encoding=encoding)) == ENTRIES


def test_an_unknown_encoding_is_a_wrong_argument(tmp_path):
    with pytest.raises(ConfigError, match="`klingon` is not a text encoding"):
        read(tmp_path, CLEAN, encoding="klingon")


def test_grades_are_signed_so_that_high_is_idiomatic(tmp_path):
    gold = read(tmp_path, "expression;Compositionality\ntea cup;4,5\nred tape;0.25\nhot air;\n")
    assert (gold.entries["grade"].tolist(), gold.unlabelled) == ([-4.5, -0.25], 1)


def test_the_table_is_found_in_a_workbook(tmp_path):
    rows = [["Round one"], [], [None, "Expression", "Label"], *([None, *entry] for entry in ENTRIES)]
    gold = read_gold(save_workbook(tmp_path / "gold.xlsx", Help=[["Read me"]], Labels=rows))
    assert (labels(gold), gold.entries["line"].tolist()) == (ENTRIES, [4, 5, 6])
    with pytest.raises(InputError, match="the worksheets One, Two each hold a table"):
        read_gold(save_workbook(tmp_path / "gold.xlsx", One=rows, Two=rows))


@pytest.mark.parametrize(("name", "message"), [("gold.xlsx", "not a readable workbook"), ("gold.ods", "as xlsx")])
def test_other_formats_are_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, CLEAN, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv cannot be read"):
        read_gold(tmp_path / "absent.tsv")


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_MEGABYTES", "MAX_UNPACKED_MEGABYTES"])
def test_size_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sheet_reader, limit, 0)
    with pytest.raises(InputError, match="over the limit of 0"):
        read_gold(save_workbook(tmp_path / "gold.xlsx", Labels=[["expression", "label"], *ENTRIES]))


words = st.text('aßЖب=+-@",;|#', min_size=1, max_size=4)
entries = st.dictionaries(
    st.lists(words, min_size=1, max_size=3).map(" ".join), st.sampled_from(["idiom", "svc", "other"]), min_size=1
)


@quick
@given(entries, st.sampled_from("\t;,|"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff", "Title\n\n"]))
def test_any_dialect_gives_the_same_entries(tmp_path_factory, entries, separator, line_end, start):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(
        [("expression", "label"), *entries.items()]
    )
    assert dict(labels(read(tmp_path_factory.getbasetemp(), start + text.getvalue()))) == entries


@quick
@given(entries, st.sampled_from(["csv", "tsv", "xlsx"]))
def test_what_is_written_reads_back(tmp_path_factory, entries, suffix):
    path = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    write_table(pd.DataFrame(entries.items(), columns=["expression", "label"]), path, overwrite=True)
    assert dict(labels(read_gold(path))) == entries


@quick
@given(st.text('is ,"\n\r\0\ufeff', max_size=20))
def test_any_text_gives_entries_or_a_message(tmp_path_factory, text):
    try:
        gold = read(tmp_path_factory.getbasetemp(), f"expression,label\n{text}")
    except InputError as error:
        assert "gold.csv" in str(error)
    else:
        assert set(gold.entries["label"]) <= {"idiom", "svc"}
