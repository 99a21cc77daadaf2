import openpyxl
import pandas as pd
import pytest

from idiom_spark.cli import main
from tests.evaluation.releases import RANKINGS, publish

HERZ = {"pattern": "PP-V", "lemmas": "an Herz legen"}
TRANSLATIONS = pd.DataFrame({**HERZ, "language": "en", "translation": ["urge", "recommend"], "rank": [2, 1]})
EXAMPLES = pd.DataFrame(
    {**HERZ, "language": "en", "rank": [2, 1], "source": ["Zwei.", "Eins."], "target": ["2.", "1."]}
)
FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1+1", "#N/A", "bell\x07"]

IN_ORDER = RANKINGS.assign(expression=FORMULAS, pattern="PP-V", score=range(7, 0, -1))


def exported(out, *options):
    assert main(["export", str(out), "--to", str(out / "sheet.tsv"), "--force", *options]) == 0
    return pd.read_csv(out / "sheet.tsv", sep="\t", dtype=str, keep_default_na=False)


def test_the_sheet_is_one_list_by_idiom_score(tmp_path, monkeypatch, capsys):
    publish(tmp_path, RANKINGS.assign(idiom_score=[3, 0, 1, 0, 2, 0, 4]))
    best = ["Weiche stellen", "an Herz legen", "in Frage stellen", "zu Schluss kommen"]
    assert exported(tmp_path, "--limit", "4")["lemmas"].tolist() == best
    assert exported(tmp_path, "--top", "1")["lemmas"].tolist() == best[:2]
    assert exported(tmp_path, "--kind", "svc,name")["lemmas"].tolist() == best[3:]
    monkeypatch.setattr("idiom_spark.cli.export.MAX_ROWS", 3)
    assert exported(tmp_path)["lemmas"].tolist() == best[:3]
    assert "the best 3 of 7" in capsys.readouterr().out


def test_the_sheet_has_first_translations_and_an_example(tmp_path):
    sheet = exported(publish(tmp_path, translations=TRANSLATIONS, examples=EXAMPLES), "--top", "1")
    assert sheet[["expression", "label", "translations_en", "example", "example_translation"]].to_numpy().tolist() == [
        ["ans Herz legen", "", "recommend / urge", "Eins.", "1."],
        ["Brot kaufen", "", "", "", ""],
    ]
    assert exported(tmp_path, "--pattern", "NP-V")["lemmas"].tolist() == ["Brot kaufen", "Weiche stellen"]


def test_a_blind_sheet_does_not_give_the_ranking_away(tmp_path):
    blind, ranked = exported(publish(tmp_path), "--blind"), exported(tmp_path)
    assert list(blind.columns) == ["expression", "label", "pattern", "frequency", "note", "lemmas"]
    assert list(blind["lemmas"]) != list(ranked["lemmas"])
    assert sorted(blind["lemmas"]) == sorted(ranked["lemmas"])


def test_no_cell_of_a_workbook_is_a_formula(tmp_path):
    publish(tmp_path, IN_ORDER)
    assert main(["export", str(tmp_path), "--to", str(tmp_path / "sheet.xlsx")]) == 0
    sheet = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active
    assert [cell.value for cell in sheet["A"][1:]] == ["=1+1", "+1", "-2+3", "@SUM(A1)", "=1+1", "#N/A", "bell"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert sheet["D2"].value == 30


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_cell_of_a_text_sheet_is_a_formula(tmp_path, suffix, separator):
    publish(tmp_path, IN_ORDER)
    assert main(["export", str(tmp_path), "--to", str(tmp_path / f"sheet.{suffix}"), "--top", "5"]) == 0
    written = pd.read_csv(tmp_path / f"sheet.{suffix}", sep=separator)["expression"]
    assert written.tolist() == ["'=1+1", "'+1", "'-2+3", "'@SUM(A1)", "'=1+1"]


def test_a_sheet_is_replaced_only_by_force(tmp_path, capsys):
    sheet = publish(tmp_path) / "sheet.tsv"
    sheet.write_text("a week's work")
    assert main(["export", str(tmp_path), "--to", str(sheet)]) == 2
    assert "--force" in capsys.readouterr().err
    assert sheet.read_text() == "a week's work"
    assert main(["export", str(tmp_path), "--to", str(sheet), "--force"]) == 0
    assert "ans Herz legen" in sheet.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.ods", [], "End it in .xlsx"),
        ("a.csv", ["--min-frequency=99"], "no candidate"),
        ("a.tbx", ["--blind"], "for sheets"),
        ("a.lift", ["--accepted"], "Review some"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, capsys, name, options, message):
    assert main(["export", str(publish(tmp_path)), "--to", str(tmp_path / name), *options]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / name).exists()
