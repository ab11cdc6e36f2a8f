"""A study's design does not pass for a finding. `benchmarks.leakage` runs 40 seeds of each."""

import numpy as np
import pandas as pd
import pytest
from benchmarks import leakage
from scipy import stats

from omigraph import Dataset, InputError, Preprocessor, Signature, cross_validate
from omigraph.classify.model import Model
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.analyses.labels import shuffled
from omigraph.classify.validation.comparison import design_table
from omigraph.classify.validation.cross_validate import checked_study
from omigraph.classify.validation.features import feature_table, stratification
from omigraph.classify.validation.folds import Experiment, evidence, held_out
from omigraph.classify.validation.scoring import external_tables
from omigraph.classify.validation.uncertainty import summary
from omigraph.preprocessing.new_samples import prepare_like

QUICK = {"folds": 4, "repeats": 1}
# The designs whose leak is gone, and not merely discounted by the verdict.
CLOSED = ("matched pairs", "a site with 1.5 times the spread", "ten given components")
CLOSED += ("ancestry: 10", "every sample twice", "technical replicates", "noisy replicates")
CLOSED += ("libraries read again",)


def simulated(design, signal=False, **options):
    return design(np.random.default_rng(0), signal, **options)


def experiment_of(data, method="ridge", y="y", group=None, split=None):
    views, settings = Preprocessor(top_variance=None).fit(data).views_, ClassifySettings(**QUICK)
    columns = (None if column is None else data.align(column) for column in (y, group, split))
    return Experiment(
        method, views, settings, checked_study(views, data.sheet, *columns, settings, 0)
    )


@pytest.mark.parametrize("design", leakage.DESIGNS)
def test_noise_is_not_informative_and_a_signal_is(design):
    noise, signal = (leakage.trial(design, planted, 0, **QUICK) for planted in (False, True))
    assert not noise["informative"] and signal["informative"]
    if design in CLOSED:
        assert noise["score"] == pytest.approx(0.5, abs=0.2)  # As few as 60 subjects.
    else:
        assert noise["reason"] == "design" and noise["design_only"] > 0.65


def test_one_adjustment_of_the_whole_cohort_would_score_far_below_chance():
    given = experiment_of(simulated(leakage.mutations_by_site))
    once, by_fold = held_out(given.learner, given.study, given.study.splits()), given.held_out()
    once, by_fold = (summary(held, given.study)["balanced_accuracy"] for held in (once, by_fold))
    assert once < 0.36 and by_fold == pytest.approx(0.5, abs=0.1)


