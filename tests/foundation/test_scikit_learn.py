"""Every registered method as a scikit-learn estimator."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_clusterer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import omigraph
from omigraph import GSSL, Dataset, FHClust, Preprocessor
from omigraph.core.estimator import Estimator
from omigraph.simulate import cohort

NAMES = [
    name
    for name in omigraph.__all__
    if name[0].isupper() and issubclass(getattr(omigraph, name), Estimator)
]
SIMULATED = cohort(90, 3, {"rna": 60, "protein": 30}, effect=1.5)
VIEWS = {"rna": SIMULATED.views["rna"], "protein": SIMULATED.views["protein"][10:][::-1]}
DATA = Dataset(VIEWS, SIMULATED.samples)
Y = DATA.samples["subtype"]

ONE_CLUSTER = "It asks for one cluster, and a subtyper makes at least two."
# Each check that may fail, the estimators for which it may, and why.
EXCUSED = [
    ("check_classifiers_classes", is_classifier, "-1 is refused: it often means unlabelled."),
    (
        "check_parameters_default_constructible",
        lambda method: any("__" in name for name in method.get_params()),
        "A group of parameters defaults to a frozen dataclass, which is not on its list of types.",
    ),
    (
        "check_methods_subset_invariance",
        lambda method: "selection" in method.get_params(),
        "The published classifiers are transductive: new samples join one graph.",
    ),
    (
        "check_methods_sample_order_invariance",
        lambda method: isinstance(method, omigraph.MCCA),
        "It asks for one component, and MCCA needs three to choose among.",
    ),
    (
        "check_methods_sample_order_invariance",
        is_classifier,
        "It allows 1e-7, and in single precision a row's place can show. A test below allows 1e-4.",
    ),
    ("check_dont_overwrite_parameters", is_clusterer, ONE_CLUSTER),
    ("check_fit2d_1feature", is_clusterer, ONE_CLUSTER),
    ("check_fit2d_1sample", is_clusterer, ONE_CLUSTER),
    ("check_fit2d_predict1d", is_clusterer, ONE_CLUSTER),
    ("check_methods_subset_invariance", is_clusterer, ONE_CLUSTER),
]
# The checks fit hundreds of times, so searches are cut short.
QUICK = {
    "PINS": {"n_perturbations": 2, "max_clusters": 3},
    "RandomForest": {"candidates": ((1, 1),), "trees": 10, "trial_trees": 1},
    "SVM": {"gammas": (1.0,), "costs": (1.0,)},
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", NAMES)
def test_check_estimator(name):
    method = getattr(omigraph, name)(**QUICK.get(name, {}))
    excused = {check: reason for check, applies, reason in EXCUSED if applies(method)}
    np.random.seed(0)  # Some checks draw from NumPy's global generator.
    results = check_estimator(method, expected_failed_checks=excused, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize("method", [GSSL, omigraph.RidgeClassifier, omigraph.Logistic])
def test_the_order_of_new_samples_changes_only_the_rounding(method):
    rng = np.random.default_rng(0)
    values, order = rng.random((40, 3)), rng.permutation(40)
    model = method().fit(values, (3 * values[:, 0]).astype(int))
    expected = model.decision_function(values)[order]
    assert np.allclose(model.decision_function(values[order]), expected, atol=1e-4)


def test_cross_val_score_equals_a_loop_over_frames():
    expected = []
    for train, test in StratifiedKFold(3).split(Y, Y):
        old, new = (
            {name: view[view.index.isin(Y.index[rows])] for name, view in VIEWS.items()}
            for rows in (train, test)
        )
        expected.append((GSSL().fit(old, Y).predict(new) == Y.iloc[test]).mean())
    assert list(cross_val_score(GSSL(), DATA, Y, cv=3)) == expected
    assert min(cross_val_score(GSSL(), DATA, Y.to_numpy(), cv=2, scoring="roc_auc_ovr")) > 0.9


@pytest.mark.parametrize("method", [GSSL, omigraph.RidgeClassifier])
def test_folds_may_hold_pairs_and_sites_that_training_lacks(method):
    rng, rows = np.random.default_rng(0), np.arange(120)
    y, site = rows % 2, rows // 40
    table = pd.DataFrame({"pair": rows // 2, "site": site}).astype(str)
    noise = pd.DataFrame(rng.normal(size=(120, 50)))
    paired = Dataset(noise, table, {"data": {"regress_out": ["pair"]}})
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    assert 0.3 < cross_val_score(method(), paired, y, cv=folds).mean() < 0.7
    shifted = noise + y[:, None] + rng.normal(0, 5, (3, 50))[site]
    sites = Dataset(shifted, table, {"data": {"regress_out": ["site"]}})
    scores = cross_val_score(method(rescale=True), sites, y, groups=site, cv=LeaveOneGroupOut())
    assert scores.min() > 0.9


def test_the_statistics_take_an_arrays_clusters_by_row():
    survival, y = SIMULATED.samples[["time", "event"]], SIMULATED.samples["subtype"]
    by_id, by_row = (omigraph.kaplan_meier(own, survival) for own in (y, y.to_numpy()))
    assert by_id["survival_curves"].equals(by_row["survival_curves"])
    with pytest.raises(omigraph.InputError, match="an entry for each row"):
        omigraph.cluster_tests(y.to_numpy()[1:], survival)


def test_a_grid_search_reaches_into_a_pipeline():
    pipeline = make_pipeline(Preprocessor(), GSSL())
    search = GridSearchCV(pipeline, {"preprocessor__top_variance": [1, 50]}, cv=2).fit(DATA, Y)
    assert search.best_params_ == {"preprocessor__top_variance": 50}
    assert search.predict(DATA[:5]).equals(Y[:5].rename("predicted"))


def test_the_preprocessor_feeds_other_estimators():
    pipeline = make_pipeline(Preprocessor(), LogisticRegression())
    assert cross_val_score(pipeline, DATA[10:], Y[10:], cv=3).mean() > 0.7
    clusters = make_pipeline(Preprocessor(), FHClust(3)).fit_predict(DATA)
    assert np.array_equal(clusters, FHClust(3).fit_predict(DATA))


def test_a_clone_has_the_parameters_and_no_fit():
    twin = clone(FHClust(3, n_jobs=1).fit(DATA))
    assert repr(twin) == "FHClust(n_jobs=1, n_clusters=3)" and not hasattr(twin, "labels_")


def test_the_default_methods_load_without_scikit_learn():
    code = "import sys; from omigraph import GSSL, FHClust; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, env={"PYTHONPATH": ":".join(sys.path)})
