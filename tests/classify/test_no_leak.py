"""No label of a held-out sample reaches a fit, a selection or a parameter."""

from dataclasses import replace

import numpy as np
import pytest

from labelled_views import planted, study_of, view
from omigraph.classify.methods import METHODS
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment, held_out
from omigraph.classify.validation.uncertainty import summary
from omigraph.preprocessing.selection import selected_columns

pytestmark = pytest.mark.usefixtures("small_forests")


@pytest.fixture(scope="module")
def noise():
    """For five seeds, 160 samples in two equal random classes with 5,000 noise features a view."""
    cohorts = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        views = [view(name, rng.standard_normal((160, 5000))) for name in "abc"]
        y = rng.permutation(np.arange(160) % 2)
        cohorts.append((views, study_of(y, folds=4, repeats=1, seed=seed)))
    return cohorts


def score(method, views, study):
    return summary(Experiment(method, views, ClassifySettings(), study).held_out(), study)[
        "balanced_accuracy"
    ]


@pytest.mark.parametrize("method", METHODS)
def test_noise_scores_as_chance(noise, method):
    assert np.mean([score(method, views, study) for views, study in noise]) <= 0.58


@pytest.mark.parametrize("method", ["gssl", "gssl_vote", "mmn", "ridge"])
def test_selection_before_the_folds_would_be_caught(noise, method):
    def leaky(views, study):
        return [one.columns(selected_columns(one.values, [study.y])[0]) for one in views]

    assert np.mean([score(method, leaky(views, study), study) for views, study in noise]) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_a_fold_is_blind_to_its_own_labels(method):
    views, y = planted([20, 14, 11])
    study = study_of(y, folds=3, repeats=1)
    splits, classifier = study.splits(), build(method, views, ClassifySettings(), 0)
    changed = np.where(np.isin(np.arange(len(y)), splits[0].test), (y + 1) % 3, y)
    before, after = (
        held_out(classifier, replace(study, y=labels), splits).query("fold == 1")
        for labels in (y, changed)
    )
    assert (before["label"] != after["label"]).all()
    assert before.drop(columns="label").equals(after.drop(columns="label"))
