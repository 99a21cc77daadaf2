"""The entries here are model-written."""

import openpyxl
import pytest

from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.reader import Source, read_entries, read_tagged
from idiom_spark.errors import InputError

DING = """\
# Version :: 1
Kahn {m}; flaches Boot {n} | Kähne {pl}; flache Boote {pl} | einen im Kahn haben [ugs.] :: barge | barges | to be tipsy
ablegen; in See stechen {vi} (Schiff) | ablegend; in See stechend | abgelegt; in See gestochen | er/sie legt ab \
| vom Kai ablegen :: to set sail | setting sail | set sail | he/she sets sail | to leave the quay
"""


def read(folder, name, content, language="de", **source):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [entry[:3] for entry in read_entries(path, Source(language=language, **source), load_lexicon(language))]


def test_a_list_as_people_save_it(tmp_path):
    text = "\ufeff# Redensarten\r\n\r\n  Fuß\u00a0 fassen \r\nden Faden, den man hat, verlieren\r\nFuß fassen"
    assert read(tmp_path, "a.txt", text) == [("Fuß fassen", 3, None), ("den Faden, den man hat, verlieren", 4, None)]
    assert read(tmp_path, "a.txt", "Fuß fassen".encode("cp1252"), encoding="cp1252") == [("Fuß fassen", 1, None)]


def test_a_column_of_a_table(tmp_path):
    assert read(tmp_path, "a.csv", "Liste\nNr;Entry\n1;Fuß fassen\n2;\n") == [("Fuß fassen", 3, None)]
    book = openpyxl.Workbook()
    for row in (["Nr", "Redensart"], [1, "Fuß fassen"]):
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    assert read(tmp_path, "b.xlsx", (tmp_path / "b.xlsx").read_bytes(), column="Redensart") == [("Fuß fassen", 2, None)]


def test_dings_expressions_without_their_inflected_forms(tmp_path):
    assert read(tmp_path, "de-en", DING) == [
        ("flaches Boot", 2, "n"),
        ("einen im Kahn haben", 2, None),
        ("in See stechen", 3, "vi"),
        ("vom Kai ablegen", 3, None),
    ]
    assert read(tmp_path, "de-en", DING.replace(" ", "\u00a0")) == read(tmp_path, "de-en", DING)
    english = [text for text, *_ in read(tmp_path, "de-en", DING, "en")]
    assert english == ["to be tipsy", "to set sail", "to leave the quay"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n# nichts\n", "holds no entries"),
        ("a.txt", "Fuß fassen\tto gain a foothold\n", "line 1: found a tab"),
        ("a.txt", "Mut\nFuß fassen".encode("cp1252"), "line 2: this is not utf-8"),
        ("a.csv", "1;Fuß fassen\n", "must have a column named `entry`"),
        ("a.txt.zip", "", ".zip files are not read"),
        ("de-en", "Kahn :: barge\nBoot\n", "line 2: found 'Boot'"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def test_tagged_entries(tmp_path):
    path = tmp_path / "tags.tsv"
    path.write_text("variant\ttags\nwissen, was zählt\tv pron V\nFuß fassen\t\n", encoding="utf-8")
    assert read_tagged(path, "utf-8") == [(("wissen", "was", "zählt"), ("V", "Pron", "V"))]
    for tags, message in (("N", "line 2: found 2 words and 1 tags"), ("NN V", "line 2: `NN` is not one of")):
        path.write_text(f"variant\ttags\nFuß fassen\t{tags}\n", encoding="utf-8")
        with pytest.raises(InputError, match=message):
            read_tagged(path, "utf-8")
