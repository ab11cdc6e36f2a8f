from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, cut_tree, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier

from max_min import naive_closure, naive_compose
from omigraph import Preprocessor
from omigraph.core.parallel import threads
from omigraph.simulate import cohort
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.published import gini
from omigraph.subtype.published.memberships import MEMBERSHIPS
from omigraph.subtype.published.paper import FHClustPaper
from subtypers import run


def simulated(seed, samples=40, features=None):
    features = features or {"a": 60, "b": 40, "c": 50}
    made = cohort(samples, 2, features, 4.0, missing=0, seed=seed)
    return Preprocessor().fit(made.views).views_


def plain_elbow(distances, tree):
    def dispersion(k):
        labels = cut_tree(tree, k).ravel()
        groups = [np.flatnonzero(labels == label) for label in range(k)]
        return sum(
            sum(distances[i, j] ** 2 for i, j in combinations(g, 2)) / len(g) for g in groups
        )

    return np.diff([dispersion(k) for k in range(1, 17)], 2)


def assert_same_cut(found, distances, method, bends):
    np.testing.assert_allclose(list(found.criterion.values()), bends, atol=1e-4)
    assert found.k == bends.argmax() + 2
    tree = linkage(squareform(distances, checks=False), method)
    assert adjusted_rand(found.labels, cut_tree(tree, found.k).ravel()) == 1
    np.testing.assert_allclose(cophenet(found.picture.linkage), cophenet(tree), atol=1e-5)


@pytest.mark.parametrize(("seed", "p"), [(0, 1), (1, 1), (2, 2), (3, 0.5)])
def test_paper_follows_its_text_step_by_step(seed, p):
    views = simulated(seed)
    closures = []
    for view in views:
        x = view.values.astype(float)
        y = ((x - x.min(axis=0)) / np.ptp(x, axis=0)) ** p
        closures.append(naive_closure(((1 - abs(y[:, None] - y)) ** (1 / p)).mean(axis=2)))
    distances = 1 - naive_closure(np.max(closures, axis=0))
    bends = plain_elbow(distances, linkage(squareform(distances), "single"))
    found = run("fhclust_paper", views, exponent=p)
    assert_same_cut(found, distances, "single", bends)


@pytest.mark.parametrize("seed", range(3))
def test_authors_form_follows_their_script_step_by_step(seed):
    views = simulated(seed)
    combined = np.eye(40)
    for view in views:
        relation = 1 - cdist(view.values, view.values, "cityblock") / len(view.features)
        combined = np.maximum(combined, naive_compose(combined, naive_closure(relation)))
    bends = plain_elbow(1 - combined, linkage(np.hstack([v.values for v in views]), "ward"))
    assert_same_cut(run("fhclust_authors", views), 1 - combined, "ward", bends)


@pytest.mark.parametrize(
    ("name", "grades"),
    [
        ("minmax", [0, 0.25, 0.5, 0.75, 1]),
        ("triangular", [0, 0.5, 1, 0.5, 0]),
        ("trapezoidal", [0, 1, 1, 1, 0]),
        ("gaussian", [0.1353, 0.6065, 1, 0.6065, 0.1353]),
        ("sigmoid", [0.1192, 0.2689, 0.5, 0.7311, 0.8808]),
    ],
)
def test_membership_functions(name, grades):
    awkward = [[0, 0]] * 4 + [[0, 5]]  # A constant, and a feature whose quartiles coincide.
    z = np.column_stack([np.arange(-2, 3), awkward]).astype(np.float32)
    found = MEMBERSHIPS[name](z)
    np.testing.assert_allclose(found[:, 0], grades, atol=1e-4)
    assert ((found >= 0) & (found <= 1)).all()
    expected = 1 - cdist(found, found, "cityblock") / 3
    np.testing.assert_allclose(FHClustPaper(membership=name).relation(z), expected, atol=1e-6)


def test_euclidean_variant_scales_distances_to_the_unit_interval():
    values = simulated(0)[0].values
    distances = cdist(values, values)
    found = FHClustPaper(similarity="euclidean").relation(values)
    np.testing.assert_allclose(found, 1 - distances / distances.max(), atol=1e-5)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("fhclust_paper", {}),
        ("fhclust_paper", {"similarity": "euclidean"}),
        ("fhclust_authors", {}),
    ],
)
def test_far_apart_clusters_are_recovered(method, settings):
    values, truth = make_blobs(40, 100, centers=2, cluster_std=3, random_state=0)
    frame = pd.DataFrame(values, [f"s{number:02}" for number in range(40)])
    views = {"a": frame.iloc[:, :50], "b": frame.iloc[:, 50:]}
    assert adjusted_rand(run(method, views, **settings).labels, truth) == 1


def test_gini_filter_drops_what_the_forest_never_uses():
    (view,) = simulated(0, 20, features={"a": 30})
    values = view.values.copy()
    values[:, [3, 7]] = 0
    view = replace(view, values=values)
    kept = gini.gini_filter(view, 0)
    assert set(view.features) - set(kept.features) == set(view.features[[3, 7]])
    np.testing.assert_array_equal(kept.values, np.delete(values, [3, 7], axis=1))


def test_gini_filter_keeps_as_many_as_one_whole_forest_on_any_threads(monkeypatch):
    monkeypatch.setattr(gini, "TREES", 100)
    (view,) = simulated(0, 12, features={"a": 1000})
    rng = np.random.default_rng(0)
    shuffled = np.column_stack([rng.choice(column, 12) for column in view.values.T])
    forest = RandomForestClassifier(100, random_state=0)
    forest.fit(np.vstack([view.values, shuffled]), np.arange(24) < 12)
    kept = gini.gini_filter(view, 0).features
    assert len(kept) == pytest.approx(np.count_nonzero(forest.feature_importances_), rel=0.15)
    with threads(3):
        np.testing.assert_array_equal(gini.gini_filter(view, 0).features, kept)
