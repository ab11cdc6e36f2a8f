"""Whole runs on cohorts that are tiny, without events, or given as graphs."""

import pandas as pd

from omigraph.demo import write_cohort
from omigraph.simulate import cohort
from omigraph.storage import read_table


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
