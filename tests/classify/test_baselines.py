import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV

from labelled_views import planted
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


@pytest.mark.parametrize("method", ["ridge", "svm", "random_forest"])
def test_baselines_find_a_small_class(method):
    views, y = planted([150, 24], shifts=[1.3, 1.3])
    split = cross_validation(y, 2, [1], 0)[0]
    predicted = (
        build(method, views, ClassifySettings(), 0).fit(split.labelling(y), 2).predicted[split.test]
    )
    assert np.mean(predicted[y[split.test] == 1] == 1) >= 0.7
    assert np.mean(predicted[y[split.test] == 0] == 0) >= 0.85
