"""The sentences are model-written. A stand-in judges them: a use is literal if its paragraph has a cat."""

import gzip
import json
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from idiom_spark.annotate import Annotator, annotate
from idiom_spark.classify import encoder
from idiom_spark.classify.judge import Judge
from idiom_spark.classify.uses import marks_of
from idiom_spark.cli import main
from idiom_spark.dictionary.cupt import read_marked
from idiom_spark.errors import IdiomSparkError
from idiom_spark.results import open_results
from tests.support import ROOT, conllu

IDIOMS = ["jdn. auf den Arm nehmen", "die Nase (gestrichen) voll haben", "den Verstand verlieren", "ab und zu"]
TEXT = (
    "Sie nahm die Katze auf den Arm.\nEs regnet. Ab und zu hat er die Nase voll & 1 < 2.\nEr hat den Verstand verloren."
)
USES = [
    [1, IDIOMS[0], "4-8 19-22 23-26 27-30", "literal"],
    [2, IDIOMS[3], "11-13 14-17 18-20", None],
    [2, IDIOMS[1], "21-24 28-31 32-36 37-41", "idiomatic"],
    [3, IDIOMS[2], "7-10 11-19 20-28", "idiomatic"],
]
PARSES = conllu(
    "Wir//PRON/2/nsubj kommen//VERB/0/root zum+2 zu//ADP/5/case dem/der/DET/5/det Zug//NOUN/2/obl",
    "Katzen/Katze/NOUN/2/nsubj kommen//VERB/0/root zum+2 zu//ADP/5/case dem/der/DET/5/det Zug//NOUN/2/obl",
)


@pytest.fixture(autouse=True)
def stand_in(monkeypatch, tmp_path):
    monkeypatch.setattr(Judge, "__call__", lambda _, uses: np.array([0.1 if "Katze" in u.text else 0.9 for u in uses]))
    monkeypatch.setattr(encoder, "folder_of", lambda _: tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "idioms.txt").write_text("\n".join(IDIOMS), encoding="utf-8")


def cells(rows, *names):
    own = rows[list(names or ("line", "expression", "marks", "label"))].astype(object)
    return own.where(own.notna(), None).to_numpy().tolist()


def run(*words, source="idioms.txt", out="out"):
    assert main(["annotate", *words, "--expressions", source, "--out", out, "--set", "parser=none"]) == 0
    return pd.read_parquet(f"{out}/annotate/latest/annotations")


def test_each_use_has_its_line_marks_and_label():
    rows = annotate(TEXT, IDIOMS, parser="none")
    assert cells(rows) == USES
    assert cells(rows, "words", "sentence_marks")[1] == ["Ab und zu", "0-2 3-6 7-9"]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("de_core_news_sm"), reason="needs a German spaCy model")
def test_a_parser_finds_the_same():
    assert cells(annotate(TEXT, IDIOMS, "de", parser="de_core_news_sm")) == USES


@pytest.mark.parametrize("text", ["", "\n\n", "...", "Nichts davon steht hier."])
def test_a_text_without_uses_gives_no_rows(text):
    assert annotate(text, IDIOMS, "de", parser="none").shape == (0, 10)


def test_marks_count_from_the_line_of_the_first_word_whatever_the_spacing_and_tags():
    text = "Titel\n\nEs war spät,\n  und er hatte <i>den</i>\nVer\u00adstand\tverloren.\n"
    (row,) = annotate(text, IDIOMS, "de", parser="none").itertuples()
    rest = "\n".join(text.split("\n")[row.line - 1 :])
    assert (row.line, [rest[a:b] for a, b in marks_of(row.marks)]) == (4, ["den", "Ver\u00adstand", "verloren"])


def test_a_use_inside_a_longer_one_is_left_out():
    rows = annotate("Er hat die Nase voll.", ["die Nase voll haben", "Nase haben"], "de", parser="none")
    assert rows["expression"].tolist() == ["die Nase voll haben"]


