from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from benchmarks.subtyping_simulated import NOISES, planted
from sklearn.linear_model import LinearRegression

from omigraph import FHClust, Preprocessor, cluster_stability
from omigraph.core.parallel import threads
from omigraph.subtype.analysis import analyse, explained_variance
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.stability import kept_rows, stability_tables
from omigraph.subtype.structure import structure_test


def verdict(frames):
    return structure_test(Preprocessor().fit(frames).views_, draws=99).at[0, "verdict"]


def cloud(rng, samples=120):
    return pd.DataFrame(rng.normal(rng.normal(size=(samples, 2)) @ rng.normal(0, 0.7, (2, 60))))


@pytest.mark.parametrize("noise", NOISES)
def test_one_cloud_is_told_from_clusters(noise):
    found = [
        structure_test(planted(noise, k, 2, 100)[0], draws=99).at[0, "verdict"] for k in (1, 3)
    ]
    assert found == ["no clusters", "clusters"]


@pytest.mark.parametrize("fault", ["gaps", "heavy tails", "outlier", "one feature"])
def test_other_faults_do_not_pass_for_clusters(fault):
    rng = np.random.default_rng(0)
    a, b = cloud(rng), cloud(rng)
    frames = {
        "gaps": {"a": a[:90], "b": b[30:]},
        "heavy tails": {"a": a / np.sqrt(rng.chisquare(4, (len(a), 1)))},
        "outlier": {"a": a.mul(np.where(a.index == 0, 100, 1), axis=0)},
        "one feature": {"a": a[[0]]},
    }
    assert verdict(frames[fault]) == "no clusters"


def test_null_p_values_are_not_too_small():
    views = (
        Preprocessor().fit({"a": cloud(np.random.default_rng(s), 40)}).views_ for s in range(40)
    )
    p = np.array([structure_test(one, seed, 19).at[0, "p"] for seed, one in enumerate(views)])
    assert np.mean(p <= 0.1) <= 0.2


def test_a_tiny_cohort_is_not_tested():
    assert verdict({"a": cloud(np.random.default_rng(0), 10)}) == "not tested"


def test_binary_views_are_left_out_of_the_test():
    first, second, _ = planted("independent", 3, 2.5, 0)[0]
    binary = replace(first, values=np.sign(first.values))
    assert structure_test([binary]).at[0, "verdict"] == "not tested"
    assert structure_test([binary, second], draws=9).at[0, "views"] == second.name


def test_threads_do_not_change_the_verdict():
    views, _ = planted("chain", 1, 0, 0)
    with threads(3):
        threaded = structure_test(views, draws=19)
    with threads(1):
        pd.testing.assert_frame_equal(threaded, structure_test(views, draws=19))


def test_five_resamples_leave_each_sample_out_once():
    assert (np.bincount(np.concatenate([kept_rows(23, n, 0) for n in range(5, 10)])) == 4).all()


def test_stability_of_a_worked_example():
    clusters = pd.DataFrame({"sample": list("abcdef"), "cluster": [1, 1, 1, 2, 2, 2]})
    again = [np.array([2, 2, 0, 1, 1, 1]), np.array([1, 1, 2, 2, 2, 0])]
    tables = stability_tables(clusters, pd.DataFrame([{"k": 2}]), again)
    assert tables["stability"]["jaccard"].tolist() == pytest.approx([5 / 6, 5 / 6])
    assert tables["stability_samples"]["stability"].tolist() == [1, 1, 0, 1, 1, 1]


def test_planted_clusters_are_stable_and_slices_of_noise_are_not():
    found = []
    for k in (3, 1):
        views, _ = planted("independent", k, 2.5, 0)
        run = cluster_stability(FHClust(3), views[0].values, 3)["run"]
        found.append(run.at[0, "stability"])
    assert found[0] == 1
    assert found[1] < 0.5


def test_a_noise_view_contributes_nothing():
    views = [*planted("independent", 3, 2.5, 0)[0][:2], planted("independent", 1, 0, 0)[0][2]]
    tables = analyse("fhclust", views, SubtypeSettings(resamples=0), 0)
    table = tables["views"]
    assert table["contribution"].iloc[2] < 0.01
    assert table["ami_alone"].round(1).tolist() == [1, 1, 0]
    assert table["ari_without"].iloc[2] == 1
    assert len(tables["single_views"]) == 3 * len(tables["clusters"])


def test_explained_variance_is_adjusted_r_squared():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=50)
    values, design = rng.normal(labels[:, None], size=(50, 4)), np.eye(3)[labels]
    residuals = values - LinearRegression().fit(design, values).predict(design)
    expected = 1 - (np.square(residuals).sum() / 47) / values.var(axis=0, ddof=1).sum()
    assert explained_variance(values, labels) == pytest.approx(expected, rel=1e-5)
