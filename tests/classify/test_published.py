from dataclasses import replace

import numpy as np
import pytest
from benchmarks import plain_gssl as plain
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import KNeighborsClassifier

from labelled_views import planted, view
from omigraph.classify.published import weights
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings, GraphSettings, SelectionSettings
from omigraph.classify.splits import cross_validation
from omigraph.graphs import gaussian

PUBLISHED = ["gssl_paper", "gssl_fixed", "gssl_vote", "harmonic", "mmn", "snf_svm"]
NO_TEST = ClassifySettings(selection=SelectionSettings(p_value=1))


def fold(sizes, seed=0):
    views, y = planted(sizes, shifts=(1.5, 1.0, 0.5), seed=seed)
    split = cross_validation(y, 4, [1], seed)[0]
    return views, [one.values.astype(float) for one in views], split.labelling(y)


@pytest.mark.parametrize("seed", range(24))
def test_beta_is_optimal(seed):
    rng = np.random.default_rng(seed)
    count, classes, c = rng.integers(1, 7), rng.integers(2, 5), 10 ** rng.uniform(-2, 1.5)
    graphs = [np.triu(rng.random((40, 40)) < rng.uniform(0.05, 0.12), 1) for _ in range(count)]
    laplacians = [gaussian.laplacian(1.0 * (graph + graph.T)) for graph in graphs]
    targets = plain.targets(rng.integers(-1, classes, 40), classes)
    found = weights.optimise(np.stack(laplacians), targets, np.full(count, c / count))

    scores = plain.scores(laplacians, targets, found.beta)
    roughness = np.array([np.trace(scores.T @ one @ scores) for one in laplacians])
    assert found.scores == pytest.approx(scores, abs=1e-10)
    assert found.beta.min() >= 0 and found.beta.sum() == pytest.approx(c)
    assert roughness[found.beta > 0] == pytest.approx(roughness.max(), rel=1e-5)
    assert found.beta == pytest.approx(plain.best_beta(laplacians, targets, c), abs=1e-3 * c)


def test_equal_views_share_the_weight_and_an_empty_graph_gets_none():
    ring = gaussian.laplacian(np.roll(np.eye(9), 1, 0) + np.roll(np.eye(9), -1, 0))
    targets = plain.targets(np.arange(9) % 3 - 1, 2)
    assert weights.optimise(np.stack([ring, ring]), targets, np.ones(2)).beta.tolist() == [1, 1]
    assert weights.optimise(np.stack([ring, 0 * ring]), targets, np.ones(2)).beta.tolist() == [2, 0]


@pytest.mark.parametrize("seed", range(30))
def test_epsilon_star_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(40, 2)) * 3
    distances = squareform(pdist(points.round() if seed % 2 else points, "sqeuclidean"))
    labelled = rng.permutation(40) < rng.integers(1, 40)
    candidates = distances[~labelled][:, labelled].min(axis=1)
    expected = min(one for one in candidates if plain.all_reached(distances, labelled, one))
    assert gaussian.disconnected_bandwidth(distances, labelled) == expected


def test_graphs_of_four_points():
    distances = squareform(pdist([[0], [1], [3], [7]], "sqeuclidean"))
    assert gaussian.connected_bandwidth(distances, 2) == 32
    assert gaussian.gaussian_graph(distances, 4)[1] == pytest.approx(
        [np.exp(-1 / 4), 1, np.exp(-1), 0]
    )
    mutual = gaussian.gaussian_graph(distances, 4, neighbours=1)
    assert np.argwhere(np.triu(mutual, 1)).tolist() == [[0, 1]]
    assert gaussian.gaussian_graph(distances, 4, neighbours=9).all()


@pytest.mark.parametrize("sizes", [[36, 24], [24, 20, 16]])
@pytest.mark.parametrize("bandwidth", ["disconnected", "connected"])
@pytest.mark.parametrize("method", ["gssl_paper", "gssl_fixed"])
def test_gssl_equals_plain_scipy(method, bandwidth, sizes):
    views, matrices, y = fold(sizes)
    graphs = [plain.graph(values, y, bandwidth == "connected") for values in matrices]
    scores, beta = plain.fit(graphs, y, len(sizes), 0, fixed=method == "gssl_fixed")
    fit = build(method, views, ClassifySettings(graph=GraphSettings(bandwidth)), 0).fit(
        y, len(sizes)
    )
    assert fit.details["c"] == pytest.approx(beta.sum())
    assert fit.view_weights == pytest.approx(beta / beta.sum(), abs=1e-3)
    assert fit.scores[:, -scores.shape[1] :] == pytest.approx(scores, abs=1e-4)
    assert np.array_equal(fit.predicted, plain.decide(scores))


def test_the_vote_is_the_mean_of_single_views_on_connected_graphs():
    views, matrices, y = fold([24, 20, 16])
    singles = [plain.fit([plain.graph(one, y, True)], y, 3, 0, fixed=True)[0] for one in matrices]
    fit = build("gssl_vote", views, ClassifySettings(), 0).fit(y, 3)
    assert fit.scores == pytest.approx(np.mean(singles, axis=0), abs=1e-6)


def test_harmonic_scores_keep_the_labels_and_average_their_neighbours():
    views, matrices, y = fold([24, 20, 16])
    graph = sum(plain.graph(values, y) for values in matrices)
    scores = build("harmonic", views, ClassifySettings(), 0).fit(y, 3).scores
    assert np.array_equal(scores[y >= 0], np.eye(3)[y[y >= 0]])
    assert scores[y < 0] == pytest.approx((graph @ scores / graph.sum(axis=1)[:, None])[y < 0])


def test_mmn_on_one_view_is_the_nearest_neighbour_rule():
    views, matrices, y = fold([50, 50])
    fit = build("mmn", views[1:2], NO_TEST, 0).fit(y, 2)
    rule = KNeighborsClassifier(fit.details["neighbours"]).fit(matrices[1][y >= 0], y[y >= 0])
    assert np.array_equal(fit.predicted, rule.predict(matrices[1]))


@pytest.mark.parametrize("method", PUBLISHED)
def test_planted_classes_are_found(method):
    views, y = planted([40, 40, 40], shifts=[2.5, 2.5])
    split = cross_validation(y, 4, [1], 0)[0]
    fit = build(method, views, ClassifySettings(), 0).fit(split.labelling(y), 3)
    assert np.mean(fit.predicted[split.test] == y[split.test]) >= 0.9


@pytest.mark.parametrize("graph", [{"bandwidth": "connected"}, {"neighbours": 3}])
@pytest.mark.parametrize("method", ["gssl_paper", "gssl_fixed", "gssl_vote", "harmonic"])
def test_a_component_without_a_label_is_marked_and_follows_the_nearest_label(method, graph):
    places = np.repeat([0, 50, 90], 4) + np.tile(np.arange(4), 3)
    y = np.array([0, 0, 0, -1, 1, 1, 1, -1, -1, -1, -1, -1])
    settings = replace(NO_TEST, graph=GraphSettings(**graph))
    fit = build(method, [view("line", places[:, None])], settings, 0).fit(y, 2)
    assert np.isfinite(fit.scores).all()
    assert fit.unreached.tolist() == [False] * 8 + [True] * 4
    assert fit.predicted.tolist() == [0] * 4 + [1] * 8
