"""Sentences come from what ran. Each cohort here is one that a careless sentence would misstate."""

import numpy as np
import pandas as pd
import pytest

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.report.findings.subtypes import stability, structure
from omigraph.report.groups import matched_colours
from omigraph.report.part import sections
from omigraph.report.sections.levels import levels
from omigraph.simulate import cohort
from omigraph.subtype.methods import METHODS as SUBTYPERS
from report_runs import analysed, section, tables_in, words, written

QUICK = {"permutations": 2000, "risk_permutations": 19}


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    """Clear subtypes at three sites. One subtype has no grade, eight men gather in another, four
    patients lack their batch, and one is there twice."""
    folder, rng = tmp_path_factory.mktemp("gappy"), np.random.default_rng(0)
    simulated = cohort(150, 3, {"rna": 100}, effect=4, labelled=0.8, missing=0)
    table, rna = simulated.samples, simulated.views["rna"]
    rna.iloc[-1] = rna.iloc[0]
    table.iloc[-1] = table.iloc[0]
    table["site"] = np.tile(["north", "south", "west"], 50)
    table["batch"] = pd.Series(rng.choice(["a", "b"], 150), table.index).iloc[4:]
    table["grade"] = pd.Series(rng.choice(["low", "high"], 150), table.index)
    table["grade"] = table["grade"].mask(table["subtype"] == "type C")
    table["sex"] = "female"
    table.loc[table.index[table["subtype"] == "type C"][:8], "sex"] = "male"
    table["sparse"] = pd.Series(rng.random(20), table.index[:20])
    dataset = {
        **written(folder, {"rna": rna}, table),
        "tasks": ["subtype", "classify", "risk"],
        "label": "label",
        "group": "site",
        "regress_out": ["batch"],
        "survival": {
            "time": "time",
            "event": "event",
            "unit": "days",
            "adjust_for": ["age", "grade"],
        },
        "clinical": ["age", "sex", "sparse"],
    }
    config = {
        "datasets": {"gappy": dataset},
        "subtype": {"methods": ["fhclust", "kmeans"], "k": 3, "resamples": 3},
        "classify": {"methods": ["gssl", "ridge"], "folds": 10, "repeats": 1, "analyses": []},
        "statistics": QUICK,
    }
    return analysed(folder, config), table


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """Noise, on a fixed split. A view exists for nearly all cases and few controls, and the
    genotypes differ in ancestry."""
    folder, rng = tmp_path_factory.mktemp("leaky"), np.random.default_rng(1)
    ids, case = pd.Index([f"p{n}" for n in range(200)], name="sample"), np.arange(200) % 2 == 0
    noise = pd.DataFrame(rng.standard_normal((200, 30)), ids).add_prefix("f")
    views = {"always": noise, "often": noise.sample(frac=1, random_state=0).set_axis(ids)}
    views["often"] = views["often"][rng.random(200) < np.where(case, 0.95, 0.1)]
    table = pd.DataFrame({"y": np.where(case, "case", "control")}, ids)
    table["side"] = ["train"] * 120 + ["test"] * 80
    config = {
        "datasets": {
            "leaky": {
                **written(folder, views, table),
                "label": "y",
                "split": "side",
                "tasks": ["classify"],
            }
        },
        "classify": {"methods": ["gssl", "ridge"], "analyses": [], "priors": "observed"},
    }
    return analysed(folder, config)


@pytest.fixture(scope="module")
def stratified(tmp_path_factory):
    """Null SNPs of two populations, of which one supplies most of the cases."""
    folder, rng = tmp_path_factory.mktemp("stratified"), np.random.default_rng(2)
    ids, origin = pd.Index([f"p{n}" for n in range(120)], name="sample"), np.arange(120) % 2
    frequencies = rng.uniform(0.3, 0.7, 600) + rng.uniform(-0.12, 0.12, (2, 600))
    snps = pd.DataFrame(rng.binomial(2, frequencies[origin]), ids).add_prefix("rs")
    case = rng.random(120) < np.where(origin, 0.85, 0.15)
    keys = written(folder, {"snp": snps}, pd.DataFrame({"y": np.where(case, "ill", "well")}, ids))
    keys["views"]["snp"] |= {"kind": "genotype", "min_maf": 0.05}
    config = {
        "datasets": {"snps": {**keys, "label": "y", "tasks": ["classify"]}},
        "classify": {"methods": ["ridge"], "folds": 3, "repeats": 1, "analyses": []},
    }
    return analysed(folder, config)


def said(read, title):
    return words(section(read(), title))


