"""The statistics job, from files."""

import json
from contextlib import chdir
from graphlib import TopologicalSorter

import numpy as np
import pandas as pd
import pytest
from benchmarks.cohorts import dataset_config
from scipy import stats

from omigraph.core.storage import read_table
from omigraph.pipeline.config import resolve
from omigraph.pipeline.plan import Plan
from omigraph.pipeline.runner import execute
from omigraph.statistics.association import cluster_tests
from omigraph.statistics.evaluation import Roles, repeats
from projects import small_project

QUICK = {"subtype": {"resamples": 0}, "statistics": {"permutations": 999}}


def run(folder, config):
    """The job and those that it needs. Returns a reader of the one dataset's tables."""
    with chdir(folder):
        steps = Plan(resolve({**QUICK, **config})).steps.values()
        needed = [step for step in steps if step.job.action == "statistics"]
        for step in needed:
            needed += [source for source in step.sources if source not in needed]
        for step in TopologicalSorter({step: step.sources for step in needed}).static_order():
            execute(json.loads(step.call), 1, {})
    (name,) = config["datasets"]
    return lambda table: read_table(folder / "results" / name / f"{table}.tsv")


def change_samples(folder, change):
    path = folder / "my data/samples.tsv"
    table = change(pd.read_table(path, index_col=0))
    table.to_csv(path, sep="\t")
    return table


def test_a_dataset_of_views_alone_is_described(tmp_path):
    views = small_project(tmp_path)["datasets"]["mine"]["views"]
    table = run(tmp_path, {"datasets": {"mine": {"views": views}}})
    profiles = table("subtype/fhclust/profiles")
    assert profiles["samples"].sum() == 90 and profiles["markers"].str.contains("high").all()
    assert profiles[["survival", "known_class", "mutations"]].isna().all(axis=None)


def test_names_reach_the_tables_and_refit_nothing(tmp_path):
    config = small_project(tmp_path)
    subtype = {"resamples": 2, "k": 3, "methods": ["fhclust", "kmeans"]}
    named = {**config, "subtype": {**subtype, "names": {1: "Basal"}}}
    run(tmp_path, named)
    for path in (tmp_path / "results/mine/subtype").glob("*/*.tsv"):
        table = read_table(path)
        if path.parent.name != "fhclust":
            assert "cluster_name" not in table
        elif "cluster" in table and path.stem not in (
            "consensus",
            "single_views",
            "level_nodes",
            "level_curves",
        ):
            assert (table["cluster_name"] == "Basal").equals(table["cluster"] == 1), path
    assert "Basal" in read_table(tmp_path / "results/mine/subtype/fhclust/table1.tsv")
    with chdir(tmp_path):
        plans = (Plan(resolve(own)).steps for own in ({**config, "subtype": subtype}, named))
        before, after = (
            {n: s.call for n, s in steps.items() if s.job.action == "subtype"} for steps in plans
        )
    assert before == after and len(before) == 2


