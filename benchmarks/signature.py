"""python -m benchmarks.signature DATA: what a signature keeps of the full model's accuracy."""

import sys
from pathlib import Path
from time import process_time

import pandas as pd

from benchmarks.classification_tasks import load
from benchmarks.cohorts import prepared_views, sample_table
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.signature.search import signature_tables
from omigraph.classify.validation.cross_validate import checked_study
from omigraph.classify.validation.folds import Experiment

# None of these guided the choice of the signature's constants.
TASKS = ("BIC", "COAD", "KIRC", "LIHC", "SKCM", "breast_tcga", "golub", "shipp", "khan", "glioma")


def measured(data: Path, name: str) -> dict[str, float]:
    """Nested balanced accuracies. BIC has all five classes and its unlabelled patients."""
    if name == "BIC":
        views, labels = prepared_views(data, name), sample_table(data, name)["pam50"]
    else:
        views, study = load(data, name)
        labels = pd.Series(study.classes[study.y], study.samples)
    settings = ClassifySettings()
    study = checked_study(views, None, labels, None, None, settings, 0)
    start = process_time()
    full = Experiment("gssl", views, settings, study).held_out()
    middle = process_time()
    curve = signature_tables(views, study, 50, full=full)["signature_curve"].set_index("model")
    scores = curve["balanced_accuracy"]
    return {
        "full": scores["full"],
        "50 features": scores[curve["features"] == 50].iloc[0],
        "signature": scores["signature"],
        "its features": curve["features"]["signature"],
        "share of GSSL's time": (process_time() - middle) / (middle - start),
    }


if __name__ == "__main__":
    table = pd.DataFrame({name: measured(Path(sys.argv[1]), name) for name in TASKS}).T
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())
