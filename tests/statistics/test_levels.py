from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from omigraph import InputError
from omigraph.core.parallel import threads
from omigraph.statistics.association import cluster_tests
from omigraph.statistics.levels import level_tests


def hierarchy(n, seed, effect=0.0):
    """Three nested levels, the last with a cluster of two. Survival follows the middle one."""
    rng = np.random.default_rng(seed)
    leaf = np.r_[4, 4, np.arange(n - 2) % 4]
    levels = pd.DataFrame({"k2": leaf % 2, "k4": leaf % 4, "k5": 5 - leaf})
    shift = effect * (leaf % 4 // 2)
    table = pd.DataFrame({"time": np.ceil(rng.exponential(20, n) * np.exp(shift))})
    table = table.assign(event=rng.random(n) < 0.7, age=rng.normal(60, 8, n).round())
    return levels, table.assign(stage=rng.choice(["I", "II", "III"], n))


def test_each_level_has_the_statistic_and_p_of_its_own_test():
    levels, table = hierarchy(90, 0, effect=0.4)
    table.loc[:1, "age"] = np.nan
    found = level_tests(levels, table, table[["age", "stage"]])
    for name, clusters in levels.items():
        alone = cluster_tests(clusters, table, table[["age", "stage"]])
        own = found[found["k"] == int(name[1:])]
        for column in ("statistic", "df", "p_asymptotic", "samples"):
            assert list(own[column]) == pytest.approx(list(alone[column]))
        assert list(own["p_permutation"]) == pytest.approx(list(alone["p_permutation"]), rel=0.25)
    assert (found["p_adjusted"] >= found["p_permutation"]).all()


def test_the_adjusted_p_equals_full_enumeration():
    levels = pd.DataFrame({"k2": [0, 0, 0, 0, 1, 1, 1], "k3": [0, 0, 2, 2, 1, 1, 1]})
    values = np.array([1.0, 2, 4, 6, 3, 5, 7])
    orders = np.array(list(permutations(values)))
    every = [
        stats.kruskal(*(orders[:, own == c] for c in own.unique()), axis=1).statistic.round(9)
        for _, own in levels.items()
    ]
    p = np.array([stats.rankdata(-h, "max") for h in every])
    exact = np.mean(p.min(axis=0) <= p[:, :1], axis=1)
    found = level_tests(levels, None, pd.DataFrame({"x": values}), permutations=50_000)
    assert list(found["p_adjusted"]) == pytest.approx(exact, abs=0.01)


def test_the_p_of_all_levels_is_uniform_under_shuffled_survival():
    runs = [level_tests(*hierarchy(60, seed), permutations=199, seed=seed) for seed in range(200)]
    p = np.array([run.at[0, "p_any_level"] for run in runs])
    assert stats.kstest(p, "uniform").pvalue > 0.01 and np.mean(p <= 0.05) < 0.085
    best = [run["p_permutation"].min() for run in runs]
    assert stats.kstest(best, "uniform").pvalue < 0.001


def test_a_difference_within_the_top_groups_is_found_below_them():
    levels, table = hierarchy(160, 1, effect=1.0)
    found = level_tests(levels, table)
    assert list(found["significant"]) == [False, True, True]
    with threads(3):
        shuffled = level_tests(levels.iloc[::-1, ::-1], table.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shuffled, found)


def test_what_cannot_be_tested_says_why():
    levels, table = hierarchy(40, 0)
    table["event"] = False
    table["age"] = table["age"].where(levels["k2"] == 0)
    notes = level_tests(levels, table, table[["age"]])["note"].fillna("")
    assert list(notes.str.removeprefix("not testable: ")) == [
        *["no events"] * 3, "only one cluster has data", "", "",
    ]  # fmt: skip
    with pytest.raises(InputError, match="not nested"):
        level_tests(levels.assign(k3=np.arange(40) % 3), table)
