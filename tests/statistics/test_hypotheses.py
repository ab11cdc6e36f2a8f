from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from lifelines.statistics import multivariate_logrank_test
from scipy import stats

from omigraph.core.parallel import threads
from omigraph.statistics import hypotheses
from omigraph.statistics.association import cluster_tests
from omigraph.statistics.hypotheses import chi_square, kruskal, logrank


def patients(n, k, seed, effect=0.0):
    rng = np.random.default_rng(seed)
    cluster = rng.permutation(np.arange(n) % k)
    return pd.DataFrame(
        {
            "cluster": cluster,
            "time": np.ceil(rng.exponential(20, n) * np.exp(effect * cluster)),
            "event": rng.random(n) < 0.7,
            "stage": (rng.normal(size=n) + effect * cluster).round().clip(-1, 2).astype(str),
            "age": (rng.normal(60, 8, n) + 8 * effect * cluster).round(),
        }
    )


def ours(test, table, **options):
    if test == "logrank":
        return logrank(table["cluster"], table["time"], table["event"], **options)
    if test == "chi2":
        return chi_square(table["cluster"], table["stage"].to_numpy(str), **options)
    return kruskal(table["cluster"], table["age"], **options)


def theirs(test, table):
    if test == "logrank":
        found = multivariate_logrank_test(table["time"], table["cluster"], table["event"])
        return found.test_statistic, found.p_value
    if test == "chi2":
        counts = stats.contingency.crosstab(table["cluster"], table["stage"]).count
        return stats.chi2_contingency(counts, correction=False)[:2]
    return stats.kruskal(*(part for _, part in table["age"].groupby(table["cluster"])))


every_test = pytest.mark.parametrize("test", ["logrank", "chi2", "kruskal"])


@every_test
@pytest.mark.parametrize(("n", "k"), [(12, 2), (90, 4), (400, 15)])
def test_statistics_equal_lifelines_and_scipy(test, n, k):
    table = patients(n, k, seed=n, effect=0.1)
    found = ours(test, table, cap=0)
    assert (found.statistic, found.p_asymptotic) == pytest.approx(tuple(theirs(test, table)))


@every_test
@pytest.mark.parametrize("effect", [0, 1.2])
def test_permutation_p_equals_full_enumeration(test, effect):
    table = patients(6, 3, seed=3, effect=effect)
    every = [
        theirs(test, table.assign(cluster=labels))[0]
        for labels in set(permutations(table["cluster"]))
    ]
    exact = np.mean(np.array(every) >= theirs(test, table)[0] - 1e-8)
    found = ours(test, table, cap=200_000, enough=None)
    assert found.p_permutation == pytest.approx(exact, abs=4 * np.sqrt(0.25 / 200_000))


def test_drawn_tables_give_fishers_distribution():
    rng = np.random.default_rng(1)
    clusters, levels = rng.random(1000) < 0.3, rng.random(1000) < 0.1
    chance, count = stats.hypergeom(1000, clusters.sum(), levels.sum()), np.arange(levels.sum() + 1)
    beyond = abs(count - chance.mean()) >= abs(np.sum(clusters & levels) - chance.mean()) - 1e-9
    found = chi_square(clusters, levels, cap=200_000, enough=None)
    assert found.p_permutation == pytest.approx(chance.pmf(count)[beyond].sum(), abs=0.005)


def test_the_log_rank_screen_changes_no_count(monkeypatch):
    table = patients(200, 4, seed=2, effect=0.25)
    screened = ours("logrank", table, cap=30_000, enough=None)
    assert screened.p_asymptotic < 0.1 and screened.reached > 0
    monkeypatch.setattr(hypotheses, "_postponed", lambda paired: paired)
    assert ours("logrank", table, cap=30_000, enough=None) == screened


