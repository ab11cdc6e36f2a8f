from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from benchmarks.pathways import false_alarms, simulated
from scipy import stats

from omigraph import Dataset, describe_groups, table_one
from omigraph.core.parallel import threads
from omigraph.data.view import View
from omigraph.statistics.evaluation import Roles, evaluate
from omigraph.statistics.exact import fisher
from omigraph.statistics.names import named
from omigraph.statistics.profiles import profiles

IDS = np.array([f"s{number:03}" for number in range(120)])
GROUPS = pd.Series(np.arange(120) % 3 + 1, IDS)


def noise(width, seed=0):
    values = np.random.default_rng(seed).normal(size=(120, width))
    return pd.DataFrame(values, IDS, [f"g{number:04}" for number in range(width)])


def described(views, groups=GROUPS, samples=None, options=None, **keywords):
    return describe_groups(groups, Dataset(views, samples, options), **keywords).tables


def test_fisher_equals_scipy():
    rng = np.random.default_rng(0)
    cells = rng.integers(0, [4, 30, 12, 200], (150, 4))
    a, b, c, d = cells.T
    expected = [stats.fisher_exact(table.reshape(2, 2)).pvalue for table in cells]
    assert fisher(a, a + b, a + c, a + b + c + d) == pytest.approx(expected)


def test_markers_equal_scipy_on_the_values_that_were_measured():
    rna = (noise(12) + 8).round(1).mask(noise(12, 1) > 1.5).iloc[:110]
    rna.iloc[:, :3] += 2 * np.eye(3)[GROUPS[:110] - 1]
    tables = described({"rna": rna}, GROUPS.iloc[10:110], options={"rna": {"max_missing": 0.9}})
    found = tables["markers"]
    assert list(found.query("rank == 1")["feature"]) == ["g0000", "g0001", "g0002"]
    for row in found.itertuples():
        values = rna[row.feature].iloc[10:].dropna()
        inside = GROUPS[values.index] == row.cluster
        pair = values[inside], values[~inside]
        d = stats.ttest_ind(*pair).statistic * np.sqrt(1 / inside.sum() + 1 / (~inside).sum())
        expected = stats.mannwhitneyu(*pair, use_continuity=False).pvalue, d, pair[0].mean()
        assert (row.p, row.effect, row.mean_in) == pytest.approx(expected, rel=1e-4)
        assert row.difference == pytest.approx(pair[0].mean() - pair[1].mean(), abs=1e-5)
        assert row.mean == pytest.approx(stats.zscore(values)[inside].mean(), abs=1e-5)
    assert list(found["fdr"]) == pytest.approx(stats.false_discovery_control(found["p"]))
    assert list(tables["marker_values"].columns[:3]) == ["sample", "cluster", "rna: g0000"]


def test_a_marker_of_little_variance_is_found_and_counts_give_log2_fold_changes():
    wide = noise(2100) * np.r_[0.01, np.full(2099, 5)]
    wide["g0000"] += 0.05 * (GROUPS == 1)
    means = np.outer(np.ones(120), np.full(200, 400.0))
    means[GROUPS == 1, 0] *= 4
    counts = pd.DataFrame(np.random.default_rng(0).poisson(means), IDS)
    options = {"counts": {"transform": "log_cpm", "weight": 0}}
    found = described({"wide": wide, "counts": counts}, options=options)["markers"]
    count, small = found.query("cluster == 1 and rank == 1").itertuples()
    assert (small.feature, small.difference) == ("g0000", pytest.approx(0.05, abs=0.005))
    assert (count.unit, count.difference) == ("log2 CPM", pytest.approx(2, abs=0.05))
    assert (small.descriptive, count.descriptive) == (True, False)
    assert found.groupby("view").size().to_dict() == {"counts": 600, "wide": 6300}


