from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.metrics import pair_confusion_matrix

from omigraph import Preprocessor
from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.preprocessing.prepared import Prepared
from omigraph.simulate import cohort
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.baselines import lracluster, mcca, pins
from omigraph.subtype.baselines.projection import guided_kmeans, principal_scores
from omigraph.subtype.settings import SubtypeSettings
from subtypers import run

BASELINES = ["kmeans", "spectral", "lracluster", "pins", "snf", "mcca", "nemo"]
METHODS = [*BASELINES, "fhclust_paper", "fhclust_authors"]


def planted(samples, subtypes, effect=2.5):
    made = cohort(samples, subtypes, effect=effect, missing=0, seed=subtypes)
    return Preprocessor().fit(made.views).views_, made.samples["subtype"].to_numpy()


@pytest.mark.parametrize("subtypes", [2, 3, 4])
@pytest.mark.parametrize("method", BASELINES)
def test_planted_clusters_and_their_number_are_recovered(method, subtypes):
    views, truth = planted(100, subtypes)
    found = run(method, views, max_k=6)
    assert found.k == subtypes
    assert adjusted_rand(found.labels, truth) > 0.95


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("method", METHODS)
def test_small_and_degenerate_cohorts_give_the_k_asked_for(method):
    rng = np.random.default_rng(0)
    twins = np.repeat(rng.standard_normal((2, 5)), 5, axis=0)
    for values in (rng.standard_normal((4, 30)), rng.standard_normal((10, 1)), twins):
        for names in ("a", "ab"):
            views = Preprocessor().fit({name: pd.DataFrame(values) for name in names}).views_
            for k in (None, 3, len(values)):
                found = run(method, views, k)
                assert found.k == k if k else found.k >= 2
                assert np.isfinite(list(found.criterion.values())).all()
                assert np.isfinite(found.picture.similarity).all()


@pytest.mark.parametrize("method", METHODS)
def test_threads_and_the_order_of_views_change_nothing(method):
    views, _ = planted(70, 3, effect=0.5)
    with threads(1):
        first = run(method, views, max_k=4)
    with threads(3):
        second = run(method, views[::-1], max_k=4)
    np.testing.assert_array_equal(first.labels, second.labels)
    assert first.criterion == second.criterion


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"kmeans", "lracluster", "mcca"}))
def test_dense_methods_refuse_a_cohort_that_cannot_fit(method):
    samples = np.char.zfill(np.arange(500_000).astype("U6"), 6)
    view = Prepared("a", "continuous", samples, np.array(["f"]), np.zeros((len(samples), 1), "f"))
    with pytest.raises(InputError, match="500,000 samples needs about"):
        SubtypeSettings().subtyper(method).partition([view])


def test_nemo_clusters_samples_that_share_no_view():
    views, truth = planted(100, 2)
    samples = views[0].samples
    found = run("nemo", [views[0].only(samples[:80]), views[1].only(samples[20:])], 2)
    assert adjusted_rand(found.labels, truth) > 0.95


def test_pins_splits_a_cluster_on_which_the_views_agree():
    rng = np.random.default_rng(0)
    fine = np.repeat([0, 1, 2], 30)
    matrices = [rng.normal(0, 3, (3, 20))[fine] + rng.standard_normal((90, 20)) for _ in range(2)]
    assert adjusted_rand(pins.PINS()._split_again(matrices, fine // 2, 6, 0), fine) == 1


def test_pins_counts_changed_connections():
    first, second = np.random.default_rng(0).integers(4, size=(2, 50))
    pairs = pair_confusion_matrix(first, second)
    assert pins.changed_connections(first, second) == pairs[0, 1] + pairs[1, 0]


def test_guided_kmeans_is_no_worse_than_scikit_learns():
    points = np.hstack([view.values for view in planted(100, 4, effect=1)[0]])
    _, squares = guided_kmeans(points, principal_scores(points, 4), 4, np.random.default_rng(0))
    assert squares <= KMeans(4, n_init=10, random_state=0).fit(points).inertia_ * 1.0001


def test_low_rank_fit_shrinks_singular_values_at_the_planted_rank():
    rng = np.random.default_rng(0)
    values = rng.standard_normal((60, 4)) @ rng.standard_normal((4, 90)) + rng.random((60, 90))
    left, singular, _ = np.linalg.svd(values - values.mean(axis=0))
    expected = left[:, :4] * (singular[:4] - singular[4])
    np.testing.assert_allclose(abs(lracluster.coordinates(values, 15)), abs(expected), atol=1e-6)


def test_sparse_direction_solves_its_constrained_problem():
    pull = np.random.default_rng(0).standard_normal(12)
    limits = [lambda w: 1 - w @ w, lambda w: 2 - w.sum()]
    best = minimize(
        lambda w: -w @ abs(pull),
        np.full(12, 0.1),
        bounds=[(0, 1)] * 12,
        constraints=[{"type": "ineq", "fun": limit} for limit in limits],
        tol=1e-12,
    )
    np.testing.assert_allclose(mcca.sparse_direction(pull, 2), best.x * np.sign(pull), atol=1e-4)


def test_unpenalised_cca_of_two_views_is_the_svd_of_their_cross_product():
    rng = np.random.default_rng(0)
    shared = rng.standard_normal((200, 3)) * [4, 2, 1]
    x, y = (shared @ rng.standard_normal((3, 20)) + rng.standard_normal((200, 20)) for _ in "xy")
    left, _, right = np.linalg.svd(x.T @ y)
    first, second = mcca.canonical_weights([x, y], 3, 100)
    np.testing.assert_allclose(abs(first), abs(left.T[:3]), atol=1e-3)
    np.testing.assert_allclose(abs(second), abs(right[:3]), atol=1e-3)


def test_mcca_ignores_what_only_one_view_holds():
    views, truth = planted(100, 2)
    batch = np.random.default_rng(0).choice([-1.5, 1.5], (100, 1)).astype(np.float32)
    values = views[0].values.copy()
    values[:, :100] += batch
    views[0] = replace(views[0], values=values)
    assert adjusted_rand(run("mcca", views, 2).labels, truth) > 0.95


def test_snf_and_nemo_reproduce_the_r_packages(real):
    from benchmarks.peer_labels import agreement

    table = agreement(real / "data", real / "reference")
    assert len(table) == 20
    assert (table["ari"] == 1).all()
