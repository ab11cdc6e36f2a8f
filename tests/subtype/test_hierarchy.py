import numpy as np
import pandas as pd
import pytest
from benchmarks import subtyping_known as known
from benchmarks import subtyping_simulated as simulated
from benchmarks.cohorts import prepared_views, sample_table
from scipy.stats import kstest

from omigraph import Dataset, FHClust, cluster_stability
from omigraph.simulate import cohort
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.fhclust.valley import valley_p, valleys


def fitted(design, seed=0, **parameters):
    frames, truth = simulated.designed(design, seed)
    return FHClust(**parameters).fit(frames), truth


@pytest.mark.parametrize("design", list(simulated.DESIGNS.values())[:-1])
def test_awkward_groups_are_found_and_called_distinct(design):
    model, truth = fitted(design)
    assert model.n_distinct_ == truth.max() + 1
    assert adjusted_rand(model.levels_[f"k{model.n_distinct_}"], truth) > 0.95
    # The 194 beside a small group hold most of the signal, and are divided further.
    assert model.n_clusters_ == model.n_distinct_ or design is simulated.few_far


@pytest.mark.parametrize("sizes", [[194, 6], [490, 10]])
@pytest.mark.parametrize("apart", [2, 10])
def test_a_small_far_group_in_independent_noise_is_the_only_split(sizes, apart):
    rng, truth = np.random.default_rng(apart), np.repeat([0, 1], sizes)
    values = rng.normal(rng.normal(0, apart, (2, 100))[truth])
    assert adjusted_rand(FHClust(max_clusters=4).fit_predict(values), truth) == 1


@pytest.mark.parametrize("apart", [3, 100])
def test_groups_in_a_row_are_distinct(apart):
    rng, truth = np.random.default_rng(0), np.arange(150) % 5
    model = FHClust(max_clusters=6).fit(rng.normal(apart * truth[:, None] * rng.normal(size=100)))
    assert model.n_distinct_ == 5
    assert adjusted_rand(model.levels_["k5"], truth) == 1


@pytest.mark.parametrize("width", [30, 60, 200])
def test_independent_mutations_make_no_gap_alone_or_beside_groups(width):
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    mutations = pd.DataFrame(rng.random((400, width)) < 0.01 + 0.3 / np.arange(1, width + 1))
    groups = pd.DataFrame(rng.normal(rng.normal(size=(2, 100))[truth]))
    model = FHClust(max_clusters=4)
    assert model.fit(mutations).n_distinct_ == 1
    assert adjusted_rand(model.fit_predict({"a": groups, "b": mutations}), truth) == 1


def test_a_sample_without_the_telling_view_has_no_clear_membership():
    rng, truth = np.random.default_rng(0), np.arange(150) % 3
    telling = pd.DataFrame(rng.normal(rng.normal(size=(3, 100))[truth]))[:70]
    model = FHClust(3).fit({"a": telling, "b": pd.DataFrame(rng.normal(size=(150, 100)))})
    strongest = model.memberships_.max(axis=1)
    assert strongest[70:].max() < 0.5 < 0.8 < strongest[:70].min()