def test_markers_are_adjusted_as_a_linear_model_would():
    rng = np.random.default_rng(0)
    site = (rng.random(120) < np.where(GROUPS == 1, 0.85, 0.15)).astype(int)
    rna = (noise(300) + 3 * site[:, None]).mask(noise(300, 1) > 1.3)
    samples = pd.DataFrame({"site": site.astype(str)}, IDS)
    found = described({"rna": rna}, GROUPS, samples, {"rna": {"regress_out": ["site"]}})["markers"]
    assert 0.025 < np.mean(found["p"] < 0.05) < 0.075 and found["fdr"].min() > 0.01
    whole = described({"rna": rna.fillna(0)}, GROUPS, samples, {"rna": {"regress_out": ["site"]}})
    row = whole["markers"].iloc[0]
    design = np.column_stack([row["cluster"] == GROUPS, site, np.ones(120)])
    expected = np.linalg.lstsq(design, rna[row["feature"]].fillna(0))[0][0]
    assert row["difference"] == pytest.approx(expected, abs=1e-5)


def test_outliers_and_rare_values_make_no_discoveries():
    groups = pd.Series(np.where(np.arange(120) < 5, 2, 1), IDS)
    sparse = noise(400).where(noise(400, 1) > 2.2, 0)
    found = described({"heavy": np.sinh(4 * noise(400)), "sparse": sparse}, groups)
    assert found["markers"]["fdr"].min() > 0.05 and found["marker_values"].empty
    alone = described({"rna": noise(5)}, groups.mask(np.arange(120) > 0, 1))["markers"]
    assert np.isfinite(alone[["effect", "p", "fdr"]]).all(axis=None) and len(alone) == 10


def test_pathways_have_their_direction_and_the_scores_of_a_linear_model():
    rna = noise(60)
    rna.iloc[:, :10] += np.outer(np.array([1, 0, -1])[GROUPS - 1], np.ones(10))
    sets = {"planted": [*rna.columns[:10], "absent"], "small": ["g0020"]}
    tables = described({"rna": rna}, gene_sets={"rna": sets})
    found = tables["pathways"].set_index("cluster")
    assert list(found["q"] < 1e-6) == [True, False, True]
    assert list(found.loc[[1, 3], "direction"]) == ["up", "down"] and found.at[3, "score"] < -1
    assert tables["gene_set_matches"].iloc[0].tolist() == ["rna", 2, 1, 12, 11, 60]
    normal = stats.norm.ppf(rna.rank() / 121)
    t = stats.ttest_ind(normal[:, :10], normal[:, 10:], axis=1).statistic
    assert list(tables["pathway_scores"]["rna: planted"]) == pytest.approx(t, abs=2e-3)


def test_random_clusters_keep_to_the_fdr_though_genes_are_correlated():
    assert false_alarms(simulated(), range(25)).max() <= 0.16


def test_alterations_equal_a_plain_count():
    mutated = (noise(6) + np.outer(GROUPS == 2, [2, 0, 0, 0, 0, -9]) > 1).astype(float)
    mutated.iloc[:4, 0] = np.nan
    copies = noise(4, 1).round().clip(-2, 2)
    tables = described({"mutations": mutated, "cna": copies, "rna": noise(3)})
    found = tables["mutations"]
    assert set(found["view"]) == {"mutations", "cna"} and len(found) == 3 * (6 + 2 * 4)
    for row in found.itertuples():
        values = (copies if row.view == "cna" else mutated)[row.feature].dropna()
        hit, inside = values < 0 if row.alteration == "loss" else values > 0, row.cluster == GROUPS
        assert (row.altered, row.samples) == (hit[inside].sum(), inside[values.index].sum())
        assert row.p == pytest.approx(stats.fisher_exact(pd.crosstab(hit, inside)).pvalue)
    assert list(found["q"]) == pytest.approx(stats.false_discovery_control(found["p"]))
    burden = tables["burden"].query("view == 'mutations'")["median"]
    assert list(burden) == list(mutated.sum(axis=1).groupby(GROUPS).median())
    drawn = tables["oncoprint"]
    assert (drawn["mutations: g0000"] == "mutated").sum() == mutated["g0000"].sum()
    assert drawn["mutations: g0000"].isna().sum() == 4
    assert (drawn["cna: g0001"] == "deep loss").sum() == (copies["g0001"] == -2).sum()


