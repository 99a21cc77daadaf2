import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.evaluation.agreement import cohen_kappa, fleiss_kappa
from idiom_spark.evaluation.votes import majority_gold, read_votes
from tests.evaluation.releases import publish


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheets(**people):
    """A sheet per person, from a letter per expression; a space is an empty cell."""
    for person, letters in people.items():
        rows = [f"phrase {number},{letter}\n" for number, letter in enumerate(letters)]
        Path(f"{person}.csv").write_text("expression,label\n" + "".join(rows))
    return [f"{person}.csv" for person in people]


def test_fleiss_kappa_of_wikipedias_worked_example():
    counts = [
        [0, 0, 0, 0, 14],
        [0, 2, 6, 4, 2],
        [0, 0, 3, 5, 6],
        [0, 3, 9, 2, 0],
        [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0],
        [3, 2, 6, 3, 0],
        [2, 5, 3, 2, 2],
        [6, 5, 2, 1, 0],
        [0, 2, 2, 3, 7],
    ]
    assert fleiss_kappa(np.array(counts)) == pytest.approx(0.210, abs=5e-4)


@pytest.mark.parametrize(
    ("cells", "kappa"), [([20, 5, 10, 15], 0.4), ([45, 15, 25, 15], 0.1304), ([25, 35, 5, 35], 0.2593)]
)
def test_cohen_kappa_of_wikipedias_worked_examples(cells, kappa):
    first, second = (pd.Series(np.repeat(list(answers), cells)) for answers in ("yynn", "ynyn"))
    assert cohen_kappa(first, second) == pytest.approx(kappa, abs=5e-5)


def test_agreement_worked_by_hand(capsys):
    assert main(["agree", *sheets(a="iisoi", b="isso "), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    apart, merged = result["results"]
    assert result["labelled"] == {"a": 5, "b": 4}
    assert (apart["expressions"], apart["agreement"]) == (4, 3 / 4)
    assert apart["cohen_kappa"] == pytest.approx((3 / 4 - 5 / 16) / (1 - 5 / 16))
    assert apart["fleiss_kappa"] == pytest.approx((3 / 4 - 22 / 64) / (1 - 22 / 64))
    assert (merged["agreement"], merged["cohen_kappa"], merged["fleiss_kappa"]) == (1, 1, 1)


def test_kappa_is_undefined_where_everything_has_one_label(capsys):
    assert main(["agree", *sheets(a="ii", b="ii")]) == 0
    assert "(all) apart 2 1.00 - -" in " ".join(capsys.readouterr().out.split())


def test_majority_and_ties():
    gold = majority_gold(read_votes(sheets(a="iiii ", b="iiss ", c="iso s")), tie_breaker="c").fillna("")
    assert gold[["label", "votes", "voters", "decided"]].to_numpy().tolist() == [
        ["idiom", 3, 3, "unanimous"],
        ["idiom", 2, 3, "majority"],
        ["other", 1, 3, "tie-breaker"],
        ["", 0, 2, "undecided"],
        ["svc", 1, 1, "one vote"],
    ]


def test_case_is_ignored_unless_a_sheet_tells_two_expressions_apart_by_it():
    Path("a.csv").write_text("expression,label\nRat geben,s\nArm machen,i\narm machen,o\n")
    Path("b.csv").write_text("expression,label\narm machen,o\nRAT GEBEN,i\n")
    votes = read_votes(["a.csv", "b.csv"]).fillna("")
    assert votes.to_numpy().tolist() == [["svc", "idiom"], ["idiom", ""], ["other", "other"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv", "two people or more"),
        ("a.csv ./a.csv", "given twice"),
        ("a.csv typo.csv", "typo.csv, line 3: unknown label `x` for `phrase 1`"),
        ("a.csv b.csv apart.csv", "apart.csv: no expression that is labelled here"),
        ("a.csv b.csv --to gold.tsv", "tied for 1 of the expressions, such as `phrase 1`"),
        ("a.csv b.csv --to gold.tsv --tie-breaker c", "Choose from: a, b"),
        ("a.csv b.csv --to a.csv --force", "is one of the sheets"),
        ("a.csv b.csv --to typo.csv", "exists"),
    ],
)
def test_mistakes_are_explained(capsys, arguments, message):
    sheets(a="is", b="io", typo="ix", apart="  i")
    assert main(["agree", *arguments.split()]) != 0
    assert message in capsys.readouterr().err
    assert not Path("gold.tsv").exists()


def test_the_round_from_export_to_evaluate(tmp_path, capsys):
    publish(tmp_path)
    assert main(["export", ".", "--to", "first.xlsx"]) == main(["export", ".", "--to", "second.csv"]) == 0
    book = openpyxl.load_workbook("first.xlsx")
    for cell, label in zip(book.active["B"][1:], "ioosoii", strict=True):
        cell.value = label
    book.save("first.xlsx")
    second = pd.read_csv("second.csv").assign(label=list("IOOSOSI"))
    second.drop(columns="lemmas")[::-1].to_csv("second.csv", sep=";", index=False, lineterminator="\r\n")

    assert main(["agree", "second.csv", "first.xlsx", "--to", "gold.tsv", "--tie-breaker", "first.xlsx"]) == 0
    assert "6 unanimous, 1 tie-breaker" in capsys.readouterr().out
    assert "PP-V\tin Frage stellen\tin Frage stellen\tidiom" in Path("gold.tsv").read_text(encoding="utf-8")
    assert main(["evaluate", ".", "--gold", "gold.tsv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["gold"]["labels"] == {
        "idiom": {"entries": 3, "matched": 3},
        "svc": {"entries": 1, "matched": 1},
        "other": {"entries": 3, "matched": 3},
    }