def test_the_command_publishes_a_table_and_a_page_without_spark(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("idiom_spark.cli.runner.start_spark", None)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(TEXT.replace("\n", "\r\n").encode("utf-8-sig")))
    rows = run("a.txt.gz")
    assert (cells(rows), set(rows["file"])) == (USES, {"a.txt.gz"})
    page = (tmp_path / "out/annotate/latest/annotated.html").read_text(encoding="utf-8")
    assert '<mark class="literal" title="jdn. auf den Arm nehmen: meant literally">nahm</mark> die Katze' in page
    assert "voll</mark> &amp; 1 &lt; 2." in page
    assert "4 uses of 4 of the 4 expressions: 2 idiomatic, 1 literal, 1 not judged" in capsys.readouterr().out
    run("a.txt.gz", "--json")
    assert not json.loads(capsys.readouterr().out)["is_new"]


def test_a_sheet_gives_translations_and_leaves_out_what_is_labelled_other(tmp_path):
    sheet = (
        "Expression;English;Meaning;label\nden Verstand verlieren;lose one's mind;verrückt werden;i\nab und zu;;;o\n"
    )
    (tmp_path / "sheet.csv").write_text(sheet, encoding="utf-8")
    rows = annotate(TEXT, "sheet.csv", "de", parser="none")
    assert cells(rows, "expression", "translations") == [[IDIOMS[2], "en: lose one's mind; verrückt werden"]]


def test_a_release_gives_its_idioms_with_their_translations():
    # Today's example has only guesses for its idioms, and `annotate` prints none.
    out = ROOT / "tests/golden/format-1/rank"
    results = open_results(out)
    best = next(row for row in results.entries(kind="idiom").to_dict("records") if row["translations_en"])
    annotator = Annotator.of(out, parser="none")
    assert set(annotator.search.queries.entry.values) == set(results.entries(kind="idiom")["expression"])
    rows = annotator(results.entry(best["expression"]).examples["source"].iloc[0]).set_index("expression")
    assert rows.loc[best["expression"], "translations"].startswith(f"en: {best['translations_en'][0]}")


def test_parses_are_written_as_cupt_without_the_literal_uses_and_can_be_the_source(tmp_path):
    (tmp_path / "a.conllu").write_text(PARSES, encoding="utf-8")
    (tmp_path / "list.txt").write_text("zum Zug kommen", encoding="utf-8")
    expected = [[1, "4-10 11-14 15-18", "idiomatic"], [8, "7-13 14-17 18-21", "literal"]]
    assert cells(run("a.conllu", "--language", "de", source="list.txt"), "line", "marks", "label") == expected
    cupt = "out/annotate/latest/annotated.cupt"
    (marked,) = read_marked((tmp_path / cupt).read_text(encoding="utf-8").split("\n"), cupt)
    assert (marked.sentence, marked.category, [word.id for word in marked.words]) == (0, "VID", [2, 3, 4, 5])
    assert cells(run("a.conllu", "--language", "de", source=cupt, out="again"), "line", "marks", "label") == expected


