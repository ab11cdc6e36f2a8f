import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from benchmarks import leakage, signature
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import labelled_views
from labelled_views import study_of
from omigraph import Dataset, InputError, Preprocessor, Signature
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.signature import elimination
from omigraph.classify.signature.search import signature_tables, subtype_signature
from omigraph.classify.validation.cross_validate import checked_study
from omigraph.preprocessing.prepared import Recipe

MANUAL = (Path(__file__).parents[2] / "docs/signature.md").read_text(encoding="utf-8")
STORED = Path(__file__).with_name("signature_1")


def planted(*arguments):
    views, y = labelled_views.planted(*arguments)
    ones = np.ones(len(views[0].features))
    return [replace(view, recipe=Recipe(0 * ones, ones)) for view in views], y


def found(data, y="y", most=50, priors="balanced"):
    views = Preprocessor(top_variance=None).fit(data).views_
    settings = ClassifySettings(folds=3, repeats=1)
    study = checked_study(views, data.sheet, data.align(y), None, None, settings, 0)
    tables = signature_tables(views, study, most, priors)
    return Signature(tables["signature"]), tables["signature_curve"].set_index("model")


def three_classes(n=150, shift=1.5, shares=(1, 1, 1), seed=0):
    """Each class is raised in two features of each of two views."""
    rng = np.random.default_rng(seed)
    y = rng.choice(3, n, p=np.divide(shares, sum(shares)))
    means = 5 + shift * (np.arange(100) // 2 == y[:, None])
    views = {name: pd.DataFrame(rng.normal(means)).add_prefix("f") for name in "ab"}
    views = {name: frame.rename(index="s{:04}".format) for name, frame in views.items()}
    return Dataset(views, pd.DataFrame({"y": np.array(list("xyz"))[y]}, views["a"].index))


@pytest.fixture(scope="module")
def plain():
    data = three_classes()
    return data, *found(data)


def test_it_is_short_and_made_of_the_planted_features(plain):
    _, chosen, curve = plain
    features = chosen.table["feature"][:-1]
    assert 5 <= len(features) <= 25 and features[:8].str[1:].astype(int).max() < 6
    assert curve.loc["signature", "features"] == len(features)
    fresh = three_classes(1000, seed=1)
    right = chosen.predict_table(fresh)["predicted"].to_numpy() == fresh.samples["y"].to_numpy()
    assert curve.loc["signature", "low"] < right.mean() < curve.loc["signature", "high"]
    assert curve["balanced_accuracy"].iloc[0] < 0.7 < 0.9 < right.mean()


def test_without_shrinkage_the_weights_are_fishers(monkeypatch):
    monkeypatch.setattr(elimination, "SHRINKAGE", 0)
    views, y = planted([40, 40, 40], [1], 12)
    features = elimination.Features(views, views[0].samples)
    ((model,),) = elimination.eliminate(features, [y], 3, [12])
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(views[0].values.astype(float), y)
    assert model.weights == pytest.approx(expected.coef_.T[model.columns], abs=1e-4)


def test_choosing_among_noise_does_not_flatter_any_size():
    curves = []
    for seed in range(3):
        views, y = planted([50, 50], [0], 2000, seed)
        curves.append(
            signature_tables(views, study_of(y, folds=4, repeats=1), 50)["signature_curve"]
        )
    assert np.mean([curve["balanced_accuracy"] for curve in curves], axis=0).max() < 0.6


def test_the_labels_of_a_fixed_test_set_reach_nothing():
    views, y = planted([40, 40])
    study = study_of(y, split=["train"] * 50 + ["test"] * 30)
    flipped = replace(study, y=np.where(study.sides[1], 1 - y, y))
    before, after = (signature_tables(views, own, 50) for own in (study, flipped))
    assert before["signature"].equals(after["signature"])
    total = (
        before["signature_curve"]["balanced_accuracy"]
        + after["signature_curve"]["balanced_accuracy"]
    )
    assert total.to_numpy() == pytest.approx(1)


def test_probabilities_are_calibrated_under_the_observed_prior():
    chosen, _ = found(three_classes(500, 0.7, (6, 3, 1)), priors="observed")
    fresh = three_classes(2000, 0.7, (6, 3, 1), seed=1)
    calls = chosen.predict_table(fresh)
    right = calls["predicted"].to_numpy() == fresh.samples["y"].to_numpy()
    assert calls["confidence"].mean() == pytest.approx(right.mean(), abs=0.04)
    assert calls.filter(like="probability").mean().tolist() == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.05
    )


