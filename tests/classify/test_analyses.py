from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from labelled_views import planted, study_of
from omigraph.classify.settings import ClassifySettings, GraphSettings
from omigraph.classify.validation.analyses.labels import learning_curve, permutation, shuffled
from omigraph.classify.validation.analyses.regions import regions
from omigraph.classify.validation.analyses.views import graph_types, view_ablation, view_subsets
from omigraph.classify.validation.features import feature_table
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.uncertainty import summary
from omigraph.core.errors import InputError
from omigraph.core.settings import from_config


def experiment(shifts, method="ridge", sizes=(50, 40), features=40, **settings):
    views, y = planted(sizes, shifts, features)
    return Experiment(
        method, views, from_config(ClassifySettings, settings), study_of(y, folds=5, repeats=1)
    )


def score(given, **changes):
    return summary(replace(given, **changes).held_out(), given.study)["balanced_accuracy"]


def with_regions(given, size):
    first, *rest = given.views
    groups = {
        f"r{start:03}": start + np.arange(size) for start in range(0, len(first.features), size)
    }
    return replace(given, views=[replace(first, groups=groups), *rest])


@pytest.mark.parametrize("method", ["gssl", "ridge"])
def test_only_the_informative_view_is_missed(method):
    given = experiment([1.5, 0, 0], method)
    table = view_ablation(given)["view_ablation"]
    assert table["loss"][0] == pytest.approx(score(given) - score(given, views=given.views[1:]))
    assert (table["loss_low"] > 0).tolist() == [True, False, False]


def test_subsets_are_single_views_pairs_and_all():
    given = experiment([1.5, 0, 0, 0])
    table = view_subsets(given)["view_subsets"].set_index("views")
    assert table["count"].tolist() == [1] * 4 + [2] * 6 + [4]
    assert table.loc["view1 + view3", "balanced_accuracy"] == score(given, views=given.views[1::2])
    assert table["difference"].iloc[-1] == 0 and table.loc["view1", "p"] < 0.05


def test_a_view_that_the_test_set_lacks_is_not_scored_alone():
    views, y = planted([30, 30])
    study = study_of(y, split=["train"] * 40 + ["test"] * 20)
    given = Experiment(
        "ridge", [views[0], views[1].only(study.samples[:40])], ClassifySettings(), study
    )
    assert view_subsets(given)["view_subsets"]["views"].tolist() == ["view0", "view0 + view1"]
    assert view_ablation(given)["view_ablation"]["view"].tolist() == ["view1"]
    with pytest.raises(InputError, match="No split has both"):
        replace(given, method="snf_svm").held_out()


def test_both_bandwidths_run_on_the_same_folds():
    given = experiment([1.5, 1], "gssl_fixed")
    row = graph_types(given)["graph_types"].iloc[-1]
    connected = score(given, settings=ClassifySettings(graph=GraphSettings("connected")))
    assert row["connected"] == connected
    assert row["difference"] == pytest.approx(score(given) - connected)


def test_the_learning_curve_rises_to_the_validation_score():
    given = experiment([0.9], label_shares=[1, 0.1])
    curve = learning_curve(given)["learning_curve"]
    assert curve["labelled"].tolist() == [7, 72]
    assert curve["balanced_accuracy"][0] + 0.1 < curve["balanced_accuracy"][1] == score(given)


def test_the_permutation_test_tells_signal_from_noise():
    signal, noise = (
        permutation(experiment([shift], permutations=39))["permutation"] for shift in (1.5, 0)
    )
    assert signal["p"][0] == 1 / 40 and noise["p"][0] > 0.05
    assert signal["balanced_accuracy"][1:].mean() == pytest.approx(0.5, abs=0.04)


def test_shuffling_respects_groups():
    groups = np.tile(np.arange(30), 2)
    y = np.where(groups < 20, groups % 2, np.arange(60) // 30)
    before, after = y.reshape(2, 30), shuffled(study_of(y, groups), 1).y.reshape(2, 30)
    assert (after[0] == after[1]).tolist() == [True] * 20 + [False] * 10
    assert after.sum() == y.sum()
    assert (after != before)[:, :20].any() and (after != before)[:, 20:].any()


@pytest.mark.parametrize("method", ["gssl", "harmonic"])
def test_the_planted_regions_are_chosen(method):
    found = regions(with_regions(experiment([2, 0], method, features=20, best_regions=2), 4))
    best = found["regions"].query("selection_frequency == 1")
    assert sorted(best["region"]) == ["r000", "r004"]
    assert found["region_models"]["balanced_accuracy"][1] > 0.9
    assert len(found["region_models"]) == 3


def test_choosing_among_noise_regions_does_not_flatter_the_score():
    given = with_regions(experiment([0], sizes=(30, 30), features=160, best_regions=5), 2)
    found = regions(given)
    leaky = given.views[0].columns(
        np.concatenate([given.views[0].groups[name] for name in found["regions"]["region"][:5]])
    )
    nested = found["region_models"].set_index("model").loc["best regions"]
    assert nested["low"] < 0.5
    assert nested["balanced_accuracy"] + 0.1 < score(given, views=[leaky])


def test_regions_need_groups():
    with pytest.raises(InputError, match="no view has any"):
        regions(experiment([1]))


def test_top_features_are_the_planted_ones():
    given = experiment([2])
    table = feature_table(given.views, given.study, 8).set_index("feature").sort_index()
    values, y = given.views[0].values.astype(float), given.study.y
    p = stats.ttest_ind(values[y == 0], values[y == 1]).pvalue
    assert table["p"].to_numpy() == pytest.approx(p, rel=1e-3)
    assert table["q"].to_numpy() == pytest.approx(stats.false_discovery_control(p), rel=1e-3)
    assert table["selection_frequency"].tolist() == [1] * 8 + [0] * 32
    assert table["higher_in"].tolist()[:8] == ["class 0"] * 4 + ["class 1"] * 4
