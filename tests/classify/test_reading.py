import csv
import gzip
import io
import shutil
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.classify.folders import write_folders
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.reading import read_expressions, read_paragraphs, read_uses, with_marks
from idiom_spark.classify.sheets import write_sheet
from idiom_spark.classify.sval import write_sval
from idiom_spark.cli import main
from idiom_spark.errors import ConfigError, InputError
from tests.classify.sample import use, write

USES = [
    use('" Es <b>fiel</b> <b>ins</b> <b>Wasser</b>, leider; ja.', label="idiomatic", id="a"),
    use('Der Ball <b>fiel</b> <b>ins</b> <b>Wasser</b> . "', label="literal", id="b"),
]
ROWS = [[each.id, each.expression, each.label, each.tagged()] for each in USES]
HEADER = ["ID", "Expression", "Label", "Text"]


def plain(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def quoted(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        plain(ROWS),
        "\ufeff" + plain(ROWS).replace("\n", "\r\n\r\n"),
        "My uses\n\n" + plain(ROWS),
        plain([HEADER, *ROWS]),
        plain([["Title"], *(row[::-1] for row in [HEADER, *ROWS])]),
        quoted(ROWS, "\t"),
        quoted(ROWS, ";"),
        quoted([HEADER, *ROWS], ","),
        quoted([HEADER, *ROWS], "\t").replace(" leider", "\nleider"),
        quoted([HEADER, *ROWS], "\t").replace(" leider", "\tleider"),
    ],
)
def test_a_table_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "uses.tsv").write_text(text, encoding="utf-8", newline="")
    assert read_uses(tmp_path / "uses.tsv") == USES