@every_test
def test_permutation_p_is_uniform_under_the_null(test):
    """With a cluster of two, where the chi-square approximation fails."""
    clusters = np.repeat([0, 1, 2], [2, 28, 30])
    p = np.array(
        [
            ours(test, patients(60, 3, seed).assign(cluster=clusters), seed=seed).p_permutation
            for seed in range(400)
        ]
    )
    assert stats.kstest(p, "uniform").pvalue > 0.01
    assert 0.02 < np.mean(p < 0.05) < 0.085


@every_test
def test_threads_order_and_names_change_nothing(test):
    table = patients(120, 3, seed=5, effect=0.5)
    expected = ours(test, table, cap=150_000)
    assert expected.permutations > 4096
    other = table.sample(frac=1, random_state=0).assign(cluster=lambda t: 9 - t["cluster"])
    with threads(3):
        found = ours(test, other, cap=150_000)
    assert (found.permutations, found.reached) == (expected.permutations, expected.reached)


def test_a_p_value_beyond_the_cap_is_a_bound_and_never_zero():
    found = ours("logrank", patients(200, 2, seed=0, effect=2), cap=999)
    assert (found.p_permutation, found.permutations, found.reached) == (0.001, 999, 0)


def test_a_large_cohort_draws_fewer_permutations_and_says_so():
    table = patients(10_001, 2, seed=0, effect=1)
    row = cluster_tests(table["cluster"], table).iloc[0]
    assert (row["permutations"], row["p_permutation"]) == (20_000, 1 / 20_001)


def test_missing_survival_is_left_out_and_counted():
    table = patients(80, 3, seed=1)
    gappy = table.assign(time=table["time"].mask(table.index < 7)).iloc[:-3]
    row = cluster_tests(table["cluster"], gappy).iloc[0]
    assert (row["samples"], row["missing"]) == (70, 10)
    assert row["statistic"] == pytest.approx(theirs("logrank", table.iloc[7:-3])[0])


def test_a_cluster_without_events_has_a_valid_p():
    table = patients(45, 3, seed=1)
    table["event"] &= table["cluster"] != 1
    row = cluster_tests(table["cluster"], table, cap=20_000).iloc[0]
    assert row["statistic"] == pytest.approx(theirs("logrank", table)[0])
    assert 0 < row["p_permutation"] < 0.05


def test_what_cannot_be_tested_says_why_and_is_not_counted_for_bonferroni():
    table = patients(40, 2, seed=1, effect=0.4)
    clinical = table[["age", "stage"]].assign(
        sparse=table["age"].where(table.index < 19), flat="a", fixed=1.0
    )
    found = cluster_tests(table["cluster"], table.assign(event=0), clinical).set_index("variable")
    assert found["note"].dropna().to_dict() == {
        "survival": "not testable: no events",
        "sparse": "not testable: known for only 19 of 40 samples",
        "flat": "not testable: only one level",
        "fixed": "not testable: only one value",
    }
    tested = found.loc[["age", "stage"]]
    assert list(tested["test"]) == ["kruskal", "chi2"]
    assert list(tested["p_adjusted"]) == list(np.minimum(2 * tested["p_permutation"], 1))


def test_statistics_equal_r(real):
    reference = pd.read_csv(real / "reference/statistics.tsv", sep="\t")
    for (cohort, method), rows in reference.groupby(["cohort", "labels"]):
        sheet = pd.read_csv(real / f"data/tcga/{cohort}/samples.tsv", sep="\t", index_col=0)
        labels = pd.read_csv(real / f"reference/peer-labels/{cohort}.tsv", sep="\t", index_col=0)
        for row in rows.itertuples():
            columns = ["time", "event"] if row.test == "logrank" else [row.variable]
            known = sheet[columns].join(labels[method].rename("cluster"), how="inner").dropna()
            renamed = known.rename(columns={row.variable: "stage" if row.test == "chi2" else "age"})
            found = ours(row.test, renamed, cap=0)
            assert (found.statistic, found.df) == pytest.approx((row.statistic, row.df)), row
            assert found.p_asymptotic == pytest.approx(row.p, rel=1e-6), row
