import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from omigraph import GSSL, InputError
from omigraph.simulate import cohort


@pytest.fixture(scope="module")
def simulated():
    return cohort(120, 3, {"rna": 80, "protein": 40}, effect=1.5, labelled=0.3)


@pytest.fixture(scope="module")
def model(simulated):
    return GSSL().fit(simulated.views, simulated.samples["label"])


def test_every_sample_gets_a_class_and_given_labels_stay(simulated, model):
    given = simulated.samples["label"].dropna()
    assert (model.transduction_[given.index] == given).all()
    assert (model.transduction_ == simulated.samples["subtype"]).mean() > 0.9
    assert model.view_weights_.sum() == pytest.approx(1)
    assert np.allclose(model.label_distributions_.sum(axis=1), 1)
    assert list(model.label_distributions_) == list(model.classes_) == sorted(set(given))


def test_order_and_threads_change_nothing(simulated, model):
    views = {
        name: frame.sample(frac=1, random_state=len(name)).sample(frac=1, axis=1, random_state=1)
        for name, frame in reversed(simulated.views.items())
    }
    other = GSSL(n_jobs=1).fit(views, simulated.samples["label"].dropna()[::-1])
    assert other.label_distributions_.sort_index().equals(model.label_distributions_)
    assert list(other.transduction_.index) == list(views["protein"].index)


def test_ids_and_classes_keep_their_types(simulated, tmp_path):
    views = {name: frame.reset_index(drop=True) for name, frame in simulated.views.items()}
    y = simulated.samples["label"].map({"type A": 10, "type B": 2, "type C": -3}).to_numpy()
    fitted = GSSL().fit(views, pd.Series(y).astype("Int64"))
    fitted.save(tmp_path / "model")
    loaded = GSSL.load(tmp_path / "model")
    assert list(loaded.classes_) == [-3, 2, 10]
    predicted = loaded.predict(views)
    assert predicted.dtype == int
    assert list(predicted.index) == list(range(120))
    assert (loaded.predict_proba(views).idxmax(axis=1) == predicted).all()


def test_a_mudata_gives_the_same(simulated, model):
    anndata, mudata = pytest.importorskip("anndata"), pytest.importorskip("mudata")
    data = mudata.MuData({name: anndata.AnnData(frame) for name, frame in simulated.views.items()})
    assert GSSL().fit(data, simulated.samples["label"]).transduction_.equals(model.transduction_)


def test_scikit_learn_can_clone_it(simulated, model):
    fresh = clone(model).set_params(random_state=3)
    assert fresh.get_params()["random_state"] == 3
    with pytest.raises(NotFittedError):
        fresh.predict(simulated.views)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda y: y.to_numpy()[1:], "119 entries for 120 samples"),
        (lambda y: y.fillna(""), "empty text as a label, which often stands for an unlabelled"),
        (lambda y: pd.factorize(y)[0], "-1 as a label, which often stands for an unlabelled"),
        (lambda y: 40 + np.arange(120) % 27, "27 different numbers, from 40 to 66"),
        (lambda y: y.reset_index(drop=True), "the views by 'sim001'"),
        (lambda y: y.where(y == "type A"), "two classes are needed"),
        (lambda y: pd.concat([y, y]), "more than one"),
        (lambda y: y.replace("type B", "Type a "), "Spell each class one way"),
    ],
)
def test_unusable_labels_are_refused(simulated, change, message):
    with pytest.raises(InputError, match=message):
        GSSL().fit(simulated.views, change(simulated.samples["label"]))


@pytest.mark.parametrize("seed", range(12))
def test_any_small_partial_cohort_gets_finite_answers(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(4, 40)
    views = {
        name: pd.DataFrame(rng.normal(size=(n, rng.integers(1, 9)))).iloc[: rng.integers(3, n + 1)]
        for name in "abc"[: rng.integers(1, 4)]
    }
    y = pd.Series(rng.integers(0, 4, n)).where(rng.random(n) < rng.random())
    y[:2] = [0, 1]
    fitted = GSSL().fit(views, y)
    assert np.allclose(fitted.label_distributions_.sum(axis=1), 1)
    assert fitted.view_weights_.sum() == pytest.approx(1)
    assert np.allclose(fitted.predict_proba({"a": views["a"]}).sum(axis=1), 1)


def test_signal_is_found_in_features_of_low_variance():
    """Simulated brain maps: 184 subjects, with d = 0.5 in 2% of the voxels, which vary least."""
    rng = np.random.default_rng(0)
    y, voxels = np.arange(184) % 2, rng.standard_normal((184, 54_070), np.float32)
    voxels[:, :1246] = (voxels[:, :1246] + 0.5 * y[:, None]) / 2
    labels = np.where(np.arange(184) < 120, y, np.nan)
    assert np.mean(GSSL().fit(voxels, labels).transduction_[120:] == y[120:]) > 0.95
    assert np.mean(GSSL(top_variance=2000).fit(voxels, labels).transduction_[120:] == y[120:]) < 0.7
