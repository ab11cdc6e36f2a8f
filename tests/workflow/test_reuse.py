"""New samples through the workflow: beside their training cohort, and from its saved model."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from omigraph import GSSL
from omigraph.core.storage import read_table
from omigraph.pipeline.demo import write_cohort
from omigraph.simulate import cohort


def test_new_samples_get_the_estimators_classes_and_the_planted_subtypes(workflow):
    simulated = cohort(130, 3, {"rna": 120, "protein": 60}, effect=1.5)
    parts, entries = {}, {}
    for name, rows in (("old", slice(90)), ("new", slice(90, None))):
        parts[name] = {view: frame[rows].round(2) for view, frame in simulated.views.items()}
        write_cohort(parts[name], simulated.samples[rows], workflow.folder / name)
        views = {view: {"path": f"{name}/{view}.tsv"} for view in simulated.views}
        entries[name] = {"views": views, "samples": f"{name}/samples.tsv"}
    trained = {**entries["old"], "label": "label", "new_samples": entries["new"]}
    later = {"views": entries["new"]["views"], "model": "results/old/classify/gssl/model.npz"}
    paths = [
        "results/old/new_samples/classify/predictions.tsv",
        "results/old/new_samples/subtype/fhclust/clusters.tsv",
        "results/later/predictions.tsv",
    ]
    config = {"datasets": {"old": trained}, "subtype": {"k": 3}}
    workflow.run(config, *paths[:2], cores=1)
    workflow.run({"datasets": {"later": later}}, paths[2], cores=1)

    classes, subtypes, again = (read_table(workflow.folder / path) for path in paths)
    expected = GSSL().fit(parts["old"], simulated.samples["label"]).predict_table(parts["new"])
    assert again.equals(classes)
    assert np.array_equal(classes["predicted"], expected["predicted"])
    assert list(classes["confidence"]) == pytest.approx(list(expected["confidence"]), abs=1e-4)
    assert set(subtypes["cluster"]) == {1, 2, 3}
    assert adjusted_rand_score(subtypes["cluster"], simulated.samples["subtype"][90:]) > 0.85
