import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LogisticRegression, RidgeClassifier, RidgeClassifierCV
from sklearn.metrics import recall_score

from labelled_views import planted
from omigraph import PLSDA, Logistic
from omigraph import RidgeClassifier as Ridge
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.splits import cross_validation


@pytest.mark.parametrize("features", [12, 200])
def test_ridge_equals_scikit_learn(features):
    views, y = planted([50, 25, 12], features=features)
    split = cross_validation(y, 4, [1], 0)[0]
    model = build("ridge", views, ClassifySettings(), 0)
    fit = model.fit(split.labelling(y), 3)
    values = model.values.astype(float)
    expected = RidgeClassifierCV(
        alphas=np.array(Ridge().penalties) * 2 * features, class_weight="balanced"
    ).fit(values[split.train], y[split.train])
    assert fit.details["penalty"] == pytest.approx(expected.alpha_)
    assert 2 * fit.scores - 1 == pytest.approx(expected.decision_function(values), abs=1e-4)


@pytest.mark.parametrize("exact", [30, 800])
def test_ridge_on_a_large_cohort_solves_the_same_problem(exact):
    views, y = planted([70, 30, 20])
    splits = cross_validation(y, 3, [1], 0)
    model = Ridge(exact=exact).learner(views)
    fits = model.fit_many([split.labelling(y) for split in splits], 3)
    for split, fit in zip(splits, fits, strict=True):
        expected = RidgeClassifier(fit.details["penalty"], class_weight="balanced")
        expected.fit(model.values[split.train].astype(float), y[split.train])
        assert 2 * fit.scores - 1 == pytest.approx(
            expected.decision_function(model.values), abs=0.02
        )


@pytest.mark.parametrize("priors", ["balanced", "observed"])
def test_the_elastic_net_equals_scikit_learn(priors):
    views, y = planted([40, 25, 12], features=30)
    model = Logistic(priors=priors, l1_ratios=(0.5,), penalties=(0.4, 0.2), tolerance=1e-6)
    learner = model.learner(views)
    fit = learner.fit(y, 3)
    expected = LogisticRegression(
        C=1 / (len(y) * fit.details["penalty"]),
        l1_ratio=0.5,
        solver="saga",
        class_weight="balanced" if priors == "balanced" else None,
        max_iter=2000,
        random_state=0,
    ).fit(learner.values, y)
    assert 0 < np.count_nonzero(expected.coef_.any(axis=0)) < 60
    assert fit.probabilities == pytest.approx(expected.predict_proba(learner.values), abs=0.01)


@pytest.mark.parametrize("features", [20, 400])
def test_plsda_on_one_view_has_the_components_of_pls(features):
    views, y = planted([40, 25, 15], [1.5], features)
    split, values = cross_validation(y, 4, [1], 0)[0], views[0].values
    outcome = np.eye(3)[y[split.train]]
    reference = PLSRegression(3, scale=False, tol=1e-12, max_iter=5000)
    expected = reference.fit(values[split.train], outcome / outcome.std(axis=0)).transform(values)
    (found,), _ = PLSDA().learner(views).variates(split.labelling(y), 3)
    assert np.abs(found) == pytest.approx(np.abs(expected), abs=0.01)


def test_plsda_maximises_the_designs_covariances():
    views, y = planted([20, 15, 10], features=12)
    outcome = np.eye(3)[y] - np.eye(3)[y].mean(axis=0)
    blocks = [views[0].values, views[1].values, outcome / outcome.std(axis=0)]

    def variates(loadings):
        parts = zip(blocks, np.split(loadings, [12, 24]), strict=True)
        return [block @ loading / np.linalg.norm(loading) for block, loading in parts]

    def loss(loadings):
        a, b, target = variates(loadings)
        return -(0.5 * a @ b + (a + b) @ target)

    starts = np.random.default_rng(0).normal(size=(3, 27))
    best = min((minimize(loss, start) for start in starts), key=lambda result: result.fun)
    found, _ = PLSDA(design=0.5).learner(views).variates(y, 1)
    assert np.abs(found)[..., 0] == pytest.approx(np.abs(variates(best.x)[:2]), abs=0.02)


@pytest.mark.parametrize("method", ["ridge", "logistic", "plsda", "svm", "random_forest"])
def test_baselines_find_a_small_class(method):
    views, y = planted([400, 80], shifts=[1.3, 1.3], features=20)
    split = cross_validation(y, 2, [1], 0)[0]
    fit = build(method, views, ClassifySettings(), 0).fit(split.labelling(y), 2)
    assert recall_score(y[split.test], fit.predicted[split.test], average=None).min() >= 0.75
