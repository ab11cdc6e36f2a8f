"""A method's result tables, on ordinary cohorts and on awkward ones."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from labelled_views import planted, study_of, view
from omigraph.classify.methods import BATCH, METHODS
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.comparison import comparisons
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.results import LACKS_VIEW, method_tables
from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.core.storage import load_arrays, save_arrays
from omigraph.results.classify import VALIDATION

pytestmark = pytest.mark.usefixtures("small_forests")


def tables(method, views, study):
    return method_tables(Experiment(method, views, ClassifySettings(), study))


def hide(y, step=5):
    return np.where(np.arange(len(y)) % step, y, -1)


def test_scores_equal_scikit_learn_on_the_written_predictions():
    views, y = planted([50, 30, 20], shifts=[0.8, 0.6])
    found = tables("gssl", views, study_of(hide(y), folds=4, repeats=2))
    assert set(found) == set(VALIDATION.about)
    pair = found["cv_predictions"]["label"], found["cv_predictions"]["predicted"]
    scores = found["scores"].set_index("metric")
    assert scores["value"].iloc[:3].tolist() == pytest.approx(
        [
            metrics.accuracy_score(*pair),
            metrics.balanced_accuracy_score(*pair),
            metrics.f1_score(*pair, average="macro"),
        ]
    )
    assert scores.iloc[:4].eval("low < value < high").all()
    by_class = found["class_scores"]
    precision, recall, f1, support = metrics.precision_recall_fscore_support(*pair)
    assert (
        pytest.approx(np.array([precision, recall, f1, support / 2]))
        == by_class[["precision", "recall", "f1", "samples"]].to_numpy().T
    )
    counts = found["confusion"].pivot(index="label", columns="predicted", values="count")
    assert np.array_equal(2 * counts, metrics.confusion_matrix(*pair))
    areas = [
        metrics.auc(*curve.iloc[:, 1:].to_numpy().T) for _, curve in found["roc"].groupby("class")
    ]
    assert areas == pytest.approx(by_class["auc"].tolist(), abs=0.005)
    assert scores["value"]["auc"] == pytest.approx(by_class["auc"].mean())
    assert found["view_weights"]["weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_small_classes_missing_views_and_a_feature_constant_within_folds(method):
    (first, second), y = planted([24, 18, 3, 1], shifts=[3, 3])
    spike = view("spike", np.column_stack([np.arange(46) == 1, first.values[:, 0]]))
    unlabelled = np.flatnonzero(y < 2)[:6]
    seen = np.where(np.isin(np.arange(46), unlabelled), -1, y)
    lacking = first.samples[[unlabelled[0], np.flatnonzero(seen == 0)[0]]]
    views = [first, second.only(np.setdiff1d(second.samples, lacking)), spike]
    found = tables(method, views, study_of(seen, folds=5, repeats=1))

    left_out, predictions = found["left_out"].set_index("sample")["reason"], found["predictions"]
    dropped = list(lacking) if method == "snf_svm" else []
    assert "fewer than 2" in left_out[first.samples[y == 3][0]]
    assert sorted(left_out.index[left_out == LACKS_VIEW]) == sorted(dropped)
    assert set(found["cv_predictions"]["sample"]) == set(first.samples[seen >= 0]) - set(
        left_out.index
    )
    assert found["class_scores"]["class"].tolist() == ["class 0", "class 1", "class 2"]
    assert found["scores"]["value"].iloc[:4].notna().all()
    assert predictions["sample"].tolist() == first.samples[unlabelled].tolist()
    made = predictions[~predictions["sample"].isin(dropped)]
    assert made["predicted"].notna().all() and made["confidence"].between(0, 1).all()


@pytest.mark.parametrize("sizes", [[5, 5], [2, 2], [8, 2]])
@pytest.mark.parametrize("method", METHODS)
def test_a_tiny_cohort_with_one_view(method, sizes):
    views, y = planted(sizes, shifts=[3])
    found = tables(method, views, study_of(y, repeats=1))
    assert len(found["cv_predictions"]) == sum(sizes) and found["predictions"].empty
    assert found["scores"].iloc[:4, 1:].notna().all(axis=None)


@pytest.mark.parametrize("method", METHODS)
def test_cores_chunks_and_the_order_of_views_change_nothing(method, tmp_path):
    views, y = planted([20, 15, 10])
    study = study_of(hide(y), folds=4, repeats=3)
    with threads(1):
        expected = tables(method, views, study)
    with threads(3):
        experiment = Experiment(method, views[::-1], ClassifySettings(), study)
        for chunk in (study.splits()[BATCH:], study.splits()[:BATCH]):
            save_arrays(experiment.run(chunk)[0], tmp_path / "c.npz")
            experiment.adopt(load_arrays(tmp_path / "c.npz"))
        found = method_tables(experiment)
    for name in expected:
        pd.testing.assert_frame_equal(found[name], expected[name], check_exact=True)


@pytest.mark.parametrize("method", ["gssl", "ridge"])
def test_swapped_labels_are_doubted(method):
    views, y = planted([60, 60], shifts=[2.5, 2.5])
    y[:3] = 1 - y[:3]
    doubts = tables(method, views, study_of(y, folds=5))["doubts"]
    assert sorted(doubts["sample"]) == views[0].samples[:3].tolist()


@pytest.mark.parametrize("shift", [0, 0.7])
def test_ridge_is_as_confident_as_it_is_right(shift):
    views, y = planted([700, 700], shifts=[shift])
    seen = np.where(np.arange(1400) < 400, y, -1)
    predictions = tables("ridge", views, study_of(seen, repeats=1))["predictions"]
    right = predictions["predicted"] == [f"class {label}" for label in y[400:]]
    assert predictions["confidence"].mean() == pytest.approx(right.mean(), abs=0.06)


@pytest.mark.parametrize("method", ["gssl", "ridge"])
def test_a_fixed_split_scores_its_test_set_and_never_learns_from_it(method):
    views, y = planted([40, 40])
    study = study_of(hide(y), split=["train"] * 50 + ["test"] * 28 + [None] * 2)
    found = tables(method, views, study)
    assert found["cv_predictions"]["sample"].tolist() == [
        sample for row, sample in enumerate(study.samples) if 50 <= row < 78 and row % 5
    ]
    assert found["left_out"]["sample"].tolist() == study.samples[78:].tolist()
    flipped = replace(study, y=np.where(study.sides[1] & (study.y >= 0), 1 - y, study.y))
    assert tables(method, views, flipped)["predictions"].equals(found["predictions"])


def test_groups_stop_a_subject_from_vouching_for_itself():
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(60), 2)
    views = [view("v", rng.normal(size=(60, 200))[subjects] + 0.1 * rng.normal(size=(120, 200)))]
    naive, grouped = (
        tables("ridge", views, study_of(subjects % 2, groups, repeats=1))
        for groups in (None, subjects)
    )
    assert naive["scores"]["value"][0] > 0.9 > 0.65 > grouped["scores"]["value"][0]
    held = grouped["cv_predictions"]
    assert held.groupby(held["sample"].str[1:].astype(int) // 2)["fold"].nunique().max() == 1


def test_methods_are_compared_with_the_first():
    views, y = planted([40, 40], shifts=[2.5, 0])
    study = study_of(y, repeats=2)
    good, bad = (tables("ridge", [one], study)["cv_predictions"] for one in views)
    table = comparisons({"good": good, "bad": bad, "same": good}, study).set_index("method")
    assert table.loc["bad", "difference"] < -0.3 and table.loc["bad", "p_adjusted"] < 0.001
    assert table.loc["same", ["difference", "p"]].tolist() == [0, 1]
    assert comparisons({"good": good}, study).empty


@pytest.mark.parametrize(
    ("y", "columns", "message"),
    [
        ([0, 0, 0, 1], {}, r"two classes with 2 or more.*'class 1 \(1\)'"),
        ([-1] * 4, {}, "the classes are: none"),
        ([0, 0, 1, 1], {"groups": ["a"] * 4}, "no split has two classes"),
        ([0, 0, 1, 1], {"split": ["train"] * 4}, "no split has two classes"),
        ([0, 0, 1, 1], {"split": ["train", "test"] * 2, "groups": list("aabc")}, "'s00001' share"),
    ],
)
def test_a_design_that_cannot_be_scored_is_refused(y, columns, message):
    with pytest.raises(InputError, match=message):
        study_of(y, **columns).check("samples.tsv")