def test_pairs_and_copies_share_a_fold_and_are_said_to():
    pairs = experiment_of(simulated(leakage.matched_pairs))
    assert all(set(np.bincount(split.test // 2)) <= {0, 2} for split in pairs.study.splits())
    row = design_table(pairs.views, pairs.study, "balanced").iloc[0]
    assert row[["groups", "adjusted_for", "folds"]].tolist() == ["pair", "pair", 4]


@pytest.mark.parametrize("column", ["split", "group"])
def test_no_copy_is_trained_on_where_a_split_or_a_site_parts_it_from_its_original(column):
    sides = np.repeat(["train", "test"], 60)
    given = experiment_of(simulated(leakage.duplicates), **{column: sides})
    values = given.views[0].values
    for split in given.study.splits():
        assert not set(values[split.train, 0]) & set(values[split.test, 0])
        assert len(split.test) == 60 and len(split.train) > 10


def test_labels_are_shuffled_within_sites():
    data = simulated(leakage.site_scale)
    study, site = experiment_of(data).study, data.samples["site"].to_numpy()
    after = shuffled(study, 1).y
    assert pd.crosstab(site, after).equals(pd.crosstab(site, study.y))
    assert np.mean(after != study.y) > 0.25


def test_stratification_is_a_finding_until_ancestry_is_adjusted_for():
    for options, flagged in (({}, True), ({"ancestry": 10}, False)):
        given = experiment_of(simulated(leakage.stratified, **options))
        row = stratification(given.views, given.study).iloc[0]
        assert (row["flagged"], row["adjusted"], row["inflation"] > 2) == (
            flagged,
            not flagged,
            flagged,
        )
        assert (feature_table(given.views, given.study, 20)["q"] < 0.05).sum() <= 2


def test_strong_loci_are_not_taken_for_ancestry():
    rng, y = np.random.default_rng(0), leakage.halves(300)
    values = leakage.genotypes(rng, y, np.full(300, 0.5), True)
    values[:, :150] = rng.binomial(2, np.where(y, 0.7, 0.3)[:, None], (300, 150))
    given = experiment_of(leakage.dataset({"snp": values}, y, {"kind": "genotype"}))
    assert stratification(given.views, given.study)["components"].tolist() == [0]


def test_features_of_matched_pairs_get_the_paired_test():
    data = simulated(leakage.matched_pairs)
    given, values = experiment_of(data), data.views["a"]
    table = feature_table(given.views, given.study, 20).set_index("feature")
    expected = stats.ttest_rel(values.iloc[::2], values.iloc[1::2]).pvalue
    assert table.loc[values.columns.astype(str), "p"].to_numpy() == pytest.approx(
        expected, abs=2e-3
    )


def test_the_final_calls_and_the_saved_model_are_adjusted_as_a_fold_is():
    data = simulated(leakage.site_scale, True)[:160]
    hidden = data.samples["y"].where(np.arange(160) < 120)
    sides = np.repeat(["train", "test"], [120, 40])
    fold = evidence(experiment_of(data, "gssl", split=sides).held_out())
    final = cross_validate(data, hidden, signature_size=0, **QUICK)["predictions"].filter(
        like="probability"
    )
    assert final.to_numpy() == pytest.approx(fold, abs=1e-4)
    given = experiment_of(data, "gssl", hidden)
    model = Model.train(given.final_learner, given.study.y, given.study.classes)[0]
    new = prepare_like(data[120:], [model.views[0].examples])[0].values
    assert new == pytest.approx(
        given.study.adjusted(given.views, np.arange(120))[0].values[120:], abs=1e-3
    )
    assert abs(new - given.views[0].values[120:]).max() > 0.1


def test_a_model_removes_the_ancestry_of_new_samples():
    rng, y = np.random.default_rng(0), leakage.halves(300)
    data = leakage.dataset({"snp": leakage.genotypes(rng, y, y, False)}, y, {"kind": "genotype"})
    gaps = []
    for count in (0, 2):
        old = Dataset(data[:200].views, options={"snp": {"kind": "genotype", "ancestry": count}})
        new = Preprocessor().fit(old).prepare(data[200:])[0].values
        gaps.append(np.mean((new[y[200:]].mean(axis=0) - new[~y[200:]].mean(axis=0)) ** 2))
    assert gaps[0] > 0.2 and gaps[1] < 0.1


def test_each_held_out_site_is_adjusted_by_itself_and_scored():
    rng, y, site = np.random.default_rng(0), leakage.halves(150), np.arange(150) // 50
    values = leakage.noise(rng, y, 60, True) + rng.normal(0, 5, (3, 60))[site]
    tables = cross_validate(
        leakage.dataset({"a": values}, y, site=site.astype(str)),
        "y",
        group="site",
        repeats=1,
        signature_size=0,
    )
    held, table = tables["cv_predictions"], tables["group_scores"]
    right = (held["label"] == held["predicted"]).groupby(held["sample"].str[1:].astype(int) // 50)
    assert table["accuracy"].tolist() == pytest.approx(right.mean().tolist())
    assert table["samples"].tolist() == [50] * 3 and table["accuracy"].min() > 0.85


def test_a_second_cohort_is_scored_with_a_class_that_the_model_lacks():
    labels = pd.Series(list("aabbc"), list("vwxyz"))
    calls = pd.DataFrame({"predicted": list("abbba"), "confidence": 0.8}, labels.index)
    calls["probability a"] = np.where(calls["predicted"] == "a", 0.8, 0.2)
    calls["probability b"] = 1 - calls["probability a"]
    scores = external_tables(labels, calls, None, "observed")["scores"].set_index("metric")["value"]
    assert scores[["accuracy", "balanced_accuracy", "calibration_error"]].tolist() == pytest.approx(
        [0.6, 0.5, 0.2]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": "age"}, "'age' has 240 different numbers.*looks continuous"),
        ({"y": "y", "method": "rigde"}, "no method 'rigde'.*ridge"),
        ({"y": "y", "fold": 3}, "no setting 'fold'.*folds"),
        ({"y": "y", "folds": 1}, "folds is 1"),
        ({"y": "y", "split": "y"}, "train or test"),
    ],
)
def test_wrong_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        cross_validate(simulated(leakage.spread_by_age), **arguments)


@pytest.mark.parametrize("seed", range(8))
def test_awkward_covariates_give_a_verdict_and_a_signature_that_applies(seed):
    rng, y = np.random.default_rng(seed), leakage.halves(40)
    columns = {
        "site": pd.Series(rng.choice(list("xyz"), 40, p=[0.6, 0.33, 0.07])).mask(y & (seed > 5)),
        "age": np.where(rng.random(40) < 0.2, np.nan, rng.normal(50, 9, 40)),
        "pair": np.arange(40) // 2,
        "flag": rng.random(40) < 0.5,
        "constant": np.ones(40),
        "empty": np.full(40, np.nan),
    }
    chosen = {name: np.asarray(columns[name]) for name in rng.choice(list(columns), 3, False)}
    views = {"a": leakage.noise(rng, y, 30, True), "b": rng.normal(size=(40, 2))}
    views["b"][rng.random(40) < 0.3] = np.nan
    data = leakage.dataset(views, y, **chosen)
    tables = cross_validate(data, "y", folds=3, repeats=1)
    assert tables["verdict"].notna().all(axis=None)
    calls = Signature(tables["signature"]).predict(data, min_overlap=0)
    assert (calls.to_numpy() == data.samples["y"].to_numpy()).mean() > 0.7
