from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from idiom_spark.evaluation import metrics

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
values = st.sampled_from([np.nan, -np.inf, -1.0, 0.0, 2.5, np.inf])
short_lists = st.lists(st.tuples(values, st.booleans()), min_size=1, max_size=6)


def ties(values, is_right):
    return metrics.count_ties(metrics.places(values), is_right)


def comparable(value):
    return (0, 0) if np.isnan(value) else (1, value)


def every_order(items):
    """The labels in each order that sorting could give."""
    for shuffled in permutations(items):
        yield [right for _, right in sorted(shuffled, key=lambda item: comparable(item[0]), reverse=True)]


def plain_average_precision(labels):
    return np.mean([np.mean(labels[:rank]) for rank, right in enumerate(labels, start=1) if right])


def test_a_list_worked_by_hand():
    counted = ties([6, 5, 4, 3, 2, 1], [1, 0, 1, 0, 0, 1])
    assert metrics.average_precision(counted) == pytest.approx([(1 / 1 + 2 / 3 + 3 / 6) / 3])
    assert metrics.precision_at(counted, 4) == pytest.approx([2 / 4])
    assert metrics.roc_auc(counted) == pytest.approx([(3 + 2 + 0) / 9])


def test_a_missing_value_ranks_below_minus_infinity():
    assert metrics.average_precision(ties([np.nan, -np.inf], [1, 0])) == pytest.approx([1 / 2])


def test_undefined_figures_are_nan():
    assert np.isnan(metrics.average_precision(ties([1, 2], [0, 0]))).all()
    assert np.isnan(metrics.roc_auc(ties([1, 2], [1, 1]))).all()
    assert np.isnan(metrics.precision_at(ties([1, 2], [1, 1]), 3)).all()


@quick
@given(short_lists.filter(lambda items: any(right for _, right in items)), st.data())
def test_ties_score_the_mean_of_all_their_orders(items, data):
    k = data.draw(st.integers(1, len(items)))
    counted, orders = ties(*zip(*items, strict=True)), list(every_order(items))
    assert metrics.average_precision(counted)[0] == pytest.approx(np.mean([*map(plain_average_precision, orders)]))
    assert metrics.precision_at(counted, k)[0] == pytest.approx(np.mean([order[:k] for order in orders]))


@quick
@given(st.lists(st.integers(0, 5), min_size=1), st.lists(st.integers(0, 5), min_size=1))
def test_auc_is_mann_whitney(right, wrong):
    expected = stats.mannwhitneyu(right, wrong, method="asymptotic").statistic / (len(right) * len(wrong))
    counted = ties(right + wrong, [True] * len(right) + [False] * len(wrong))
    assert metrics.roc_auc(counted)[0] == pytest.approx(expected)


@quick
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=20))
def test_spearman_is_scipys_in_any_order(pairs):
    measure, grades = np.array([(0, 1), (1, 0), *pairs], dtype=float).T
    forwards, backwards = (
        metrics.bootstrap_spearman(metrics.places(measure[::step]), grades[::step], 5, np.random.default_rng(0))
        for step in (1, -1)
    )
    assert forwards[0] == pytest.approx(stats.spearmanr(measure, grades).statistic)
    np.testing.assert_array_equal(forwards, backwards)


def test_resampling_counts_is_resampling_items(monkeypatch):
    monkeypatch.setattr(metrics, "CELLS_PER_BATCH", 50_000)
    random = np.random.default_rng(1)
    is_right = random.random(200) < 0.3
    measure = np.round(is_right + random.normal(size=200), 1)
    (ours,) = metrics.bootstrap_ties(ties(measure, is_right), [metrics.average_precision], 2000, random)
    drawn = random.integers(200, size=(2000, 200))
    plain = [metrics.average_precision(ties(measure[items], is_right[items]))[0] for items in drawn]
    assert len(ours) == 1 + 2000
    assert np.quantile(ours[1:], [0.025, 0.975]) == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.015)


def test_the_curve_has_no_point_inside_a_tie():
    curve = metrics.precision_recall([9, 7, 5, 5, 5, 1], [1, 0, 1, 1, 0, 0])
    assert curve.to_dict("list") == {"rank": [1, 5], "recall": [1 / 3, 1.0], "precision": [1.0, 3 / 5]}