def test_nested_groups_are_found_at_both_levels():
    model, truth = fitted(simulated.nested)
    assert model.n_distinct_ == 6
    assert adjusted_rand(model.levels_["k3"], truth // 2) == 1
    assert adjusted_rand(model.levels_["k6"], truth) == 1


def test_cohorts_without_groups_seldom_have_a_gap():
    assert simulated.false_gaps(0, 6)["distinct"].mean() <= 0.05


@pytest.mark.parametrize("fault", ["missing views", "outlier", "one feature", "two loci"])
def test_other_faults_make_no_gap(fault):
    a, b, _ = simulated.without_groups("factors", 6).values()
    loci = np.random.default_rng(0).integers(3, size=(len(a), 2))
    frames = {
        "missing views": {"a": a[:150], "b": b[50:]},
        "outlier": {"a": a.mul(np.where(a.index == a.index[0], 100, 1), axis=0)},
        "one feature": {"a": a[[0]]},
        "two loci": {"a": a, "b": pd.DataFrame(np.repeat(loci, 100, axis=1), a.index)},
    }
    assert FHClust(max_clusters=2).fit(frames[fault]).n_distinct_ == 1


def test_the_valley_test_is_calibrated_on_uniform_values_and_safe_on_skewed_ones():
    rng = np.random.default_rng(0)

    def p(values):
        statistics, _ = valleys(np.sort(values), np.full(len(values), 64), 5)
        return valley_p(statistics, 128, 5, 999)

    uniform = p(rng.random((3000, 128)))
    assert np.mean(uniform < 0.02) == pytest.approx(0.02, abs=0.01)
    assert kstest(uniform[uniform < 0.2] / 0.2, "uniform").statistic < 0.1
    assert np.mean(p(rng.lognormal(0, 1.5, (1000, 128))) < 0.02) <= 0.02
    assert p(rng.normal(6 * (np.arange(128) % 2), size=(50, 128))).max() < 1e-3


def test_the_tables_describe_one_tree():
    views = cohort(150, 2, {"a": 100, "b": 80}, effect=1.5).views
    model, tables = FHClust(n_resamples=3).fit(views), cluster_stability(FHClust(), views, 3)
    levels, tree = model.levels_, model.tree_.set_index("node")
    pd.testing.assert_frame_equal(model.tree_, tables["tree"])
    assert levels[f"k{model.n_clusters_}"].tolist() == model.labels_.tolist()
    assert (
        tree["samples"].groupby(tree["parent"]).sum().eq(tree["samples"]).sum() == levels.shape[1]
    )
    splits = tree.dropna(subset="k").sort_values("k")
    assert splits["split"].tolist() == ["distinct"] + ["graded"] * (len(splits) - 1)
    assert splits["p"].iloc[0] < 0.01 < splits["p"].iloc[1:].min()
    assert splits["stability"].iloc[0] > 0.95 > splits["stability"].iloc[-1]
    assert tables["level_stability"]["stability"].iloc[0] > 0.9
    assert tables["structure"].loc[0, ["verdict", "n_distinct"]].tolist() == ["clusters", 2]
    sizes = tree.dropna(subset="cluster").set_index("cluster")["samples"]
    assert sizes.to_dict() == model.labels_.value_counts().to_dict()
    for k, nodes in tables["level_nodes"].groupby("k"):
        assert nodes["samples"].tolist() == np.bincount(levels[f"k{k}"])[1:].tolist()
        assert nodes["samples"].tolist() == tree.loc[nodes["node"], "samples"].tolist()
        memberships = tables["level_memberships"][[f"node {node}" for node in nodes["node"]]]
        assert np.allclose(memberships.sum(axis=1), 1, atol=0.01)
        if k > 2:
            assert (levels.groupby(f"k{k}")[f"k{k - 1}"].nunique() == 1).all()


def test_a_given_k_is_a_level_and_max_k_changes_nothing_once_it_does_not_bind():
    frames = simulated.without_groups("factors", 2)
    usual = FHClust().fit(frames)
    assert FHClust(7).fit_predict(frames).tolist() == usual.levels_["k7"].tolist()
    for most in (usual.n_clusters_, 30):
        other = FHClust(max_clusters=most).fit(frames)
        assert other.labels_.equals(usual.labels_)
        shared = usual.levels_.columns.intersection(other.levels_.columns)
        assert other.levels_[shared].equals(usual.levels_[shared])


@pytest.mark.parametrize("values", [np.eye(9), np.random.default_rng(0).random((60, 8)) < 0.4])
def test_a_tiny_cohort_or_a_few_coarse_features_are_not_tested(values):
    table = cluster_stability(FHClust(), values.astype(float), 0)["structure"]
    assert table.at[0, "verdict"] == "not tested"


def test_a_given_weight_decides_between_two_views():
    rng, truths = np.random.default_rng(0), {"a": np.arange(120) % 2, "b": np.arange(120) // 60}
    views = {
        name: pd.DataFrame(rng.normal(rng.normal(size=(2, 80))[t])) for name, t in truths.items()
    }
    for name, truth in truths.items():
        found = FHClust(2).fit_predict(Dataset(views, options={name: {"weight": 5}}))
        assert adjusted_rand(found, truth) == 1


def test_repeating_a_feature_does_not_multiply_its_say():
    frames, truth = simulated.designed(simulated.beside_two_loci, 0)
    copies = pd.concat([frames["1"][0].rename(f"copy {n}") for n in range(400)], axis=1)
    views = {"0": frames["0"].join(copies)}
    assert adjusted_rand(FHClust().fit_predict(views), truth) > 0.95


@pytest.mark.parametrize("seed", range(14))
def test_any_size_width_balance_separation_and_units_give_a_tree(seed):
    rng = np.random.default_rng(seed)
    n = 3000 if seed == 0 else int(np.exp(rng.uniform(np.log(4), np.log(600))))
    truth = rng.choice(k := rng.integers(1, 9), n, p=rng.dirichlet(np.full(k, 0.7)))
    views = {}
    for name in "abc"[: rng.integers(1, 4)]:
        width, apart = rng.choice([1, 3, 40, 400]), rng.choice([0, 0.5, 5, 1e4])
        values = rng.normal(rng.normal(0, apart, (k, width))[truth])
        frame = pd.DataFrame(values * 10 ** rng.uniform(-8, 8, width))
        views[name] = frame if name == "a" else frame.sample(max(3, n // 2), random_state=rng)
    model = FHClust(n_resamples=1).fit(views)
    assert len(model.labels_) == n
    assert np.allclose(model.memberships_.sum(axis=1), 1, atol=1e-4)
    assert model.memberships_.idxmax(axis=1).tolist() == model.labels_.tolist()
    assert model.levels_.nunique().tolist() == list(range(2, model.levels_.shape[1] + 2))
    assert np.isfinite(model.criterion_).all()


def test_wisconsin_has_two_subtypes():
    views, truth = known.wisconsin()
    found = FHClust().cluster(views)
    assert found.k == 2
    assert adjusted_rand(found.labels, truth) > 0.65


def test_twelve_cancers_are_told_apart(real):
    views, truth = known.as_task(*known.read(real / "data/known/tumour_types"))
    assert adjusted_rand(FHClust().cluster(views).labels, truth) >= 0.65


@pytest.mark.parametrize("name", ["BIC", "BRCA"])
def test_basal_tumours_are_a_distinct_group(real, name):
    if name == "BIC":
        views, pam50 = (
            prepared_views(real / "data", name),
            sample_table(real / "data", name)["pam50"],
        )
    else:
        views, pam50 = known.as_task(*known.read(real / "data/mixed/BRCA", "pam50"))
    found = FHClust().cluster(views)
    groups = pd.Series(found.hierarchy.level(found.hierarchy.n_distinct), found.samples)
    counts = pd.crosstab(groups, pam50.dropna() == "Basal")
    basal = counts.loc[counts[True].idxmax()]
    assert basal[True] >= 0.85 * max(counts[True].sum(), basal.sum())
