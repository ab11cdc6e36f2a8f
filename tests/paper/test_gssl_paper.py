from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from omigraph.classify.validation.study import Study
from omigraph.core.errors import InputError
from omigraph.paper.gssl import integration_claims, multiview, spirals
from omigraph.paper.gssl.cohort import simulated_cohort
from omigraph.paper.gssl.integration import CON, DSC, FIGURES, FIXED, Comparison
from omigraph.paper.gssl.toys import DEFAULT, PUBLISHED, three_views, two_spirals


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(0, reduced=True)


def failing(claims):
    return [claim.claim for claim in claims if claim.verdict == "not reproduced"]


def test_points_without_noise_lie_on_two_opposite_spirals():
    points, y = two_spirals(0, np.random.default_rng(0))
    radius = np.hypot(*points.T)
    arm = np.column_stack([-np.cos(radius), np.sin(radius)]) * radius[:, None]
    np.testing.assert_allclose(points, np.where(y[:, None], -arm, arm), atol=1e-9)
    assert np.bincount(y).tolist() == [100, 100] and 2.9 * np.pi < radius.max() <= 3 * np.pi


@pytest.mark.parametrize("decibels", [-10, 0, 20])
def test_three_views_have_the_stated_noise_and_only_explanatory_columns_differ(decibels):
    views, y = three_views(decibels, np.random.default_rng(0))
    for view in views:
        assert view.shape == (120, 1200)
        noise = view[:, 400:1000].var()
        assert 10 * np.log10(view.var() / noise - 1) == pytest.approx(decibels, abs=0.5)
    shift = np.mean([view[y == 1].mean(axis=0) - view[y == 0].mean(axis=0) for view in views], 0)
    # The outer 5% of a normal lie 2.06 standard deviations out, shared among 1,200 columns.
    assert shift[:400].mean() == pytest.approx(2 * 2.06 / np.sqrt(1200), abs=0.04)
    assert abs(shift[400:].mean()) < 0.03


def test_the_simulated_cohort_has_the_papers_shape_and_says_what_it_is(cohort):
    assert cohort.labels.value_counts().to_dict() == {"control": 104, "patient": 80}
    assert len(cohort.view("fmri").groups) == 116 and len(cohort.planted) == 14
    assert "simulated" in cohort.data and "Simulated" in cohort.note


def test_a_cohort_unlike_the_papers_is_refused(cohort):
    with pytest.raises(InputError, match="two classes"):
        replace(cohort, labels=cohort.labels.mask(cohort.labels.index < "sim010", "relative"))
    with pytest.raises(InputError, match="atlas"):
        replace(cohort, views=[replace(view, groups={}) for view in cohort.views])


def comparison(cohort, accuracy):
    """Predictions that are right for the share `accuracy(views, model)` of each fold."""
    study = Study.of(cohort.labels, repeats=1)
    rows = pd.concat(
        pd.DataFrame({"repeat": 1, "fold": split.fold, "sample": split.test})
        for split in study.splits()
    )
    rows["label"], rank = study.y[rows["sample"]], rows.groupby("fold")["sample"].rank(pct=True)
    held = {
        (views, model): rows.assign(predicted=rows["label"] ^ (rank > accuracy(views, model)))
        for _, subsets, models in FIGURES.values()
        for views in subsets
        for model in models
    }
    return Comparison(study, held)


def as_published(views, model):
    return (0.4 if model in (DSC, CON) else 0) + 0.15 * len(views) + 0.1 * (model == DSC)


def test_verdicts_on_integration_follow_the_predictions(cohort):
    def failed(accuracy, data=cohort):
        return failing(integration_claims.claims(comparison(cohort, accuracy), data))

    assert failed(as_published) == []
    (claim,) = failed(lambda views, model: as_published(views, DSC if model == FIXED else model))
    assert "fixed weights" in claim
    # All views are equally good here, which only a real cohort can hold against the paper.
    assert any("SNPs predict" in c for c in failed(as_published, replace(cohort, simulated=False)))


@pytest.mark.parametrize(("together", "failed"), [([20, 10], 0), ([20, 31], 2), ([35, 10], 1)])
def test_verdicts_on_three_views_follow_the_errors(together, failed):
    curves = {multiview.TOGETHER: together, "View 1": [40, 30], "View 2": [30, 30]}
    table = pd.DataFrame(
        {"method": method, "views": views, "snr": snr, "error": error}
        for method in (PUBLISHED, DEFAULT)
        for views, errors in curves.items()
        for snr, error in enumerate(errors)
    )
    assert len(failing(multiview.claims(table))) == failed


def test_verdicts_on_the_spirals_follow_the_errors():
    cases = [[1.0, 3.0], [0, 1], spirals.TITLES, spirals.FEW + spirals.MANY]
    names = ["noise", "dataset", "method", "labelled"]
    table = pd.MultiIndex.from_product(cases, names=names).to_frame(index=False)
    few, svm = table["labelled"] < 50, table["method"] == "svm"
    table["error"] = table["noise"] + np.where(few, svm * 100 / table["labelled"], 1)
    assert failing(spirals.claims(table)) == []
    table.loc[few & svm & (table["noise"] == 3) & (table["labelled"] == 20), "error"] = 2.9
    (claim,) = failing(spirals.claims(table))
    assert "beats the SVM at every noise level" in claim
