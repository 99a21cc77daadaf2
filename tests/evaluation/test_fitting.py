import json
import tomllib

import numpy as np
import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.config import Ranking
from idiom_spark.config.signals import SIGNALS
from idiom_spark.evaluation import fitting
from tests.evaluation.releases import publish

SIZE = 150
NAMES = pd.DataFrame({"pattern": "PP-V", "lemmas": [f"an Wort{number} legen" for number in range(SIZE)]})
Z = pd.DataFrame(np.random.default_rng(0).normal(size=(SIZE, len(SIGNALS))), columns=list(SIGNALS)).assign(
    compositionality=0.0
)


def weighted(weights):
    return sum(weight * Z[name] for name, weight in weights.items())


DEFAULT = weighted(Ranking().weights)
# Two signals that the defaults do not use.
LABELS = pd.Series(np.where(Z["t_score"] < 0, "other", np.where(Z["dice"] > 0, "idiom", "svc")))


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(fitting, "RESAMPLES", 100)
    monkeypatch.chdir(tmp_path)
    rankings = NAMES.assign(expression=NAMES["lemmas"], frequency=10, score=DEFAULT)
    publish(tmp_path, rankings, measures={"score": 1}, signals=NAMES.join(Z))

    def run(judgements, *options, column="label", to="weights.toml"):
        NAMES.loc[judgements.index].assign(**{column: judgements}).to_csv("gold.csv", index=False)
        code = main(["fit", ".", "--gold", "gold.csv", "--to", to, *options])
        out, error = capsys.readouterr()
        return code, json.loads(out) if "--json" in options else out + error

    return run


def test_the_preset_holds_what_the_labels_teach(run, tmp_path):
    _, result = run(LABELS, "--json")
    assert [(each["score"], each["verdict"]) for each in result["results"]] == [
        ("score", "better"),
        ("figurativeness", "better"),
    ]
    preset = tomllib.loads((tmp_path / "weights.toml").read_text())
    assert preset == {"ranking": result["ranking"]}
    ranking = Ranking(**preset["ranking"])
    assert max(ranking.weights, key=ranking.weights.get) == "t_score"
    assert max(ranking.figurative_weights, key=ranking.figurative_weights.get) == "dice"
    assert "compositionality" not in ranking.weights
    score = weighted(ranking.weights)
    assert score.std() == pytest.approx(DEFAULT.std(), rel=1e-3)
    assert (score >= ranking.min_score).sum() == (LABELS != "other").sum()


def test_the_default_figure_is_that_of_evaluate(run, capsys):
    _, result = run(LABELS[LABELS != "other"], "--json", "--unlisted-wrong")
    main(["evaluate", ".", "--gold", "gold.csv", "--json", "--unlisted-wrong", "--resamples", "0"])
    figures = {(row["target"], row["metric"]): row["value"] for row in json.loads(capsys.readouterr().out)["results"]}
    assert result["results"][0]["rows"] == SIZE
    assert result["results"][0]["default"] == figures["idiom+svc", "average_precision"]


def test_it_says_when_the_default_is_as_good(run):
    code, text = run(pd.Series(np.where(DEFAULT > 0, "idiom", "other")))
    assert code == 0
    assert "default 1.000" in text
    assert "no better than the default" in text
    assert "figurativeness: not fitted" in text


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_are_not_learned(run, seed):
    _, result = run(pd.Series(np.random.default_rng(seed).choice(["idiom", "other"], 60)), "--json")
    assert result["results"][0]["verdict"] != "better"


def test_grades(run):
    _, result = run(-Z["dice"].round(3), "--json", column="compositionality")
    (figures,) = result["results"]
    assert (figures["metric"], figures["verdict"]) == ("spearman", "better")
    assert figures["fitted"] > 0.9
    passes = weighted(result["ranking"]["weights"]) >= result["ranking"]["min_score"]
    assert passes.sum() == (Ranking().min_score <= DEFAULT).sum()


def test_only_the_seed_moves_the_figures(run):
    first, backwards, reseeded = (
        run(labels, "--json", "--force", "--seed", seed)[1]
        for labels, seed in ((LABELS, "0"), (LABELS[::-1], "0"), (LABELS, "1"))
    )
    assert first == backwards
    assert first["results"] != reseeded["results"]
    assert first["ranking"] == reseeded["ranking"]


def test_fewer_labels_stay_nearer_to_the_default():
    default = np.array([1.0, 0])
    signals = np.random.default_rng(0).normal(size=(2000, 2))
    truth = (signals.sum(axis=1) > 0).astype(float)
    few, many = (fitting.fit_weights(signals[:n], truth[:n], np.zeros(n), default) for n in (20, 2000))
    assert 0 < few[1] / few[0] < 0.3 < 0.8 < many[1] / many[0] < 1


def test_folds_keep_an_entry_together_and_share_out_the_classes():
    rows = pd.DataFrame({"entry": [*range(10), *range(10), *[np.nan] * 15], "truth": [1.0] * 20 + [0.0] * 15})
    fold = fitting.draw_folds(rows, np.random.default_rng(0))
    assert (fold[:10] == fold[10:20]).all()
    assert (np.bincount(fold[:10]).tolist(), np.bincount(fold[20:]).tolist()) == ([2] * 5, [3] * 5)


@pytest.mark.parametrize(
    ("judgements", "column"),
    [(LABELS[:12], "label"), (pd.Series(["idiom"] * 50), "label"), (pd.Series([3] * 50), "idiomaticity")],
)
def test_too_few_judgements(run, tmp_path, judgements, column):
    code, text = run(judgements, column=column)
    assert code == 3
    assert "gold.csv: too few judgements" in text
    assert not (tmp_path / "weights.toml").exists()


def test_no_file_is_overwritten_unasked(run, tmp_path):
    (tmp_path / "weights.toml").write_text("mine")
    assert run(LABELS) == (2, "error: weights.toml exists. Choose another name, or add --force.\n")
    assert run(LABELS, "--force", to="gold.csv")[0] == 2
    assert (tmp_path / "weights.toml").read_text() == "mine"