def test_further_endpoints_are_tested_and_a_patient_counts_once(tmp_path):
    config = small_project(tmp_path)

    def patients(table):
        table[["time", "event"]] = table[["time", "event"]].to_numpy()[np.arange(90) // 2]
        table.loc[table.index[1], "time"] = 1  # A second operation.
        return table.assign(patient=np.arange(90) // 2, relapse=table["time"] // 2, relapsed=1)

    once = change_samples(tmp_path, patients).iloc[::2]
    keys = config["datasets"]["mine"]
    keys |= {"group": "patient", "endpoints": {"PFS": {"time": "relapse", "event": "relapsed"}}}
    keys["survival"]["times"] = [500]
    table = run(tmp_path, config)
    clusters = table("subtype/fhclust/clusters").set_index("sample")["cluster"][once.index]
    relapse = pd.DataFrame({"time": once["relapse"], "event": 1})
    for folder, outcome in (("", once), ("endpoints/PFS/", relapse)):
        found = table(f"subtype/fhclust/{folder}tests").iloc[0]
        assert (found["samples"], found["repeats"]) == (45, 45)
        assert found["statistic"] == pytest.approx(
            cluster_tests(clusters, outcome).at[0, "statistic"]
        )
        assert set(table(f"subtype/fhclust/{folder}survival_at")["time"]) == {500}
    main, levels = (table(f"subtype/fhclust/{name}") for name in ("tests", "level_tests"))
    recommended = levels[levels["k"] == clusters.nunique()]
    assert list(recommended["statistic"]) == pytest.approx(list(main["statistic"]))


def test_sites_are_not_taken_for_patients():
    sheet = pd.DataFrame(
        {"survival: time": [5.0, 5, 5, 7], "survival: event": 0.0, "site": [*"aabb"]}
    )
    assert repeats(sheet, Roles(group="site"), sheet.index).empty


def test_copies_are_no_evidence_and_classes_get_real_tests(tmp_path):
    config = small_project(tmp_path)
    for path in (tmp_path / "my data").glob("*.tsv"):
        axis, table = int(path.stem != "samples"), pd.read_table(path, index_col=0)
        copies = table.take(range(10), axis=axis).add_suffix(" again", axis=axis)
        pd.concat([table, copies], axis=axis).to_csv(path, sep="\t")
    table = run(tmp_path, config)
    assert table("subtype/fhclust/tests").loc[0, ["samples", "repeats"]].tolist() == [90, 10]
    assert table("subtype/fhclust/markers")["descriptive"].all()
    best = table("classify/markers").iloc[0]
    labels = (
        pd.read_table(tmp_path / "my data/samples.tsv", index_col=0)["label"].iloc[:90].dropna()
    )
    values = pd.read_table(tmp_path / f"my data/{best['view']}.tsv", index_col=0).loc[
        best["feature"]
    ]
    pair = (
        values[labels.index[(labels == best["class"]) == side]].dropna() for side in (True, False)
    )
    assert best["p"] == pytest.approx(stats.mannwhitneyu(*pair, use_continuity=False).pvalue)
    assert not best["descriptive"]


def test_basal_tumours_lack_oestrogen_response_and_have_tp53_mutated(real, tmp_path):
    folder, names = real / "data/mixed/BRCA", ("expression", "copy_number", "mutations")
    views = {name: {"path": str(folder / f"{name}.tsv.gz")} for name in names}
    views["expression"]["gene_sets"] = str(real / "data/gene_sets/hallmark.gmt")
    views["mutations"]["weight"] = 0
    keys = {"views": views, "samples": str(folder / "samples.tsv"), "known_labels": ["pam50"]}
    table = run(tmp_path, {"datasets": {"BRCA": keys}})
    basal = table("subtype/fhclust/profiles").query("known_class == 'Basal'").iloc[0]
    assert "ESTROGEN_RESPONSE" in basal["pathways_down"] and basal["mutations"].startswith("TP53")
    tp53 = table("subtype/fhclust/mutations").query("view == 'mutations' and feature == 'TP53'")
    own = tp53.set_index("cluster").loc[basal["cluster"]]
    assert own["share"] > 0.75 and not own["descriptive"]


def test_the_oncoprint_of_a_maf_equals_a_plain_count(real, tmp_path):
    path, keys = real / "data/formats/cancer/tcga_laml.maf.gz", dataset_config(real / "data", "AML")
    keys["views"]["maf"] = {"path": str(path), "weight": 0}
    table = run(tmp_path, {"datasets": {"AML": {**keys, "ids": "tcga"}}})
    calls = pd.read_table(path, comment="#")
    silent = ["Silent", "Intron", "RNA", "IGR", "3'UTR", "5'UTR", "3'Flank", "5'Flank"]
    calls = calls[~calls["Variant_Classification"].isin(silent)]
    patients = calls.groupby("Hugo_Symbol")["Tumor_Sample_Barcode"].agg(set)
    drawn = table("subtype/fhclust/oncoprint").set_index("sample").filter(regex=r"maf: \w")
    counts = (
        table("subtype/fhclust/mutations")
        .query("view == 'maf'")
        .groupby("feature")["altered"]
        .sum()
    )
    assert drawn.shape == (161, 20)
    for column, cells in drawn.items():
        expected = patients[gene := column.removeprefix("maf: ")] & set(drawn.index)
        assert set(drawn.index[cells == "mutated"]) == expected and counts[gene] == len(expected)


def test_the_brain_map_peaks_in_the_planted_regions(real, tmp_path):
    """184 simulated subjects on the AAL atlas, with d = 0.5 in four regions."""
    nibabel, image = pytest.importorskip("nibabel"), pytest.importorskip("nilearn.image")
    folder, rng = real / "data/formats/nifti", np.random.default_rng(0)
    atlas = image.resample_img(
        folder / "aal.nii.gz", np.diag([-4.0, 4, 4]), interpolation="nearest"
    )
    codes, ill = atlas.get_fdata(), np.arange(184) < 80
    planted = np.isin(codes, np.unique(codes)[[29, 37, 41, 79]])
    spread = rng.uniform(0.5, 2, codes.shape)
    for number, shift in enumerate(0.5 * ill):
        values = (spread * rng.normal(shift * planted)).astype(np.float32)
        nibabel.save(nibabel.Nifti1Image(values, atlas.affine), tmp_path / f"M{number}.nii")
    subjects = pd.DataFrame({"diagnosis": np.where(ill, "SZ", "HC")}).add_prefix("M", axis=0)
    subjects.to_csv(tmp_path / "subjects.tsv", sep="\t", index_label="subject")
    view = {"path": "{sample}.nii", "atlas": str(folder / "aal.nii.gz")}
    view["atlas_labels"] = str(folder / "aal.nii.txt")
    keys = {"views": {"fmri": view}, "samples": "subjects.tsv", "label": "diagnosis"}
    table = run(tmp_path, {"datasets": {"mcic": {**keys, "tasks": ["classify"]}}})
    files = table("classify/brain_maps").set_index(["class", "content"]).loc["SZ", "file"]
    effects, ranks = (nibabel.load(tmp_path / "results/mcic" / file) for file in files)
    assert effects.shape == codes.shape and np.allclose(effects.affine, atlas.affine)
    assert planted.flat[np.abs(effects.get_fdata()).argmax()]
    assert np.array_equal(np.isin(ranks.get_fdata(), [1, 2, 3, 4]), planted)
    assert table("classify/markers").at[0, "region"] in set(
        table("classify/brain_regions")["region"][:4]
    )
