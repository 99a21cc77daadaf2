import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from idiom_spark.classify import features
from idiom_spark.classify.calibration import platt
from idiom_spark.classify.labelling import train, training_uses, without_labels
from idiom_spark.classify.learners import Kernel, frobenius_distance, spectral_distance
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.methods import TRAINED, Given, choose
from idiom_spark.classify.model import Model
from idiom_spark.classify.scoring import calibration_error, evaluate_labels
from idiom_spark.classify.space import Vocabulary, read_vectors
from idiom_spark.errors import ConfigError, InputError
from tests.classify.sample import ABSTRACT, CONCRETE, planted, use

SEEN = ("ins Wasser fallen", "auf dem Tisch liegen")


def labels(probabilities):
    return np.where(probabilities >= 0.5, "idiomatic", "literal").tolist()


@pytest.fixture
def vectors(tmp_path):
    """The expressions' nouns lie among the concrete words."""
    chance, lines = np.random.default_rng(0), []
    for axis, words in enumerate(([*CONCRETE, "Wasser", "Tisch", "Bord"], ABSTRACT)):
        lines += [" ".join([word, *map(str, np.eye(4)[axis] + chance.normal(0, 0.1 + axis / 2, 4))]) for word in words]
    (tmp_path / "words.vec").write_text("\n".join(lines), encoding="utf-8")
    return read_vectors(tmp_path / "words.vec", lexis_of("de"))


@pytest.mark.parametrize("method", [name for name in TRAINED if name != "encoder"])
def test_each_trained_method_learns_planted_topics_and_is_saved_without_pickle(method, tmp_path):
    model, uses = train(method, planted(30, SEEN), "de"), planted(15, SEEN, seed=1)
    probabilities = model.probabilities(uses, "de")
    assert np.mean([found == each.label for found, each in zip(labels(probabilities), uses, strict=True)]) >= 0.9
    model.save(tmp_path / "model.npz")
    assert (Model.load(tmp_path / "model.npz").probabilities(uses, "de") == probabilities).all()


@pytest.mark.parametrize("method", ["words", "katz"])
def test_what_is_learned_carries_over_to_an_unseen_expression(method):
    uses = planted(9, ["über Bord gehen"], seed=1)
    assert labels(train(method, planted(30, SEEN), "de").probabilities(uses, "de")) == [each.label for each in uses]


def test_the_order_of_the_training_set_does_not_matter():
    first, second = (train("words", uses, "de") for uses in (planted(9), planted(9)[::-1]))
    assert (first.probabilities(planted(3), "de") == second.probabilities(planted(3), "de")).all()


def test_labels_that_mean_nothing_give_the_base_rate():
    shuffled = np.random.default_rng(0).permutation([each.label for each in planted(60)])
    model = train(
        "words", [replace(each, label=label) for each, label in zip(planted(60), shuffled, strict=True)], "de"
    )
    assert model.probabilities(planted(10, seed=1), "de") == pytest.approx(2 / 3, abs=0.15)


def test_platt_recovers_the_odds():
    chance = np.random.default_rng(0)
    scores = chance.normal(5, 10, 20_000)
    prior = chance.normal(0, 2, 20_000)
    is_idiomatic = chance.random(20_000) < expit(0.3 * scores + 0.5 * prior - 1)
    assert platt(scores, is_idiomatic, prior) == pytest.approx((0.3, 0.5, -1), rel=0.1)


@pytest.mark.parametrize("rows", [8000, 50])
def test_the_kernel_learns_what_no_line_separates_whole_or_in_parts(monkeypatch, rows):
    monkeypatch.setattr("idiom_spark.classify.learners.KERNEL_ROWS", rows)
    points, expression = np.random.default_rng(0).normal(size=(400, 2)).astype(np.float32), np.zeros(400, int)
    is_idiomatic = points[:, 0] * points[:, 1] > 0
    scores = Kernel().score(Kernel().fit(points[:200], expression[:200], is_idiomatic[:200]), points, expression)
    assert np.mean((scores > 0) == is_idiomatic) > 0.85


def test_a_file_with_a_pickle_is_no_model(tmp_path):
    np.savez(tmp_path / "model.npz", about=np.array([{}], object))
    zipfile.ZipFile(tmp_path / "empty.npz", "w").close()
    for name in ("model.npz", "empty.npz", "missing.npz"):
        with pytest.raises(InputError, match="is not a model"):
            Model.load(tmp_path / name)


def test_training_needs_both_labels():
    with pytest.raises(InputError, match="0 literal and 4 idiomatic"):
        training_uses([each for each in planted(6, SEEN[:1]) if each.label == "idiomatic"], "train.tsv")


