"""Calls and probabilities agree, under the prior that was asked for."""

import numpy as np
import pandas as pd
import pytest

from labelled_views import planted
from omigraph import GSSL
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings

pytestmark = pytest.mark.usefixtures("small_forests")


@pytest.fixture(scope="module")
def overlapping():
    views, y = planted([270, 30], shifts=[0.7], features=12)
    return views, np.where(np.arange(len(y)) < 200, y, -1)


@pytest.mark.parametrize("method", ["gssl", "ridge", "logistic", "svm", "random_forest"])
def test_the_observed_prior_calls_the_rare_class_less_often(overlapping, method):
    views, y = overlapping
    balanced, observed = (
        build(method, views, ClassifySettings(priors=priors), 0).fit(y, 2)
        for priors in ("balanced", "observed")
    )
    assert observed.predicted[y < 0].sum() < balanced.predicted[y < 0].sum()
    for fit in (balanced, observed):
        evidence = fit.scores if fit.probabilities is None else fit.probabilities
        assert np.array_equal(fit.predicted, evidence.argmax(axis=1))


def test_gssl_follows_bayes_rule_and_a_saved_model_keeps_its_prior(overlapping, tmp_path):
    (view,), y = overlapping
    table, labels = pd.DataFrame(view.values), pd.Series(y[y >= 0])
    balanced = GSSL().fit(table, labels).predict_proba(table)
    GSSL(priors="observed").fit(table, labels).save(tmp_path / "model")
    loaded = GSSL.load(tmp_path / "model")
    expected = balanced * np.bincount(labels)
    assert np.allclose(loaded.predict_proba(table), expected.div(expected.sum(axis=1), axis=0))
    assert loaded.predict(table).tolist() == expected.idxmax(axis=1).tolist()
