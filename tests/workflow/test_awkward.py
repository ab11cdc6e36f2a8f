"""Whole runs on cohorts that are tiny, without events, or given as graphs."""

import pandas as pd

from omigraph.core.storage import read_table
from omigraph.pipeline.demo import write_cohort
from omigraph.reading.annotations import load_sheet
from omigraph.simulate import cohort


def test_ten_samples_of_one_view_with_no_event_and_a_class_of_one(workflow):
    given = cohort(10, 2, {"rna": 40}, effect=3)
    table = given.samples.assign(event=0, y=given.samples["subtype"], site="here")
    table.iloc[0, table.columns.get_loc("y")] = "lonely"
    write_cohort(given.views, table, workflow.folder)
    dataset = {
        "samples": "samples.tsv",
        "views": {"rna": {"path": "rna.tsv"}},
        "tasks": ["subtype", "classify", "risk"],
        "label": "y",
        "survival": {"time": "time", "event": "event"},
        "clinical": ["site"],
    }
    printed = workflow.run({"datasets": {"tiny": dataset}})
    results = workflow.results / "tiny"
    assert len(read_table(results / "subtype/fhclust/clusters.tsv")) == 10
    assert (
        read_table(results / "subtype/fhclust/tests.tsv")["note"]
        .str.startswith("not testable")
        .all()
    )
    assert read_table(results / "classify/gssl/left_out.tsv")["label"].tolist() == ["lonely"]
    assert "Survival could not be compared" in printed
    assert "Risk could not be predicted" in printed


def test_yeast_genes_are_classified_from_their_networks(real, workflow):
    folder = real / "data/labelled/yeast_networks"
    views = {path.name.split(".")[0]: {"path": str(path)} for path in folder.glob("*.edges.*")}
    dataset = {"samples": str(folder / "samples.tsv"), "views": views, "label": "label"}
    config = {
        "datasets": {"yeast": dataset},
        "classify": {"folds": 3, "repeats": 1, "methods": ["gssl"]},
    }
    workflow.run(config, "results/summary/classify.tsv")
    assert (~read_table(workflow.results / "yeast/qc/samples.tsv")["kept"]).sum() == 110
    row = pd.read_csv(workflow.results / "summary/classify.tsv", sep="\t").iloc[0]
    assert row["balanced_accuracy_low"] > row["chance"] + 0.1


def test_a_clinical_variables_settings_hold_for_it_as_covariate_and_label(workflow):
    given = cohort(6, 2, {"rna": 5})
    table = given.samples.assign(age=[50, 61, 999, 47, 70, 66], y=list("aabbcc"))
    write_cohort(given.views, table, workflow.folder)
    dataset = {
        "samples": "samples.tsv",
        "views": {"rna": {"path": "rna.tsv"}},
        "label": "y",
        "regress_out": ["age"],
        "clinical": {"age": {"missing": [999]}, "y": {"merge": {"a": ["b"]}}},
    }
    covariates, labels = (f"results/d/work/{part}.tsv" for part in ("covariates", "labels"))
    workflow.run({"datasets": {"d": dataset}}, covariates, labels)
    assert load_sheet(workflow.folder / covariates)["age"].dropna().tolist() == [50, 61, 47, 70, 66]
    assert load_sheet(workflow.folder / labels)["y"].tolist() == list("aaaacc")
