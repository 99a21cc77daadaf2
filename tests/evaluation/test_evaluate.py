import json

import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.evaluation.matching import match_gold
from idiom_spark.evaluation.scoring import Settings, evaluate, precision_recall_curves
from idiom_spark.store.published import open_release
from idiom_spark.text.languages import load_language
from tests.evaluation.releases import RANKINGS, publish

GOLD = """expression,label
ans Herz legen,idiom
zu Schluß kommen,svc
auf Bus warten,other
infrage stellen,idiom
[bold]ins Gras[/x] beißen,idiom
"""
BY_LANGUAGE = pd.DataFrame(
    [("PP-V", "auf Bus warten", "en", 0.1), ("PP-V", "an Herz legen", "en", 0.2), ("PP-V", "an Herz legen", "fi", 0.5)],
    columns=["pattern", "lemmas", "language", "pda"],
)


@pytest.fixture
def out(tmp_path):
    return publish(tmp_path, alignment_scores=BY_LANGUAGE)


def gold_file(folder, text=GOLD):
    (folder / "gold.csv").write_text(text, encoding="utf-8")
    return folder / "gold.csv"


@pytest.fixture
def run(out, capsys):
    def run(*options, gold=GOLD):
        assert main(["evaluate", str(out), "--gold", str(gold_file(out, gold)), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def figure(result, measure="score", target="idiom", metric="average_precision", **where):
    wanted = {"pattern": "PP-V", "language": "combined", "measure": measure, "target": target, "metric": metric} | where
    (found,) = [row for row in result["results"] if wanted.items() <= row.items()]
    return found


def test_figures_worked_by_hand(run):
    result = run("--k", "2,9")
    # By score the listed candidates are idiom, svc, other, idiom; by log-likelihood other, svc, idiom, idiom.
    assert figure(result)["value"] == (1 + 2 / 4) / 2
    assert figure(result)["baseline"] == pytest.approx((1 / 3 + 2 / 4) / 2, abs=1e-6)
    assert figure(result, target="idiom+svc")["value"] == pytest.approx((1 + 1 + 3 / 4) / 3)
    assert figure(result, metric="precision_at_k", k=2)["value"] == 0.5
    assert figure(result, metric="precision_at_k", k=9)["value"] is None
    assert figure(result, target="idiom_vs_svc", metric="roc_auc")["value"] == 0.5
    assert figure(result)["low"] < figure(result)["value"] < figure(result)["high"]


def test_low_measures_are_turned_and_missing_values_rank_last(run):
    result = run()
    assert (figure(result, "pda")["value"], figure(result, "pda")["missing"]) == (1, 1)
    # In English: other, idiom, then a tie of idiom and svc without a value.
    assert figure(result, "pda", language="en")["value"] == pytest.approx((1 / 2 + (2 / 3 + 2 / 4) / 2) / 2, abs=1e-6)


def test_coverage_tells_absent_from_filtered(run):
    coverage = run("--min-frequency", "5")["gold"]
    assert (coverage["entries"], coverage["matched"], coverage["filtered_out"]) == (5, 3, 1)
    assert coverage["labels"]["idiom"] == {"entries": 3, "matched": 1}
    assert [entry["line"] for entry in coverage["unmatched"]] == [6]


def test_unlisted_candidates_count_only_in_the_golds_patterns(run):
    result = run("--unlisted-wrong")
    assert result["patterns"] == {
        "PP-V": {"candidates": 5, "idiom": 2, "svc": 1, "other": 2, "unlisted": 1, "graded": 0}
    }
    assert figure(result)["value"] == (1 + 2 / 5) / 2


def test_patterns_are_averaged_and_an_empty_measure_has_no_figure(run):
    result = run(gold=GOLD + "Brot kaufen,o\nWeichen stellen,i\n")
    assert figure(result, pattern="(mean)")["value"] == (0.75 + 0.5) / 2
    assert figure(result, "pda", pattern="NP-V")["value"] is None


def test_choosing_measures_keeps_the_baseline_and_the_intervals(run):
    chosen = run("--measures", "pda")
    assert {row["measure"] for row in chosen["results"]} == {"pda", "log_likelihood"}
    assert figure(chosen, "log_likelihood") == figure(run(), "log_likelihood")


def test_the_order_of_rows_changes_nothing(tmp_path):
    tied = RANKINGS.assign(score=[1, 1, 1, 0, 0, 0, 0])
    header, *lines = GOLD.splitlines()
    forwards, backwards = (
        evaluate(
            open_release(publish(tmp_path / str(step), tied[::step])),
            read_gold(gold_file(tmp_path, "\n".join([header, *lines[::step]]))),
        )["results"]
        for step in (1, -1)
    )
    assert forwards == backwards


@pytest.mark.parametrize(
    ("column", "options", "sign"),
    [("compositionality", [], 1), ("idiomaticity", [], -1), ("Mean", ["--grade-column=Mean", "--high=literal"], 1)],
)
def test_graded_gold_is_pooled_with_each_compound_once(out, run, column, options, sign):
    rows = [("N-N", "rat race", 9, 4), ("N-N", "tea cup", 9, 2), ("N-N", "bus stop", 9, 1), ("A-N", "red tape", 9, 3)]
    rankings = pd.DataFrame([*rows, ("A-N", "tea cup", 1, 9)], columns=["pattern", "lemmas", "frequency", "score"])
    publish(out, rankings.assign(expression=rankings["lemmas"]), "en", {"score": 1})
    result = run(*options, gold=f"expression,{column}\nrat race,0\nred tape,1\ntea cup,5\nbus stop,4\n")
    spearman = {row["pattern"]: row["value"] for row in result["results"]}
    # One exchange of neighbours: 1 - 6 * 2 / (n³ - n).
    assert spearman == {"N-N": sign * 0.5, "(pooled)": sign * 0.8}


@pytest.mark.parametrize(
    ("row", "lemmas"),
    [
        (",AN HERZ  LEGEN", ["an Herz legen"]),
        (",an das Herz legen", ["an Herz legen"]),
        (",Weichen stellen", ["Weiche stellen"]),
        (",sich ein Brot kaufen", ["Brot kaufen"]),
        (",Maße nehmen", ["Maße nehmen"]),
        (",Frage stellen", []),
        ("pp-v,im Stadt wohnen", ["in Stadt wohnen"]),
        ("NP-V,ans Herz legen", []),
    ],
)
def test_matching(tmp_path, row, lemmas):
    alike = pd.DataFrame({"pattern": "NP-V", "lemmas": ["Masse nehmen", "Maße nehmen"], "frequency": [9, 2]})
    candidates = pd.concat([RANKINGS, alike], ignore_index=True)
    gold = read_gold(gold_file(tmp_path, f"pattern,expression,label\n{row},i\n"))
    assert candidates.loc[match_gold(candidates, gold, load_language("de"))["candidate"], "lemmas"].tolist() == lemmas


def test_the_closest_entry_labels_a_candidate(run):
    assert run(gold="expression,label\nan das Herz legen,o\nan Herz legen,i\n")["patterns"]["PP-V"]["idiom"] == 1


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ("expression,label\nkick bucket,i\n", [], "none of its 1 expressions is in the ranking"),
        ("expression,label\nein Brot kaufen,i\ndas Brot kaufen,o\n", [], "line 3: `das Brot kaufen` is the same"),
        ("expression,idiomaticity\nBrot kaufen,1\n", ["--unlisted-wrong"], "needs labels"),
        (GOLD, ["--measures", "luck"], "no measure `luck`. Choose from: score, log_likelihood, pda"),
        (GOLD, ["--pattern", "PP"], "no pattern `PP`. Choose from: NP-V, PP-V"),
        (GOLD, ["--min-frequency", "99"], "leave no candidate"),
        (GOLD, ["--high", "literal"], "together with"),
        (GOLD, ["--grade-column", "idiomaticity"], "has no numbers"),
    ],
)
def test_mistakes_are_explained(out, capsys, gold, options, message):
    assert main(["evaluate", str(out), "--gold", str(gold_file(out, gold)), *options]) != 0
    assert message in capsys.readouterr().err


def test_the_table_shows_text_as_it_is(out, capsys):
    assert main(["evaluate", str(out), "--gold", str(gold_file(out)), "--resamples", "0", "--k", "2"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "matched 4 of 5 expressions (80%)" in printed
    assert "[bold]ins Gras[/x] beißen" in printed
    assert "score 0.75 0.92 0.50 log_likelihood (baseline) 0.42 0.64 0.00" in printed
    assert "score 0.50 / 1.00" in printed


def test_curves(out):
    curves = precision_recall_curves(open_release(out), read_gold(gold_file(out)), Settings(measures=["score"]))
    curve = curves.query("measure == 'score' and target == 'idiom'")
    assert curve.to_numpy().tolist() == [
        ["PP-V", "combined", "score", "idiom", 1, 0.5, 1.0],
        ["PP-V", "combined", "score", "idiom", 4, 1.0, 0.5],
    ]
