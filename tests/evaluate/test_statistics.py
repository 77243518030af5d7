import numpy as np
import pytest
from scipy import stats

from core.evaluate.statistics import holm, summarise, wilcoxon


def test_holm_by_hand():
    assert holm(np.array([[0.01, 0.04], [0.03, 0.005]])) == pytest.approx(np.array([[0.03, 0.06], [0.06, 0.02]]))
    assert holm(np.array([0.6, 0.9])).tolist() == [1, 1]


def test_wilcoxon_by_hand():
    """Five gains out of five have a two-sided chance of 2 in 32. The sixth pair is equal."""
    values = np.array([[1, 2, 3, 4, 5, 0], [0, 0, 0, 0, 0, 0]], float).T
    assert wilcoxon(values, np.zeros((6, 2))) == pytest.approx([2 / 32, 1])


def test_the_mean_is_over_folds_and_users_are_matched_across_them():
    summary = summarise([np.array([3, 7]), np.array([7])], [np.array([[0.0], [1.0]]), np.array([[0.4]])])
    assert summary.means == pytest.approx([0.45])
    assert summary.by_user[:, 0] == pytest.approx([0, 0.6])


@pytest.mark.parametrize("folds", [1, 5])
def test_repeating_the_same_users_does_not_narrow_the_t_interval(folds):
    values = np.random.default_rng(0).random((40, 1))
    summary = summarise([np.arange(40)] * folds, [values] * folds)
    low, high = stats.ttest_1samp(values[:, 0], 0).confidence_interval()
    assert summary.margins == pytest.approx([(high - low) / 2])