def test_gzip_and_the_labels_of_konvens(tmp_path):
    (tmp_path / "uses.tsv.gz").write_bytes(gzip.compress(write(tmp_path / "uses.tsv", USES).read_bytes()))
    assert read_uses(tmp_path / "uses.tsv.gz") == USES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected a table of uses"),
        ("Nur ein Satz, ein Text, mehr nicht, nein.\n", "name what to look for with --expression"),
        ("a\tx y\tperhaps\t<b>x</b>\n", "line 1: unknown label `perhaps`"),
        ("a\tx y\ti\t<b>x</b>\nb\tx y\ti\t<b>x\n", "line 2: <b> and </b> do not pair up"),
        ("a\tx y\ti\t<b>x</b>\na\tx y\tl\t<b>x</b>\n", "line 2: the id `a` is also that of line 1"),
        ("a\tx y\ti\t<b>x</b>\nb\tx y\t<b>x</b>\n", "line 2: found no text"),
        ("a\tx y\t<b>x</b>\nb\tx y\ti\t<b>x</b>\n", "line 1: expected a table"),
        ("a\tx y\ti\t<b>x</b>\tmore\n", "line 1: found 5 cells"),
        ("text\nno marks\n", "line 2: name the expression"),
    ],
)
def test_a_bad_table_is_refused_by_its_line(tmp_path, text, message):
    (tmp_path / "uses.tsv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_uses(tmp_path / "uses.tsv")


def test_the_labels_of_the_input_are_ignored(tmp_path):
    path = write(tmp_path / "uses.tsv", [replace(USES[0], label="?")])
    assert read_uses(path, labels=False) == [replace(USES[0], label="")]


words = st.lists(st.text("aßя=&<\"',;|@-", min_size=1, max_size=5).filter(lambda word: word[0] != "'"), max_size=4)


@given(words, words, st.sampled_from(["tsv", "csv", "xlsx", "folders"]))
def test_what_is_written_is_read_back(tmp_path_factory, before, after, kind):
    text = " ".join([*before, "<b>x</b>", *after])
    uses, path = [use(f"Oben.\n{text}\nUnten.", "x y", "literal", "=1")], tmp_path_factory.mktemp("uses") / f"a.{kind}"
    (write_folders if kind == "folders" else write_sheet)(uses, path)
    assert read_uses(path) == uses


def test_a_folder_is_named_after_a_wording_in_another_script(tmp_path):
    for name, text in {
        "na_svoju_golovu/I": "Взял на свою голову.",
        "na_svoyu_golovu/l": "Надел на свою голову.",
    }.items():
        (tmp_path / "ru" / name).mkdir(parents=True)
        (tmp_path / "ru" / name / "1.txt").write_text(text, encoding="utf-8")
    uses = read_uses(tmp_path / "ru")
    assert [(each.expression, each.label) for each in uses] == [("на свою голову", n) for n in ("idiomatic", "literal")]
    assert read_uses(tmp_path / shutil.make_archive(tmp_path / "ru", "zip", tmp_path / "ru")) == uses


def test_folders_stay_inside_their_place_and_replace_nothing(tmp_path):
    write_folders([replace(USES[0], expression="../../x"), replace(USES[1], expression="X")], tmp_path / "new")
    assert sorted(str(file.relative_to(tmp_path)) for file in tmp_path.rglob("*.txt")) == [
        "new/X-2/L/1.txt",
        "new/x/I/1.txt",
    ]
    with pytest.raises(ConfigError, match="exists"):
        write_folders(USES, tmp_path / "new")


def test_sval_is_as_in_the_thesis(tmp_path):
    write_sval([use("Das <b>spielt</b> keine <b>Rolle</b> mehr.", "Rolle spielen", id="<3>")], tmp_path / "sval", "de")
    instance = ElementTree.parse(tmp_path / "sval" / "Rolle_spielen.xml").find("lexelt/instance")
    assert instance.find("answer").attrib == {"instance": "<3>", "senseid": "NOTAG"}
    assert ElementTree.tostring(instance.find("context"), "unicode").split() == [
        *("<context>", "das", "<head>rolle_spielen</head>", "keine", "mehr", "</context>")
    ]


@pytest.mark.parametrize("text", ["a b\r\n\r\nc d\r\na b\r\n", "Title\nNr;Expression\n1;a b\n2;c d\n"])
def test_a_list_of_expressions(tmp_path, text):
    (tmp_path / "list.txt").write_text(text, encoding="utf-8-sig", newline="")
    assert read_expressions(tmp_path / "list.txt") == ["a b", "c d"]


def test_wrapped_lines_make_one_paragraph(tmp_path):
    (tmp_path / "a.txt").write_text("eins\nzwei\n\ndrei\n")
    (tmp_path / "b.txt").write_text("eins\nzwei\n\n")
    assert read_paragraphs(tmp_path / "a.txt") == [(1, "eins zwei"), (4, "drei")]
    assert read_paragraphs(tmp_path / "b.txt") == [(1, "eins"), (2, "zwei")]


def test_from_texts_to_a_sheet_to_labelled_folders(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Erst dies.\nEs regnete.\nDas Fest fiel ins Wasser.\nSchade.\nEnde.\n")
    wanted = ["--expression", "ins Wasser fallen", "--expression", "Luft holen"]
    assert main(["collect", "a.txt", *wanted, "--to", "sheet.xlsx"]) == 0
    assert "Not found: Luft holen" in capsys.readouterr().out
    book = openpyxl.load_workbook("sheet.xlsx")
    assert list(book.active.values)[1:] == [
        (
            "a.txt:3:1",
            "ins Wasser fallen",
            None,
            "Das Fest <b>fiel</b> <b>ins</b> <b>Wasser</b>.",
            "Es regnete.",
            "Schade.",
        )
    ]
    book.active["C2"] = "I"
    book.save("sheet.xlsx")
    assert main(["convert", "sheet.xlsx", "--to", "corpus", "--format", "folders"]) == 0
    entry = tmp_path / "corpus" / "ins_Wasser_fallen" / "I" / "1.txt"
    assert entry.read_text() == "Es regnete.\nDas Fest fiel ins Wasser.\nSchade.\n"


@pytest.mark.slow
def test_the_published_corpora(data):
    dev = read_uses(data / "gold" / "konvens-dev.tsv.gz")
    assert len(dev) == 1488
    assert all(each.marks for each in dev)
    russian = with_marks(read_uses(data / "gold" / "ru-idioms-wiki.zip"), lexis_of("ru"))
    counts = Counter((each.expression, each.label) for each in russian if each.marks)
    assert (counts["с блеском", "idiomatic"], counts["через голову", "literal"]) == (174, 78)
