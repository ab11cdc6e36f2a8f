import numpy as np
import pytest
from benchmarks.plain_gssl import p_values
from scipy import stats

from labelled_views import planted, view
from omigraph.classify.splits import cross_validation
from omigraph.preprocessing import selection


@pytest.mark.parametrize("sizes", [[30, 14], [20, 12, 9]])
def test_all_folds_at_once_equal_scipy_fold_by_fold(sizes, monkeypatch):
    monkeypatch.setattr(selection, "BLOCK_CELLS", 1)
    (first, _), y = planted(sizes, features=300)
    values, exact = first.values, first.values.astype(float)
    labellings = [split.labelling(y) for split in cross_validation(y, 5, [1, 2], 0)]
    statistics = selection.f_statistics(values, labellings)
    passed = selection.selected_columns(values, labellings, 0.05)
    best = selection.selected_columns(values, labellings, top=7)
    for number, seen in enumerate(labellings):
        groups, p = [exact[seen == label] for label in range(len(sizes))], p_values(exact, seen)
        assert statistics[number] == pytest.approx(stats.f_oneway(*groups)[0], rel=1e-4, abs=1e-5)
        assert passed[number].tolist() == np.flatnonzero(p < 0.05).tolist()
        assert best[number].tolist() == sorted(np.argsort(p)[:7])


def test_a_feature_constant_in_the_fold_is_ignored_and_a_perfect_one_is_first():
    y = np.array([0, 1] * 50 + [-1] * 3)
    constant, noise = np.where(y < 0, 7.3, 0.1), np.random.default_rng(0).normal(size=len(y))
    values = view("v", np.column_stack([constant, noise, y])).values
    statistics = selection.f_statistics(values, [y])[0]
    assert statistics[0] == 0 and np.isfinite(statistics).all()
    assert selection.strongest(statistics, 5).tolist() == [2, 1, 0]


def test_a_view_is_never_left_empty():
    (first, _), y = planted([10, 10])
    one_each = np.where(
        np.arange(20) == np.argmax(y), 1, np.where(np.arange(20) == y.argmin(), 0, -1)
    )
    strict, untestable, one_class = selection.selected_columns(
        first.values, [y, one_each, y - 1], 1e-15
    )
    assert strict.tolist() == [p_values(first.values, y).argmin()]
    assert len(untestable) == len(one_class) == 40
