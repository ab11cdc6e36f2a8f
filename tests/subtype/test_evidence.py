import numpy as np
import pandas as pd
import pytest
from benchmarks.subtyping_simulated import planted
from sklearn.linear_model import LinearRegression

from omigraph import FHClust, cluster_stability
from omigraph.subtype.analysis import analyse, explained_variance
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.stability import kept_rows, stability_tables


def test_five_resamples_leave_each_sample_out_once():
    assert (np.bincount(np.concatenate([kept_rows(23, n, 0) for n in range(5, 10)])) == 4).all()


def test_stability_of_a_worked_example():
    clusters = pd.DataFrame({"sample": list("abcdef"), "cluster": [1, 1, 1, 2, 2, 2]})
    again = np.array([[2, 2, 0, 1, 1, 1], [1, 1, 2, 2, 2, 0]])[..., None]
    tables = stability_tables(clusters, pd.DataFrame([{"k": 2}]), list(again))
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
    assert table["weight"].iloc[2] < 0.06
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
