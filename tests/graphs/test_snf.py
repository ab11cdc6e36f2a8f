import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

from omigraph.core.parallel import threads
from omigraph.graphs.snf import affinity, fused_network, neighbour_count


def plain_affinity(values, k):
    d = cdist(values, values, "sqeuclidean")
    means = np.sort(d, axis=1)[:, 1 : k + 1].mean(axis=1)
    return norm.pdf(d, scale=0.5 * (means[:, None] + means + d) / 3)


def normalised(w):
    p = w / (2 * (w.sum(axis=1) - w.diagonal()))[:, None]
    np.fill_diagonal(p, 0.5)
    return (p + p.T) / 2


def plain_fusion(matrices, k, rounds):
    networks = [normalised(plain_affinity(values, k)) for values in matrices]
    local = [p * (p >= np.sort(p, axis=1)[:, [-k]]) for p in networks]
    local = [s / s.sum(axis=1, keepdims=True) for s in local]
    for _ in range(rounds):
        others = [np.mean([q for q in networks if q is not p], axis=0) for p in networks]
        networks = [normalised(s @ p @ s.T) for s, p in zip(local, others, strict=True)]
    return normalised(np.mean(networks, axis=0))


def matrices(n, views):
    rng = np.random.default_rng(n)
    return [rng.standard_normal((n, 12), np.float32) for _ in range(views)]


def test_affinity_is_the_scaled_normal_density():
    (values,) = matrices(70, 1)
    ours = affinity(cdist(values, values, "sqeuclidean"), 7)
    np.testing.assert_allclose(ours, plain_affinity(values, 7), rtol=1e-4)


@pytest.mark.parametrize(("n", "views", "k"), [(9, 2, 3), (64, 3, 6), (65, 2, 17), (150, 4, 15)])
def test_fusion_equals_dense_products(n, views, k):
    given = matrices(n, views)
    ours = fused_network(given, k, 10)
    np.testing.assert_allclose(ours, plain_fusion(given, k, 10), rtol=2e-3, atol=1e-8)
    np.testing.assert_array_equal(ours, ours.T)


def test_threads_change_no_bit():
    given = matrices(200, 3)
    with threads(1):
        alone = fused_network(given, rounds=3)
    with threads(3):
        np.testing.assert_array_equal(fused_network(given, rounds=3), alone)


def test_identical_samples_give_a_finite_network():
    given = [np.repeat(values, 10, axis=0) for values in matrices(3, 2)]
    assert np.isfinite(fused_network(given)).all()


@pytest.mark.parametrize(("wanted", "n", "count"), [(16.5, 165, 16), (17.5, 175, 18), (20, 10, 9)])
def test_neighbours_round_to_even_and_fit_the_cohort(wanted, n, count):
    assert neighbour_count(wanted, n) == count
