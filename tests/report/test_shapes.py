"""Datasets of other shapes get a report too."""

import nibabel
import numpy as np
import pandas as pd

from omigraph.simulate import cohort
from projects import run_here
from report_runs import written

QUICK = {
    "subtype": {"resamples": 2},
    "classify": {"methods": ["ridge"], "folds": 3, "repeats": 1, "analyses": []},
    "statistics": {"permutations": 200},
}


def reported(folder, dataset, **sections):
    run_here(folder, {**QUICK, **sections, "datasets": {"own": dataset}})
    figures = {path.stem for path in folder.glob("results/own/figures/*.svg")}
    return (folder / "results/report.html").read_text(), figures


def test_classes_with_unlabelled_samples_from_snps_and_brains(tmp_path):
    rng, ids = np.random.default_rng(0), pd.Index([f"p{n}" for n in range(40)], name="sample")
    ill = np.arange(40) % 2
    snps = pd.DataFrame(rng.binomial(2, 0.3, (40, 50)), ids).add_prefix("rs").assign(rs0=2 * ill)
    table = pd.DataFrame({"y": np.where(ill, "ill", "well")}, ids).iloc[:34].reindex(ids)
    dataset = {**written(tmp_path, {"snp": snps}, table), "label": "y", "tasks": ["classify"]}
    atlas = np.arange(1, 4, dtype=np.int16).repeat(72).reshape(6, 6, 6)
    images = {f"scan-{name}": rng.normal(2 * ill[n] * (atlas == 2)) for n, name in enumerate(ids)}
    for name, values in {"atlas": atlas, **images}.items():
        image = nibabel.Nifti1Image(values, np.diag([8.0, 8, 8, 1]))
        nibabel.save(image, tmp_path / f"{name}.nii")
    (tmp_path / "atlas.txt").write_text("1 Front\n2 Middle\n3 Back\n")
    dataset["views"]["snp"]["kind"] = "genotype"
    brain = {"path": "scan-{sample}.nii", "atlas": "atlas.nii", "atlas_labels": "atlas.txt"}
    dataset["views"]["fmri"] = brain
    page, figures = reported(tmp_path, dataset)
    assert {"qc-map-classes", "classify-brain-fmri", "classify-manhattan-snp"} <= figures
    assert "The largest differences lie in Middle" in page
    assert "rs0 is commoner in ill" in page
    assert "6 unlabelled samples were assigned" in page


def test_a_handful_of_samples_makes_no_subtypes(tmp_path):
    few = cohort(8, 2, {"rna": 40}, effect=6, missing=0)
    dataset = written(tmp_path, few.views, few.samples)
    dataset["endpoints"] = {"relapse": {"time": "time", "event": "event"}}
    page, figures = reported(tmp_path, dataset, subtype={"methods": ["kmeans"], "k": 2})
    assert "no usable subtypes" in page and 'class="mark found" href' not in page
    assert {"subtype-kmeans-consensus", "subtype-kmeans-endpoints-relapse-survival"} <= figures


def test_a_dataset_without_tasks_shows_its_data(tmp_path):
    own = cohort(20, 2, {"rna": 10})
    page, figures = reported(tmp_path, {**written(tmp_path, own.views, own.samples), "tasks": []})
    assert "The analysis has 20 samples" in page and not figures