@pytest.mark.parametrize(
    ("language", "expression", "sentence", "words"),
    [
        (
            "pl",
            "wziąć pod uwagę",
            "Pod/pod/ADP/2/case uwagę/uwaga/NOUN/4/obl to//PRON/4/obj wzięli/wziąć/VERB/0/root",
            3,
        ),
        ("fr", "prendre une mesure", "mesures/mesure/NOUN/0/root déjà//ADV/3/advmod prises/prendre/VERB/1/acl", 2),
        ("fr", "prendre mesure", "mesure//NOUN/0/root qui//PRON/3/nsubj prend/prendre/VERB/1/acl fin//NOUN/3/obj", 0),
        ("hi", "बात कर", "बात//NOUN/3/obj शुरू//ADJ/3/compound की/कर/VERB/0/root", 0),
        ("hi", "बात कर", "बात//NOUN/3/compound नहीं//PART/3/advmod की/कर/VERB/0/root", 2),
        ("fi", "ottaa huomioon", "Otin/ottaa/VERB/0/root sen/se/PRON/1/obj huomioon/huomio/NOUN/1/obl", 2),
        ("zh", "吃 醋", "吃//VERB/0/root 他//PRON/4/nmod 的//PART/2/case 醋//NOUN/1/obj", 2),
        ("zh", "吃醋", "吃//VERB/0/root 他//PRON/4/nmod 的//PART/2/case 醋//NOUN/1/obj", 2),
        ("en", "put sth. on", "put//VERB/0/root it//PRON/1/obj on//ADP/4/case ice//NOUN/1/obl", 0),
        ("en", "take to", "to//PART/2/mark take//VERB/0/root", 0),
        ("en", "be a man", "men/man/NOUN/2/nsubj are/be/VERB/0/root", 0),
        ("en", "hold someone's hand", "held/hold/VERB/0/root a//DET/3/det hand//NOUN/1/obj", 0),
        ("en", "hold someone's hand", "hold//VERB/0/root Tom//PROPN/4/nmod:poss 's//PART/2/case hand//NOUN/1/obj", 2),
        ("en", "something like", "like//ADP/2/case me//PRON/0/root", 0),
    ],
)
def test_any_language_is_searched_by_its_parses(language, expression, sentence, words):
    rows = annotate(conllu(sentence), [expression], language, parser="none", reading={"labels": "ud"})
    assert [len(marks_of(each)) for each in rows["marks"]] == ([words] if words else [])


def test_without_its_encoder_the_command_warns_and_leaves_the_labels_empty(tmp_path, monkeypatch, capsys):
    def offline(name):
        raise IdiomSparkError(f"the encoder {name} cannot be downloaded")

    monkeypatch.setattr(encoder, "folder_of", offline)
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    assert cells(run("a.txt"), "label") == [[None]] * 4
    assert "no use was judged" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "words", "message"),
    [
        ("a.txt", TEXT.encode("cp1252") + b"\n\xe4", [], "a.txt, line 4"),
        ("a.docx", b"PK\x03\x04", [], "Save it as plain text"),
        ("a.conllu", b"1\tWort\n", [], "a.conllu, line 1"),
        ("a.txt", TEXT.encode(), ["--set", "parsr=none"], "Did you mean `parser`?"),
        ("a.txt", TEXT.encode(), ["--set", "parser=no_such_model"], "pip install|spacy download"),
        ("a.txt", TEXT.encode(), ["--expressions", "lacking.txt"], "lacking.txt does not exist"),
    ],
)
def test_a_mistake_is_named(tmp_path, capsys, name, content, words, message):
    (tmp_path / name).write_bytes(content)
    assert main(["annotate", name, "--expressions", "idioms.txt", "--language", "de", "--out", "out", *words])
    said = capsys.readouterr().err
    assert any(each in said for each in message.split("|"))


@pytest.mark.slow
def test_spark_gives_what_one_process_does(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("idiom_spark.cli.runner.start_spark", lambda *_: spark)
    (tmp_path / "idioms.txt").write_text("\n".join([*IDIOMS, "zum Zug kommen"]), encoding="utf-8")
    (tmp_path / "a.txt").write_text(f"{TEXT}\n" * 400, encoding="utf-8")
    (tmp_path / "b.conllu").write_text(PARSES, encoding="utf-8")
    words = "a.txt", "b.conllu", "--set", "judge=false"
    here, there = run(*words), run(*words, "--conf", "spark.app.name=annotate", out=str(tmp_path / "spark"))
    assert len(here) == 1602
    assert here.equals(there)
    for name in ("annotated.html", "annotated.cupt"):
        assert len({(tmp_path / out / "annotate/latest" / name).read_bytes() for out in ("out", "spark")}) == 1
