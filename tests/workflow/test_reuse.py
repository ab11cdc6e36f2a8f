"""New samples through the workflow: beside their training cohort, and from its saved model."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from omigraph import GSSL, transfer_subtypes
from omigraph.core.storage import read_table
from omigraph.pipeline.demo import write_cohort
from omigraph.simulate import cohort
from projects import run_here, small_project


def test_new_samples_get_the_estimators_classes_and_the_planted_subtypes(workflow):
    simulated = cohort(130, 3, {"rna": 120, "protein": 60}, effect=1.5)
    sheets = {"old": simulated.samples, "new": simulated.samples.drop(columns=["age", "label"])}
    parts, entries = {}, {}
    for name, rows in (("old", slice(90)), ("new", slice(90, None))):
        parts[name] = {view: frame[rows].round(2) for view, frame in simulated.views.items()}
        write_cohort(parts[name], sheets[name][rows], workflow.folder / name)
        views = {view: {"path": f"{name}/{view}.tsv"} for view in simulated.views}
        entries[name] = {"views": views, "samples": f"{name}/samples.tsv"}
    entries["new"]["label"] = "subtype"
    trained = {
        **entries["old"],
        "clinical": ["age", "stage"],
        "label": "label",
        "new_samples": entries["new"],
    }
    later = {"views": entries["new"]["views"], "model": "results/old/classify/gssl/model.npz"}
    paths = [
        "results/old/new_samples/classify/predictions.tsv",
        "results/old/new_samples/subtype/fhclust/clusters.tsv",
        "results/later/predictions.tsv",
    ]
    config = {"datasets": {"old": trained}, "subtype": {"k": 3}}
    shown = workflow.run(config, "check", *paths[:2], later["model"], cores=1)
    assert "rna: 120 features are shared" in shown and "It lacks 'age' (clinical)" in shown
    workflow.run({"datasets": {"later": later}}, paths[2], cores=1)

    classes, subtypes, again = (read_table(workflow.folder / path) for path in paths)
    expected = GSSL().fit(parts["old"], simulated.samples["label"]).predict_table(parts["new"])
    assert again.equals(classes)
    assert np.array_equal(classes["predicted"], expected["predicted"])
    assert list(classes["confidence"]) == pytest.approx(list(expected["confidence"]), abs=1e-4)
    assert set(subtypes["cluster"]) == {1, 2, 3}
    assert adjusted_rand_score(subtypes["cluster"], simulated.samples["subtype"][90:]) > 0.85

    results = workflow.folder / "results/old"
    scores = read_table(results / "new_samples/classify/scores.tsv").set_index("metric")["value"]
    right = expected["predicted"] == simulated.samples["subtype"][90:]
    assert scores["accuracy"] == pytest.approx(right.mean())
    clusters = read_table(results / "subtype/fhclust/clusters.tsv").set_index("sample")["cluster"]
    assigned, evidence = transfer_subtypes(parts["old"], clusters, parts["new"])
    assert assigned["cluster"].equals(subtypes["cluster"])
    written = read_table(results / "new_samples/subtype/fhclust/reproducibility.tsv")
    assert list(written["p"]) == pytest.approx(list(evidence["p"]))


def test_training_samples_are_no_second_cohort(tmp_path):
    config = small_project(tmp_path) | {"subtype": {"resamples": 0}}
    config["classify"] |= {"repeats": 1, "analyses": [], "signature_size": 0}
    dataset = config["datasets"]["mine"]
    dataset["new_samples"] = {key: dataset[key] for key in ("views", "samples")}
    run_here(tmp_path, config)
    new = tmp_path / "results/mine/new_samples"
    assert len(read_table(new / "classify/predictions.tsv")) == 90
    assert read_table(new / "classify/scores.tsv").empty
    verdicts = read_table(new / "subtype/fhclust/reproducibility.tsv")["verdict"]
    assert set(verdicts) == {"too few samples"}
    said = (tmp_path / "results/summary/headlines.txt").read_text()
    assert "new samples are training samples" in said
