import numpy as np
import pandas as pd
import pytest
from benchmarks.subtyping import partial_views
from benchmarks.subtyping_simulated import NOISES, planted
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, is_monotonic

from omigraph import FHClust, Preprocessor
from omigraph.core.parallel import threads
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.simulate import cohort
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.fhclust.parameters import TreeParameters
from subtypers import run


def fit(frames, k=None, **settings):
    return run("fhclust", Preprocessor().fit(frames).views_, k, **settings)


def simulated(samples=120, subtypes=3):
    made = cohort(samples, subtypes, dict.fromkeys("abc", 150), effect=2.5, missing=0)
    return made.views, made.samples["subtype"]


def agreement(found, truth):
    return adjusted_rand(found.labels, truth[found.samples].to_numpy())


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("k", [2, 3, 7])
def test_planted_clusters_and_their_number_are_found(noise, k):
    views, truth = planted(noise, k, 2.5, 100)
    found = run("fhclust", views)
    assert found.k == k
    assert adjusted_rand(found.labels, truth) > 0.97


def test_the_demo_has_its_four_subtypes():
    made = cohort()
    assert agreement(fit(made.views), made.samples["subtype"]) > 0.9


@pytest.mark.parametrize(
    "centres",
    [
        [[0], [12]],
        [[0, 0], [12, 0], [0, 12]],
        [[0] * 40, [3] * 40, [6] * 40],  # Groups that differ only in their overall level.
    ],
)
def test_few_features_or_a_common_shift_are_enough(centres):
    truth = pd.Series(np.arange(90) % len(centres), [f"s{row}" for row in range(90)])
    values = np.random.default_rng(0).normal(np.array(centres)[truth])
    assert agreement(fit({"a": pd.DataFrame(values, truth.index)}), truth) > 0.95


def test_a_small_subtype_is_found_and_noise_views_do_no_harm():
    rng = np.random.default_rng(0)
    truth = pd.Series(np.repeat([0, 1, 2], [140, 48, 12]), [f"s{row}" for row in range(200)])
    frames = {
        name: pd.DataFrame(rng.normal(rng.normal(0, effect, (3, 100))[truth]), truth.index)
        for name, effect in {"a": 1.5, "noise": 0, "more noise": 0}.items()
    }
    assert agreement(fit(frames), truth) == 1


def test_the_communities_of_a_network_are_found():
    truth, ids = np.arange(240) % 3, np.array([f"s{row:03}" for row in range(240)])
    chance = np.where(truth[:, None] == truth, 0.2, 0.05)
    edges = np.triu(np.random.default_rng(0).random(chance.shape) < chance, 1)
    view = prepare(
        View("a", ids, ids, sparse.csr_array(edges + edges.T, dtype=float), "similarity")
    )
    assert adjusted_rand(run("fhclust", [view]).labels, truth) > 0.95


def test_order_and_threads_change_nothing():
    frames = cohort(600, features={"a": 80, "b": 60}, effect=0.5, missing=0).views
    shuffled = {
        name: frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
        for seed, (name, frame) in enumerate(reversed(frames.items()))
    }
    with threads(1):
        first = fit(frames)
    with threads(3):
        second = fit(shuffled)
    assert np.array_equal(first.memberships, second.memberships)
    assert first.criterion == second.criterion


@pytest.mark.parametrize("landmarks", [1000, 90])
def test_every_sample_with_a_view_is_placed(landmarks):
    views, truth = planted("5 factors per view", 3, 2.5, 0)
    keeps = np.random.default_rng(0).integers(6, size=len(truth))
    some = [v.only(v.samples[(keeps == place) | (keeps > 2)]) for place, v in enumerate(views)]
    model = FHClust(parameters=TreeParameters(n_landmarks=landmarks))
    assert adjusted_rand(model.cluster(some).labels, truth) > 0.95


def test_no_sample_needs_every_view():
    views, truth = planted("independent", 3, 2.5, 0)
    lacks = np.random.default_rng(0).integers(3, size=len(truth))
    some = [view.only(view.samples[lacks != place]) for place, view in enumerate(views)]
    assert adjusted_rand(run("fhclust", some).labels, truth) == 1


@pytest.mark.parametrize("outliers", [1, 3])
@pytest.mark.parametrize("size", [10, 1e4])
def test_extreme_outliers_make_no_subtype_and_hide_none(outliers, size):
    frames, truth = simulated()
    for frame in frames.values():
        frame.iloc[:outliers] += size * np.random.default_rng(0).standard_normal(frame.shape[1])
    found = fit(frames)
    assert found.k == 3
    assert adjusted_rand(found.labels[outliers:], truth.to_numpy()[outliers:]) > 0.95


def test_small_and_tied_cohorts_give_exactly_the_k_asked_for():
    rng = np.random.default_rng(0)
    twins = np.repeat(rng.standard_normal((2, 5)), 5, axis=0)
    for values in (rng.normal(size=(4, 30)), rng.normal(size=(10, 1)), twins, np.eye(12)):
        for names in ("a", "ab"):
            for k in (None, 3, len(values)):
                found = fit(dict.fromkeys(names, pd.DataFrame(values)), k)
                assert found.k == k if k else found.k >= 2
                assert np.array_equal(found.memberships.argmax(axis=1) + 1, found.labels)
                assert np.isfinite(list(found.criterion.values())).all()


def test_ten_samples_in_two_groups():
    frames, truth = simulated(10, 2)
    assert agreement(fit(frames), truth) == 1


def test_max_k_bounds_the_choice():
    found = fit(simulated(subtypes=5)[0], max_k=3)
    assert found.k <= 3
    assert list(found.criterion) == [2, 3]


@pytest.mark.parametrize("seed", range(8))
def test_heavy_tailed_noise_gives_usable_clusters_and_a_dendrogram_that_shows_them(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(20, 400))
    found = fit({"a": pd.DataFrame(rng.standard_t(2, (n, int(rng.integers(1, 80)))))})
    assert np.bincount(found.labels)[1:].min() >= 5
    assert np.allclose(found.memberships.sum(axis=1), 1, atol=1e-5)
    assert np.array_equal(found.memberships.argmax(axis=1) + 1, found.labels)
    tree = found.picture.linkage
    assert is_monotonic(tree)
    assert adjusted_rand(fcluster(tree, found.k, "maxclust"), found.labels[found.picture.rows]) == 1


def test_a_sample_between_two_subtypes_belongs_to_both():
    views, truth = planted("independent", 2, 2.5, 0)
    for view in views:
        view.values[0] = (view.values[truth == 0].mean(0) + view.values[truth == 1].mean(0)) / 2
    strongest = run("fhclust", views, 2).memberships.max(axis=1)
    assert strongest[0] < 0.7 < 0.95 < strongest[1:].min()


def test_the_reason_for_k_is_given():
    clear, none = (planted("5 shared factors", k, 2.5, 0)[0] for k in (3, 1))
    assert "groups with gaps" in run("fhclust", clear).k_reason
    assert "Graded subtypes" in run("fhclust", none).k_reason
    assert not run("fhclust", clear, 3).k_reason


def test_breast_cancer_subtypes_match_pam50_even_with_views_missing(real):
    table = partial_views(real / "data", 0).query("method == 'fhclust'")
    whole, masked = table["ami"].iloc[0], table["ami"].iloc[1:]
    assert whole >= 0.35
    assert whole - masked.mean() <= 0.06
    assert (table["samples"] == 617).all()
    assert (table["smallest"] >= 0.02 * 617).all()