def test_the_methods_give_the_folds_that_ran_and_every_step(gappy):
    text = said(gappy[0], "Methods")
    assert "3-fold" in text and "10-fold" not in text
    assert "adjusted for batch" in text
    assert "A Cox model adjusted for age" in text
    assert "2 clinical variables were compared" in text
    assert "by Wilcoxon's rank-sum test" in text
    assert SUBTYPERS["fhclust"].description in text and CLASSIFIERS["gssl"].description in text
    assert "call rate" not in text and "gaps were filled" not in text


def test_the_methods_name_nothing_that_did_not_run(gappy, leaky):
    text = said(leaky, "Methods")
    assert "fixed test set" in text and "paired t-test" in text
    assert not any(step in text for step in ("corrected", "-fold", "Cox", "clustered", "Gene sets"))
    results = gappy[0]()
    assert "presence of distinct groups" in words(section(results, "Methods"))
    results.top.table("subtype/structure")["verdict"] = "not tested"
    assert "presence of distinct groups" not in words(section(results, "Methods"))


def test_the_methods_give_the_genotype_filters(stratified):
    text = said(stratified, "Methods")
    assert "call rate at least 95%, minor allele frequency at least 5%" in text


def test_stratification_is_a_headline(stratified):
    found = section(stratified(), "Classification").findings
    (warning,) = (finding for finding in found if "differ in ancestry" in finding.lead)
    assert warning.tone == "warning" and warning.column


def test_each_cox_model_states_its_own_size_and_a_lost_subtype_is_a_finding(gappy):
    read, table = gappy
    table = table[:-1]  # The copy does not count.
    graded, text = table[table["grade"].notna()], said(read, "Survival")
    assert f"rests on {table['event'].sum()} events in 149 patients" in text
    assert f"{graded['event'].sum()} events in {len(graded)} patients" in text
    assert "warning" in [finding.tone for finding in section(read(), "Survival").findings]
    assert "age, per year" in text


def test_survival_at_a_fixed_time_leads_and_thin_medians_are_marked(gappy):
    results = gappy[0]()
    summary = results.clusterings[0].table("survival_summary")
    summary[["median", "thin"]] = [[900, True], [800, False], [700, False]]
    own = section(results, "Survival")
    assert own.findings[0].details[0].startswith("At ")
    assert "median" not in " ".join(own.findings[0].details).lower()
    table = next(tables_in(own.blocks))
    assert [row[-1].text for row in table.rows] == ["900†", "800", "700"]
    assert table.note.startswith("†")


def test_the_clinical_model_names_the_variables_that_it_used(gappy):
    text = said(gappy[0], "Risk groups")
    assert "A model of age, grade alone" in text
    assert "sparse" not in text and "sex" not in text


def test_a_difference_in_a_few_patients_does_not_lead(gappy):
    read = gappy[0]
    assert read().clusterings[0].row("tests", variable="sex")["significant"]
    own = section(read(), "Clinical")
    assert not any("sex" in finding.lead for finding in own.findings)
    assert "A difference in sex rests on only 8 samples (male)" in words(own)


def test_duplicates_are_named_and_missing_covariates_counted(gappy):
    text = said(gappy[0], "Data")
    assert "sim150 (sim001)" in text
    assert "4 samples have no value of batch" in text


def test_the_prior_is_stated(gappy, leaky):
    assert "every class is equally likely" in said(gappy[0], "Classification")
    assert "as common as among the labelled samples" in said(leaky, "Classification")


def test_the_headline_credits_the_measurements_only_if_they_are_informative(gappy, leaky):
    good, bad = (section(read(), "Classification").findings[0] for read in (gappy[0], leaky))
    assert good.tone == "found" and "predicts label with" in good.lead
    assert bad.tone == "warning" and "predicts" not in bad.lead and "which measurements" in bad.lead


def test_unstable_subtypes_look_weak_and_so_does_their_survival(gappy):
    def tones(results):
        own = [section(results, title).findings for title in ("Subtypes", "Survival")]
        return [finding.tone for finding in (*own[0], own[1][0])]

    results = gappy[0]()
    assert tones(results) == ["found"] * 3
    for folder in results.clusterings:
        folder.table("stability")[["jaccard", "recovered"]] = 0.55, 0.3
    assert tones(results) == ["nothing", "warning", "nothing"]
    assert section(results, "Subtype signature").findings[0].tone == "warning"
    assert "k-means are unstable" in section(results, "Other methods").summary


def test_two_methods_share_a_colour_only_for_the_same_group():
    first = pd.Series([1] * 60 + [2] * 40)
    other = pd.Series([2] * 35 + [3] * 25 + [1] * 40)
    colours = matched_colours(other, first, {1: "#0072B2", 2: "#E69F00"})
    assert (colours[1], colours[2]) == ("#E69F00", "#0072B2")
    assert len(set(colours.values())) == 3


