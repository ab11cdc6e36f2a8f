"""The parts of the default GSSL, each against a plain computation."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from benchmarks.classification import without_graphs
from benchmarks.classification_shapes import accuracies, two_rings
from scipy import sparse
from scipy.optimize import minimize
from scipy.stats import f_oneway, multivariate_normal

from labelled_views import planted, view
from omigraph.classify.gssl import evidence
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.kernels import subset, view_kernels
from omigraph.classify.gssl.markers import explained
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.splits import cross_validation
from omigraph.graphs import neighbours
from omigraph.paper.gssl.toys import two_spirals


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


@pytest.mark.parametrize(("draw", "noise", "each"), [(two_rings, 0.05, 2), (two_spirals, 0.5, 10)])
def test_labels_spread_along_curves_by_the_graphs_alone(draw, noise, each):
    found = []
    for seed in range(5):
        points, y = draw(noise, np.random.default_rng(seed))
        views = [view("plane", points)]
        learners = DefaultGSSL(views, GSSLParameters(), 0), without_graphs(views)
        found.append([np.mean(one.fit(few(y, each), 2).predicted == y) for one in learners])
    whole, without = np.mean(found, axis=0)
    assert without < 0.8 < 0.95 < whole


def test_on_spirals_and_rings_the_default_is_level_with_the_published_method():
    means = accuracies([0, 1]).mean()
    assert means["gssl"] >= means.drop("gssl").max()


def test_a_few_labels_cross_a_long_path():
    rng = np.random.default_rng(0)
    y, angle = np.arange(2000) % 2, 3 * np.pi * np.sqrt(rng.uniform(0.02, 1, 2000))
    arms = np.column_stack([np.cos(angle), np.sin(angle)]) * (angle * (1 - 2 * y))[:, None]
    learner = DefaultGSSL([view("plane", arms + rng.random(arms.shape))], GSSLParameters(), 0)
    assert np.mean(learner.fit(few(y, 5), 2).predicted == y) > 0.99


def test_folds_and_subsets_that_share_work_give_what_separate_fits_do():
    views, y = planted([70, 50], features=60)
    views[1] = views[1].only(views[1].samples[20:])
    parameters = GSSLParameters(min_basis=40, max_basis=60)
    learner = DefaultGSSL(views, parameters, 0)
    labellings = [split.labelling(y) for split in cross_validation(y, 3, [1], 0)]
    for seen, fit in zip(labellings, learner.fit_many(labellings, 2), strict=True):
        assert np.allclose(fit.probabilities, learner.solve(seen, 2).fit.probabilities, atol=1e-3)
    part, fresh = learner.only(views[1:]), DefaultGSSL(views[1:], parameters, 0)
    assert np.array_equal(part.fit(y[20:], 2).scores, fresh.fit(y[20:], 2).scores)


def test_kept_products_are_those_of_the_values():
    views, _ = planted([20, 20])
    cohort = DefaultGSSL(
        [views[0], views[1].only(views[1].samples[5:])], GSSLParameters(), 0
    ).cohort
    points, basis = cohort[1], subset(cohort, np.array([30, 2, 11]))[1]
    values = np.vstack([np.zeros((5, 40)), views[1].values[5:]])
    assert points.towards(basis).products is not None
    assert np.allclose(
        points.towards(basis).linear(basis), values @ values[[30, 2, 11]].T / 40, atol=1e-6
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