@pytest.mark.parametrize("scale", ["log2 ratios", "copies"])
def test_other_scales_of_copy_number_are_called_by_thresholds(scale):
    copies = np.random.default_rng(0).choice(6, (120, 3), p=[0.05, 0.15, 0.5, 0.2, 0.05, 0.05])
    values = 1.0 * copies if scale == "copies" else np.log2((copies + 0.2) / 2.2)
    tables = described([View("seg", IDS, np.array([*"abc"]), values, measures="copy_number")])
    totals = tables["mutations"].groupby("alteration")["altered"].sum()
    assert totals.to_dict() == {"gain": np.sum(copies > 2), "loss": np.sum(copies < 2)}
    assert list(tables["oncoprint"]["seg: a"] == "deep loss") == list(copies[:, 0] == 0)


def test_snps_get_the_trend_test_and_linked_ones_share_a_clump():
    rng, cases = np.random.default_rng(0), (GROUPS == 1).to_numpy()
    counts = rng.binomial(2, 0.3, (120, 8)).astype(np.int8)
    counts[:, [0, 4]] = rng.binomial(2, np.where(cases, 0.7, 0.2)[:, None], (120, 2))
    counts[:, [1, 2, 3]] = counts[:, [0]]
    counts[:6, 1] = -1
    known = {"chromosome": np.array([*"11121111"]), "counted": np.full(8, "A")}
    known["position"] = np.array([1000, 2000, 900_000, 1000, 3000, 4000, 5000, 6000])
    names = np.array([f"rs{number}" for number in range(8)])
    view = View("snps", IDS, names, counts, "genotype", annotation=known)
    classes = pd.Series(np.where(cases, "case", "control"), IDS)
    found = (
        described([view], classes, clustered=False)["variants"].set_index("feature").sort_index()
    )
    assert list(found["clump"].fillna("")) == ["rs0", "rs0", "rs2", "rs3", "rs4", "", "", ""]
    first, r = found.loc["rs0"], np.corrcoef(counts[:, 0], cases)[0, 1]
    assert first["p"] == pytest.approx(stats.chi2.sf(119 * r**2, 1))
    inside, outside = counts[cases, 0].mean() / 2, counts[~cases, 0].mean() / 2
    assert first["odds_ratio"] == pytest.approx(inside / (1 - inside) / (outside / (1 - outside)))
    assert first[["cluster", "allele", "position", "descriptive"]].tolist() == [
        "case",
        "A",
        1000,
        False,
    ]


def test_brain_maps_lie_on_the_images_grid_and_peak_in_the_planted_region():
    atlas = np.zeros((6, 5, 4), int)
    atlas[:3, 1:], atlas[3:5, 1:] = 1, 2
    voxels, regions = np.argwhere(atlas)[::-1], np.array(["front", "back"])
    own = regions[atlas[tuple(voxels.T)] - 1]
    values = noise(len(voxels)) - np.outer(GROUPS == 1, own == "back")
    grid = {"shape": np.array(atlas.shape), "affine": np.diag([-3.0, 3, 3, 1])}
    grid |= {"atlas": atlas, "regions": regions}
    view = View("fmri", IDS, values.columns.to_numpy(str)[::-1], values.to_numpy(), grid=grid)
    found = describe_groups(GROUPS, [replace(view, annotation={"voxel": voxels, "region": own})])
    image = found.maps["fmri-effect-1.nii.gz"]
    effects = image.get_fdata()
    assert image.shape == atlas.shape and np.array_equal(image.affine, grid["affine"])
    assert effects[atlas == 2].max() < -0.3 and not effects[atlas == 0].any()
    ranks = found.maps["fmri-region-rank-1.nii.gz"].get_fdata()
    assert np.array_equal(ranks, np.array([0, 2, 1])[atlas])
    best = found.tables["brain_regions"].iloc[0]
    assert (best["region"], best["peak_effect"]) == ("back", pytest.approx(effects.min()))
    assert found.tables["markers"].at[0, "region"] == "back"
    means = values.T.groupby(own).mean().T
    view = View("fmri", IDS, means.columns.to_numpy(str), means.to_numpy(), grid=grid)
    found = describe_groups(GROUPS, [replace(view, annotation={"region": view.features})])
    assert (found.maps["fmri-effect-1.nii.gz"].get_fdata()[atlas == 2] < -2).all()