def test_an_unknown_table_is_an_error_and_no_link_leads_to_an_empty_one(gappy):
    results = gappy[0]()
    assert results.classifiers[0].table("learning_curve").empty
    with pytest.raises(KeyError, match="hazard_ratios"):
        results.clusterings[0].table("hazard_ratio")
    links = {file for own in sections(results) for file in own.files} - {"patients.tsv"}
    assert len(links) > 10
    assert all(len(pd.read_csv(results.top.root / file, sep="\t")) for file in links)


def tree_of(splits, k):
    """A table `tree` in which each (node, kind, larger part) divides in turn, cut at level `k`."""
    rows = {1: {"node": 1, "parent": None, "samples": 100, "split": None, "cluster": None}}
    for level, (node, kind, larger) in enumerate(splits, 2):
        rows[node]["split"] = kind
        for size in (larger, rows[node]["samples"] - larger):
            rows[len(rows) + 1] = {**rows[1], "node": len(rows) + 1, "parent": node}
            rows[len(rows)].update(samples=size, split=None)
        if level == k:
            cut = [row for row in rows.values() if row["split"] is None]
    for number, row in enumerate(cut, 1):
        row["cluster"] = number
    return pd.DataFrame(rows.values())


D, G = "distinct", "graded"


@pytest.mark.parametrize(
    ("splits", "k", "expected"),
    [
        ([(1, G, 60), (2, G, 30)], 3,
         "one continuum, not distinct groups, cut into 3 graded subtypes"),
        ([(1, D, 80), (2, G, 50)], 2,
         "2 distinct groups"),
        ([(1, D, 80), (2, G, 50), (4, G, 25)], 4,
         "2 distinct groups; the larger divides into 3 graded subtypes"),
        ([(1, D, 60), (3, G, 20)], 3,
         "2 distinct groups; the smaller divides into 2 graded subtypes"),
        ([(1, D, 60), (2, D, 30), (3, G, 20)], 4,
         "3 distinct groups; the largest divides into 2 graded subtypes"),
        ([(1, D, 60), (2, D, 30)], 2,
         "3 distinct groups, joined here into 2 subtypes"),
    ],
)  # fmt: skip
def test_the_headline_says_what_the_tree_holds(gappy, splits, k, expected):
    results = gappy[0]()
    folder = results.clusterings[0]
    tree = folder.table("tree")
    tree.drop(index=tree.index, inplace=True)
    for name, column in tree_of(splits, k).items():
        tree[name] = column
    folder.table("run")["n_distinct"] = 1 + sum(kind == D for _, kind, _ in splits)
    assert structure(results, folder).lead == f"The samples form {expected}."


def test_the_reported_level_has_one_survival_p_and_the_search_names_its_level(gappy):
    results = gappy[0]()
    folder = results.clusterings[0]
    searched = folder.table("level_tests")
    searched["p_adjusted"], searched["p_any_level"] = (
        np.where(searched["k"] == 5, 0.001, 0.6),
        0.001,
    )
    searched["reached"] = 1
    assert "strongest with 5 subtypes (p = 0.001" in words(section(results, "Survival"))
    shown = {level.k: level.cells[-1].value for level in levels(results, folder).levels}
    assert shown[3] == folder.row("tests", test="logrank")["p_permutation"] and shown[4] == 0.6


def test_stable_needs_the_samples_to_stay_and_unstable_spares_a_firm_subtype(gappy):
    results = gappy[0]()
    folder = results.clusterings[0]
    folder.table("run")["stability"] = 0.66
    assert stability(results, folder).tone == "nothing"
    folder.table("stability")["jaccard"] = [0.5, 0.5, 1]
    assert stability(results, folder).lead.endswith("Rely only on Subtype 3.")


def test_a_mutation_that_is_rare_in_a_class_is_called_rarer(tmp_path):
    rng, ids = np.random.default_rng(3), pd.Index([f"p{n}" for n in range(150)], name="sample")
    kind = np.repeat(["basal", "her2", "luminal"], 50)
    mutated = pd.DataFrame(rng.random((150, 8)) < 0.2, ids).add_prefix("gene")
    mutated["PIK3CA"] = (kind != "basal") & (rng.random(150) < 0.7)
    keys = written(tmp_path, {"mutations": mutated.astype(int)}, pd.DataFrame({"y": kind}, ids))
    config = {
        "datasets": {"own": {**keys, "label": "y", "tasks": ["classify"]}},
        "classify": {"methods": ["ridge"], "folds": 3, "repeats": 1, "analyses": []},
    }
    text = said(analysed(tmp_path, config), "Class mutations")
    assert "PIK3CA mutation is rarer in basal" in text
    assert "basal | mutations | PIK3CA | mutated | 0 of 50" in text
