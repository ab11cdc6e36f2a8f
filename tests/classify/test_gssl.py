"""The parts of the default GSSL, each against a plain computation."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.stats import f_oneway, multivariate_normal

from labelled_views import planted, view
from omigraph.classify.gssl import evidence
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.kernels import view_kernels
from omigraph.classify.gssl.markers import explained
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.graphs import neighbours


def few(y, each):
    """`y` with only the first samples of each class labelled."""
    turn = np.cumsum(y[:, None] == np.unique(y), axis=0)[np.arange(len(y)), y]
    return np.where(turn <= each, y, -1)


def test_clear_classes_with_more_labels_than_the_basis_holds():
    rng = np.random.default_rng(0)
    y = np.arange(1500) % 5
    views = [view(n, rng.normal(size=(5, 200))[y] + rng.normal(size=(1500, 200))) for n in "abc"]
    fit = DefaultGSSL(views, GSSLParameters(), 0).fit(np.where(rng.random(1500) < 0.8, y, -1), 5)
    assert np.array_equal(fit.predicted, y)


def test_the_kernel_weights_maximise_the_posterior():
    views, y = planted([20, 20], shifts=(1.5, 0))
    classifier = DefaultGSSL(views, GSSLParameters(), 0)
    parts = [kernel for points in classifier.cohort for kernel in view_kernels(points, points)]
    median, spread = evidence.prior(classifier.dimensions, classifier.parameters)

    def loss(logs):
        covariance = np.tensordot(np.exp(logs), [*parts, np.eye(40)], 1) + 1
        likelihood = multivariate_normal.logpdf(2 * y - 1, cov=covariance)
        return -likelihood - multivariate_normal.logpdf(logs, np.log(median), spread)

    found = evidence.kernel_weights(
        classifier.cohort, np.eye(2)[y] - 0.5, classifier.dimensions, classifier.parameters
    )
    assert np.allclose(
        np.log([*found.kernels.flat, found.noise]), minimize(loss, np.log(median)).x, atol=0.1
    )


def test_a_wide_view_keeps_its_kernels_in_fewer_columns():
    (points,) = DefaultGSSL(planted([10, 10], (1,), features=500)[0], GSSLParameters(), 0).cohort
    plain = replace(points, reduced=points.values)
    assert points.reduced.shape == (20, 20)
    assert np.allclose([*view_kernels(points, points)], [*view_kernels(plain, plain)], atol=1e-4)


def test_a_markers_merit_is_the_variance_that_anova_explains():
    views, y = planted([15, 20, 25])
    found = explained(
        DefaultGSSL(views, GSSLParameters(), 0).cohort[0], (y == np.arange(3)[:, None])[None]
    )
    f = f_oneway(*(views[0].values[y == k] for k in range(3))).statistic
    assert np.allclose(found[0], np.maximum(2 * f / (2 * f + 57) - 2 / 59, 0), atol=0.01)


def test_the_modes_give_the_graphs_regularised_inverse():
    links = np.random.default_rng(0).random((40, 40)) ** 8
    weights = links + links.T
    degrees = weights.sum(axis=1)
    exact = np.linalg.inv(np.diag(degrees) + 20 * (np.diag(degrees) - weights))
    centring = np.eye(40) - 1 / 40
    modes = neighbours.laplacian_eigenvectors(
        sparse.csr_array(weights), 20, neighbours.GraphParameters()
    )
    assert np.allclose(modes @ modes.T, centring @ exact @ centring, atol=1e-5)


@pytest.mark.parametrize("samples", [12, 700, 2003])
def test_the_neighbours_are_those_of_a_full_search(samples):
    graph = neighbours.view_graph(view("a", np.random.default_rng(0).normal(size=(samples, 15))))
    for scale in graph.scales:
        distances = np.sort(1 - scale.coordinates @ scale.coordinates.T, axis=1)
        assert np.allclose(scale.radii, distances[:, scale.neighbours], atol=1e-5)


def test_labels_spread_along_two_rings():
    rng = np.random.default_rng(0)
    y, angle = np.arange(400) % 2, rng.uniform(0, 2 * np.pi, 400)
    radius = 1 + y + rng.normal(0, 0.05, 400)
    rings = view("plane", radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]))
    assert (
        np.mean(DefaultGSSL([rings], GSSLParameters(), 0).fit(few(y, 20), 2).predicted == y) > 0.95
    )


def test_a_view_of_noise_gets_next_to_no_weight():
    views, y = planted([60, 60], shifts=(1.5,))
    noise = view("noise", np.random.default_rng(1).normal(size=(120, 2000)))
    assert (
        DefaultGSSL([*views, noise], GSSLParameters(), 0).fit(few(y, 25), 2).view_weights[1] < 0.05
    )


def test_a_group_that_no_label_reaches_is_marked_and_not_trusted():
    views, y = planted([70, 70, 70], shifts=(8,), features=12)
    fit = DefaultGSSL(views, GSSLParameters(), 0).fit(np.where(y == 2, -1, few(y, 5)), 2)
    assert np.array_equal(fit.unreached, y == 2)
    assert fit.probabilities[y == 2] == pytest.approx(0.5, abs=0.001)


def test_a_fit_holds_no_square_of_the_cohort():
    views, y = planted([4000, 4000], shifts=(2,), features=8)
    tracemalloc.start()
    fit = DefaultGSSL(views, GSSLParameters(), 0).fit(few(y, 50), 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(y) ** 2
    assert np.mean(fit.predicted == y) > 0.98