def test_threads_and_order_change_nothing():
    views = {"rna": noise(1500), "mutations": (noise(30) > 1).astype(float)}
    expected = described(views)
    with threads(3):
        found = described({name: views[name].iloc[::-1, ::-1] for name in reversed(views)})
    for name, table in expected.items():
        pd.testing.assert_frame_equal(found[name], table, check_exact=True)


def test_table_one_gives_counts_of_those_known_and_medians():
    variables = pd.DataFrame({"age": np.arange(120), "sex": np.where(GROUPS == 1, "f", "m")}, IDS)
    variables.iloc[:6, 1] = None
    table = table_one(GROUPS, variables, names={1: "Basal"})
    assert table[["level", "All", "Basal", "Subtype 2"]].to_numpy().tolist() == [
        [None, "120", "40", "40"],
        ["median (quartiles)", "59.5 (29.8 to 89.2)", "58.5 (29.2 to 87.8)", "59.5 (30.2 to 88.8)"],
        ["f", "38 (33%)", "38 (100%)", "0 (0%)"],
        ["m", "76 (67%)", "0 (0%)", "38 (100%)"],
        ["missing", "6", "2", "2"],
    ]


def test_names_stand_beside_the_numbers():
    table = named(pd.DataFrame({"cluster": [1, 2, None], "other": 1, "p": 0.5}), {1: "Basal"})
    assert list(table) == ["cluster", "cluster_name", "other", "other_name", "p"]
    assert list(table["cluster_name"].fillna("")) == ["Basal", "Subtype 2", ""]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_small_and_awkward_cohorts_give_whole_tables(seed):
    rng = np.random.default_rng(seed)
    ids = IDS[: rng.choice([5, 9, 40])]
    groups = pd.Series(rng.integers(1, rng.integers(2, 7), len(ids)), ids)

    def view(values):
        frame = pd.DataFrame(values[: len(ids)], ids).add_prefix("g")
        frame.iloc[:, -1] = frame.iloc[0, -1]
        return frame.mask(rng.random(frame.shape) < 0.03).iloc[rng.integers(2) :]

    views = {
        "rna": view(rng.normal(size=(40, 14)) * 10.0 ** rng.integers(-12, 12)),
        "mutations": view(1.0 * (rng.random((40, 8)) < rng.choice([0.02, 0.5]))),
        "cna": view(1.0 * rng.integers(-2, 3, (40, 8))),
        "snps": view(1.0 * rng.integers(3, size=(40, 30))),
    }
    sheet = pd.DataFrame({"site": rng.choice(["a", "b"], len(ids)), "age": np.nan}, ids)
    sheet[["survival: time", "survival: event"]] = 1.0 * rng.integers(
        [rng.choice([1, 4, 900]), 1 + (seed > 1)], size=(len(ids), 2)
    )
    options = {"rna": {"regress_out": ["site"] * (seed % 2)}, "snps": {"kind": "genotype"}}
    sets = {"rna": {"set": [f"g{number}" for number in range(seed)]}}
    tables = described(views, groups, sheet, options, gene_sets=sets)
    roles = Roles(known=("site",), clinical=("site", "age"), adjust_for=("site",), unit="days")
    tables |= evaluate(groups, sheet, roles, 99, 0)
    assert profiles(groups, tables)["samples"].sum() == len(ids)
    assert np.isfinite(tables["markers"][["effect", "difference"]].astype(float)).all(axis=None)
    assert tables["markers"]["p"].between(0, 1).all()
    assert set(tables["markers"]["view"]) >= (
        {"rna"} if groups[1:].nunique() > 1 and len(ids) > 5 else set()
    )


def test_one_extreme_value_does_not_turn_a_markers_direction():
    inside = (GROUPS.iloc[0] == GROUPS).to_numpy()
    values = np.random.default_rng(0).normal(3.0 * inside)
    values[np.argmin(inside)] = 1e5
    view = pd.DataFrame({"gene": values}, GROUPS.index)
    markers = describe_groups(GROUPS, {"rna": view}).tables["markers"].set_index("cluster")
    row = markers.loc[GROUPS.iloc[0]]
    assert (row["direction"], row["effect"] < 0, row["p"] < 1e-6) == ("up", True, True)