def test_aharodniks_formulas_by_hand():
    vocabulary = Vocabulary(np.array(["a", "b", "v", "n"], object), np.array([2, 3, 1, 1], np.float32))
    space = (
        [use("a a b <b>v</b> <b>n</b>", "v n")],
        lexis_of("xx"),
        vocabulary,
        np.array([[1, 0], [0.6, 0.8], [0, 1], [0, 1]]),
    )
    assert features.projections(*space, tf=False).toarray()[0] == pytest.approx([0, 0.8 * 3, 0, 0])
    space = *space[:3], space[3][:, ::-1] + [[1, 0], [0, 0], [0, 0], [0, 0]]
    assert features.projections(*space, tf=True).toarray()[0] == pytest.approx([1 * 2 * 2, 0.8 * 3, 0, 0])
    columns = np.array([[1, 1], [1, 1], [0.8, 0.6]]).T
    centred = columns - columns.mean(axis=1, keepdims=True)
    assert features.scatters(*space)[0] == pytest.approx((centred @ centred.T).ravel() / 3)
    diagonal, zero = np.array([[3.0, 0, 0, -4]]), np.zeros((1, 4))
    assert (frobenius_distance(diagonal, zero), spectral_distance(diagonal, zero)) == (5, 4)


def with_varied_literal_forms():
    """Most literal uses have a rare determiner. The last is in the canonical form."""
    uses, words = planted(60, ["auf dem Tisch liegen"]), ["einem", "seinem", "ihrem", "keinem", "deinem"]
    for number in range(0, 57, 3):
        uses[number] = use(uses[number].tagged().replace("dem", words[number % 5]), uses[number].expression, "literal")
    return uses


def test_the_canonical_form_goes_by_form_and_diff_by_context():
    uses = with_varied_literal_forms()
    gold = [each.label for each in uses]
    assert labels(without_labels("canonical", uses, "de")) == [*gold[:57], "idiomatic", *gold[58:]]
    assert labels(without_labels("diff-forms", uses, "de")) == labels(without_labels("cues", uses, "de")) == gold


def test_diff_takes_a_literal_meaning_from_the_single_words():
    others = [use(f"Der Tisch steht am {word} <b>ins</b> <b>Wasser</b> <b>fallen</b>") for word in CONCRETE]
    uses = planted(30, ["auf dem Tisch liegen"])
    alone, beside = (without_labels("diff-words", each, "de")[:30] for each in (uses, uses + others))
    assert set(labels(alone)) == {"idiomatic"}
    assert beside[::3].max() < np.delete(beside, np.s_[::3]).min()


def test_a_literal_use_coheres_with_its_context(vectors):
    probabilities = without_labels("cohesion", planted(9), "de", vectors=vectors)
    assert probabilities[::3].max() < np.delete(probabilities, np.s_[::3]).min()


@pytest.mark.parametrize("method", ["cues", "canonical", "diff-forms", "diff-words", "cohesion"])
def test_one_bare_use_is_enough(method):
    (probability,) = without_labels(method, [use("<b>ins</b> <b>Wasser</b> <b>fallen</b>")], "de")
    assert 0.5 <= probability < 1


def test_the_default_is_the_encoder():
    assert [choose(None, given) for given in (Given(), Given(training=True))] == ["examples", "encoder"]


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("katz", Given(), "needs --train"),
        ("cues", Given(training=True), "does not use --train"),
        ("clusters", Given(), "needs a corpus"),
    ],
)
def test_a_method_says_what_it_lacks(method, given, message):
    with pytest.raises(ConfigError, match=message):
        choose(method, given)


def test_the_figures_by_hand():
    gold = ["literal", "literal", "literal", "idiomatic", "both", "undecidable", "idiomatic", ""]
    called = ["literal", "literal", "idiomatic", "literal", "idiomatic", "idiomatic", None, "literal"]
    names = list("aaaabbbb")
    rows = pd.DataFrame({"id": list("01234567"), "expression": names, "label": called, "method": "cues"})
    rows = rows.assign(probability=0.5, trained=[9] * 4 + [0] * 4)
    result = evaluate_labels(rows, [use("x", names[n], label, str(n)) for n, label in enumerate(gold)], "gold")
    figures = [result["all"][name] for name in ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "brier")]
    assert figures == pytest.approx([5 / 7, (2 / 3 + 3 / 4) / 2, 2 / 3, 2 / 3, 2 / 3, 0.25])
    assert result["all"]["baseline"] == {
        "accuracy": 4 / 7,
        "balanced_accuracy": 0.5,
        "precision": None,
        "recall": 0,
        "f1": 0,
    }
    assert (result["unseen"]["uses"], result["unseen"]["f1"], result["expressions"]["a"]["accuracy"]) == (3, None, 0.5)
    assert calibration_error(np.array([1, 0, 1, 1]), np.array([0.25, 0.25, 1, 1])) == 0.125
