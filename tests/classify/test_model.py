import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omigraph import GSSL, Dataset, InputError
from omigraph.classify import model as saved
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.model import Model
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.simulate import cohort

SIMULATED = cohort(220, 3, {"rna": 100, "protein": 60}, effect=1.4)
TRUTH = SIMULATED.samples["subtype"][140:]
OLD, NEW = (
    {name: frame[rows] for name, frame in SIMULATED.views.items()}
    for rows in (slice(140), slice(140, None))
)


@pytest.fixture(scope="module")
def model():
    return GSSL().fit(OLD, SIMULATED.samples["label"])


def accuracy(table):
    return (table["predicted"] == TRUTH[table.index]).mean()


def test_a_reloaded_model_gives_the_same_answers(model, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = GSSL.load(tmp_path / "model.npz")
    assert loaded.predict_table(NEW).equals(model.predict_table(NEW))
    assert loaded.view_weights_.equals(model.view_weights_)
    assert accuracy(loaded.predict_table(NEW)) > 0.9
    with zipfile.ZipFile(tmp_path / "model.npz") as archive:
        assert {name.split(".")[1] for name in archive.namelist()} == {"json", "npy"}


def test_a_sample_alone_gets_its_answer_in_the_batch(model):
    batch = model.predict_proba(NEW)
    for sample in TRUTH.index[:4]:
        alone = {name: frame.loc[[sample]].iloc[:, ::-1] for name, frame in NEW.items()}
        alone["rna"] = alone["rna"].assign(unknown=1.0)
        assert np.allclose(model.predict_proba(alone), batch.loc[[sample]], atol=1e-4)


def test_unlabelled_training_samples_get_their_transduction_again(model):
    unlabelled = SIMULATED.samples["label"][:140].isna()
    assert (model.predict(OLD) == model.transduction_)[unlabelled].mean() > 0.95


def test_views_and_some_features_may_be_missing(model):
    table = model.predict_table(
        {"rna": NEW["rna"][:60].iloc[:, 20:], "protein": NEW["protein"][40:]}
    )
    assert table["views_used"].tolist() == [1] * 40 + [2] * 20 + [1] * 20
    assert accuracy(table[40:60]) > 0.7
    alone = model.predict_table({"rna": NEW["rna"][:40].iloc[:, 20:]})
    assert np.allclose(alone["confidence"], table["confidence"][:40], atol=1e-4)


@pytest.mark.parametrize("samples", [1, 80])
def test_a_sample_with_too_few_values_is_not_classified(model, samples):
    rna = NEW["rna"][:samples].copy()
    rna.iloc[0, 10:] = np.nan
    with pytest.warns(UserWarning, match="Not classified.*sim141"):
        assert model.predict({"rna": rna}).isna().tolist() == [True] + [False] * (samples - 1)


def test_too_small_an_overlap_and_an_unknown_view_are_refused(model):
    with pytest.raises(InputError, match="has 30 of the model's 100 features"):
        model.predict({"rna": NEW["rna"].iloc[:, :30]})
    assert model.predict({"rna": NEW["rna"].iloc[:, :30]}, min_overlap=0.2).notna().all()
    with pytest.raises(InputError, match="Did you mean 'rna'"):
        model.predict({"RNA": NEW["rna"]})


def test_another_platform_is_flagged_until_it_is_rescaled(model):
    rng = np.random.default_rng(0)
    moved = {**NEW, "rna": NEW["rna"] * rng.uniform(0.5, 2, 100) + rng.normal(0, 3, 100)}
    assert model.predict_table(NEW)["unlike_training"].mean() < 0.03
    assert model.predict_table(moved)["note"].str.contains("unlike .* in 'rna'$").all()
    rescaled = model.predict_table(moved, rescale=True)
    assert accuracy(rescaled) > 0.9
    assert rescaled["unlike_training"].mean() < 0.03
    with pytest.raises(InputError, match="too few"):
        model.predict({"rna": moved["rna"][:3]}, rescale=True)


def trained(views):
    classifier = DefaultGSSL(views, GSSLParameters(), 0)
    y, classes = pd.factorize(SIMULATED.samples["label"][classifier.samples], sort=True)
    return Model.train(classifier, y, classes.tolist())[0]


def test_batches_are_removed_as_in_training_and_a_new_one_is_refused():
    batches = pd.DataFrame({"batch": np.resize(["x", "y"], 220)}, SIMULATED.samples.index)
    shift = np.outer(batches["batch"] == "x", np.random.default_rng(0).normal(0, 4, 100))
    old, new = (
        Dataset({"rna": views["rna"] + shift[rows], "protein": views["protein"]}).matrices
        for views, rows in ((OLD, slice(140)), (NEW, slice(140, None)))
    )
    model = trained([prepare(view, covariates=batches) for view in old])
    assert accuracy(model.predict(new, batches).set_index("sample")) > 0.85
    with pytest.raises(InputError, match="sample table with that column"):
        model.predict(new)
    with pytest.raises(InputError, match="'z', which the training samples did not have"):
        model.predict(new, batches.replace("x", "z"))
    rescaled = model.predict(new, batches.replace("x", "z"), rescale=True)
    assert accuracy(rescaled.set_index("sample")) > 0.85


def test_one_sample_lacks_most_levels_of_its_categories():
    def indicators(frame):
        table = pd.get_dummies((frame > OLD["rna"].median()).astype(str), prefix_sep="=")
        return replace(Dataset({"calls": table}).matrices[0], kind="binary")

    model = trained([prepare(indicators(OLD["rna"]))])
    batch, alone = (model.predict([indicators(NEW["rna"][:n])], min_overlap=1) for n in (80, 1))
    assert alone["confidence"][0] == pytest.approx(batch["confidence"][0], abs=1e-4)


def test_a_sample_without_the_best_view_is_judged_by_a_fit_to_the_other():
    rng = np.random.default_rng(0)
    y = pd.Series(np.arange(300) % 2)
    strong, weak = (
        pd.DataFrame(rng.normal(size=(300, 20)) + shift * y.to_numpy()[:, None])
        for shift in (2, 0.4)
    )
    alone = GSSL().fit({"weak": weak[:200]}, y).predict_proba({"weak": weak[200:]})
    model = GSSL().fit({"strong": strong[:200], "weak": weak[:200]}, y)
    assert np.allclose(model.predict_proba({"weak": weak[200:]}), alone, atol=1e-4)
    assert model.predict_table({"weak": weak})["note"].str.contains("most of the weight").all()
    alone, both = (
        GSSL().fit({"weak": weak, **more}, y[:200]).label_distributions_[200:]
        for more in ({}, {"strong": strong[:200]})
    )
    assert np.allclose(alone, both)


def test_new_nodes_of_a_network_are_classified_by_their_links():
    subtype, ids = SIMULATED.samples["subtype"].to_numpy(), SIMULATED.samples.index.to_numpy(str)
    chance = np.where(subtype[:, None] == subtype, 0.2, 0.02)
    links = np.triu(np.random.default_rng(0).random(chance.shape) < chance, 1)
    whole = View("links", ids, ids, sparse.csr_array(links + links.T, dtype=float), "similarity")
    old = replace(whole, samples=ids[:140], features=ids[:140], values=whole.values[:140, :140])
    table = trained([prepare(old)]).predict([whole]).set_index("sample")
    assert accuracy(table[140:]) > 0.85


def test_other_files_and_later_formats_are_refused(model, tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    with pytest.raises(InputError, match="No such file"):
        GSSL.load(path)
    model.save(path)
    for content in (b"", b"sample\tlabel\n", path.read_bytes()[:5000]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not an omigraph model"):
            GSSL.load(path)
    with monkeypatch.context() as later:
        later.setattr(saved, "FORMAT_VERSION", 99)
        model.save(path)
    with pytest.raises(InputError, match="Upgrade omigraph"):
        GSSL.load(path)


@pytest.mark.parametrize("version", range(1, saved.FORMAT_VERSION + 1))
def test_a_stored_model_still_gives_the_answers_that_it_gave(version):
    """The files are simulated, and must never be written again."""
    folder = Path(__file__).with_name(f"format_{version}")
    table = pd.read_csv(folder / "answers.tsv", sep="\t", index_col=0)
    views = {"rna": table.filter(like="rna"), "protein": table.filter(like="prot")}
    model = GSSL.load(folder / "model.npz")
    found = model.predict_table(views, covariates=table[["batch"]])
    assert found["predicted"].equals(table["predicted"])
    expected = table.filter(like="probability")
    if version == 1:  # It gave balanced calls, but probabilities under the labels' shares.
        expected = expected / model.model_.predictor.shares
        expected = expected.div(expected.sum(axis=1), axis=0)
    assert np.allclose(found.filter(like="probability"), expected, rtol=0.01)