def test_the_manuals_python_gives_its_calls(plain, tmp_path, monkeypatch):
    data, chosen, _ = plain
    monkeypatch.chdir(tmp_path)
    chosen.save("signature.tsv")
    samples = {name: frame.mask(frame > 9) for name, frame in data.views.items()}
    names = {"samples": samples}
    exec(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    expected = Signature.load("signature.tsv").predict_table(samples)
    assert names["calls"].tolist() == expected["predicted"].tolist()
    assert names["probabilities"] == pytest.approx(
        expected.filter(like="probability").to_numpy(), abs=1e-5
    )
    assert not set(data.ids) & set(Path("signature.tsv").read_text().split())


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_manuals_r_gives_its_calls(plain, tmp_path):
    data, chosen, _ = plain
    chosen.save(tmp_path / "signature.tsv")
    pairs = chosen.table[["view", "feature"]][:-1].to_numpy()
    np.savetxt(tmp_path / "x", np.transpose([data.views[view][name] for view, name in pairs]))
    (formula,) = re.findall(r"```r\n(.*?)```", MANUAL, re.DOTALL)
    script = f'x <- as.matrix(read.table("x"))\n{formula}cat(calls)'
    printed = subprocess.check_output(["Rscript", "-"], input=script, cwd=tmp_path, text=True)
    assert printed.split() == chosen.predict_table(data)["predicted"].tolist()


@pytest.mark.parametrize("transform", ["none", "log1p", "logit", "log_cpm", "clr", "rank_normal"])
def test_the_table_transforms_and_adjusts_as_training_did(transform, tmp_path):
    rng, y = np.random.default_rng(0), leakage.halves(80)
    site, age = leakage.agreeing(rng, y, 0.6), rng.normal(50, 9, 80)
    logs = leakage.noise(rng, y, 40, True) * (1 + (site == "north"))[:, None] + age[:, None] / 9
    values = np.exp(logs / 2) / (1 + np.exp(logs / 2)) if transform == "logit" else np.exp(logs)
    data = leakage.dataset({"a": values}, y, {"transform": transform}, site=site, age=age)
    found(data)[0].save(tmp_path / "s.tsv")
    chosen, (view,) = Signature.load(tmp_path / "s.tsv"), Preprocessor().fit(data).views_
    rows, weights = chosen.table[:-1], chosen.table.filter(like="weight").to_numpy()
    scores = (
        view.values[:, view.features.searchsorted(rows["feature"])] @ weights[:-1] + weights[-1]
    )
    chances = chosen.predict_table(Dataset(data.views, data.samples))["probability control"]
    assert chances.to_numpy() == pytest.approx(1 / (1 + np.exp(scores @ [1, -1])), abs=1e-3)
    if transform in ("log_cpm", "clr"):
        with pytest.raises(InputError, match="totals were over 40 features"):
            chosen.predict(
                Dataset({"a": data.views["a"].iloc[:, :19]}, data.samples), min_overlap=0
            )
    if transform == "none":
        z = (data.views["a"].to_numpy()[0, rows["feature"].astype(int)] - rows["centre"]) / rows[
            "scale"
        ]
        z -= rows[f"shift site={site[0]}"] + rows["slope age"] * (age[0] - rows["mean age"])
        by_hand = z / rows[f"spread site={site[0]}"] @ weights[:-1] + weights[-1]
        assert by_hand == pytest.approx(scores[0], abs=1e-3)


def test_missing_views_and_other_units_are_noted(plain):
    data, chosen, _ = plain
    views = {**data.views, "unused": data.views["a"]}
    assert (chosen.predict_table(views)["note"] == "").all()
    for changed in (views["a"] / 10, views["a"] * np.log(2), views["a"] + 1, views["a"] - 5):
        doubted = chosen.predict_table({**views, "a": changed})
        assert doubted["unlike_training"].all() and doubted["confidence"].max() < 0.9
    assert chosen.predict(data[::-1]).equals(chosen.predict(data)[::-1])
    lacking = chosen.predict_table({"a": views["a"], "b": views["b"][1:]}, min_overlap=0.9).iloc[0]
    assert pd.isna(lacking["predicted"]) and "lacks" in lacking["note"]
    with pytest.raises(InputError, match="Name the views as in training"):
        chosen.predict_table({"rna": views["a"]})


def test_subtypes_get_one_from_the_views_that_made_them(plain):
    data = plain[0]
    first, second = Preprocessor().fit(data).views_
    tables = subtype_signature([first, replace(second, weight=0)], data.align("y"), None, 8, 0)
    assert set(tables["signature"]["view"][:-1]) == {"a"} and len(tables["signature"]) <= 9
    one = subtype_signature([first], pd.Series(1, data.ids), None, 8, 0)
    assert one["signature"].empty and one["signature_curve"].empty


def test_format_1_gives_the_calls_that_it_gave():
    """These files are never made again."""
    table = pd.read_csv(STORED / "samples.tsv", sep="\t", index_col=0)
    views = {
        view: pd.read_csv(STORED / f"{view}.tsv", sep="\t", index_col=0) for view in ("rna", "snp")
    }
    calls = Signature.load(STORED / "signature.tsv").predict_table(Dataset(views, table))
    assert calls["probability case"].tolist() == pytest.approx(
        table["probability case"].tolist(), abs=1e-5
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda table: table.assign(format=2), "format 2.*Upgrade"),
        (lambda table: table[:-1], "not a whole signature"),
        (lambda table: table[2:], "not a whole signature"),
        (lambda table: table.assign(scale=0), "not a whole signature"),
        (lambda table: table.assign(**{"weight x": "1,5"}), "not a whole signature"),
    ],
)
def test_a_damaged_or_newer_table_is_refused(plain, tmp_path, damage, message):
    Signature(damage(plain[1].table)).save(tmp_path / "s.tsv")
    with pytest.raises(InputError, match=message):
        Signature.load(tmp_path / "s.tsv")


def test_fifty_features_keep_most_of_pam50(real):
    scores = signature.measured(real / "data", "BIC")
    assert scores["its features"] <= 50 and scores["signature"] >= 0.78
