"""Methods side by side, from their result tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from omigraph.classify.settings import Priors
from omigraph.classify.validation.design import ANCESTRY
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import paired
from omigraph.core.storage import read_table
from omigraph.preprocessing.adjustment import terms_of
from omigraph.preprocessing.prepared import Prepared


def comparisons(predictions: Mapping[str, pd.DataFrame], study: Study) -> pd.DataFrame:
    """Each method's cv_predictions against the first's, with Bonferroni's adjustment."""
    names = {"sample": study.samples, "label": study.classes, "predicted": study.classes}
    held = {
        method: table.assign(
            **{key: pd.Index(known).get_indexer(table[key]) for key, known in names.items()}
        )
        for method, table in predictions.items()
    }
    reference = next(iter(held))
    table = pd.DataFrame(
        {"method": method, "reference": reference, **paired(own, held[reference], study)}
        for method, own in held.items()
    ).iloc[1:]
    return table.assign(p_adjusted=np.minimum(table["p"] * len(table), 1))


def design_table(views: Sequence[Prepared], study: Study, priors: Priors) -> pd.DataFrame:
    """One row about the validation that ran. `groups` says what was kept in one fold."""
    splits, design, fixed = study.splits(), study.design, study.sides is not None
    groups = [] if study.group_names is None else [str(study.group_names.name)]
    removed = (ANCESTRY if "scores" in t else t["name"] for view in views for t in terms_of(view))
    row = {
        "scheme": "fixed split" if fixed else "cross-validation",
        "folds": max(split.fold for split in splits),
        "repeats": max(split.repeat for split in splits),
        "groups": ", ".join(dict.fromkeys([*groups, *(design.ties if design else ())])),
        "adjusted_for": ", ".join(dict.fromkeys(removed)),
        "prior": priors,
        "test": "paired t-test" if fixed else "corrected resampled t-test",
    }
    return pd.DataFrame([row])


def summary_row(folder: Path) -> dict[str, object]:
    """One line about the method whose tables are in `folder`."""
    held, scores = (read_table(folder / f"{name}.tsv") for name in ("cv_predictions", "scores"))
    design, scores = read_table(folder.parent / "design.tsv").iloc[0], scores.set_index("metric")
    value, balanced = scores["value"], scores.loc["balanced_accuracy"]
    folds = f"{design['repeats']} x {design['folds']}-fold"
    folds += ", grouped" * pd.notna(design["groups"])
    return {
        "samples": held["sample"].nunique(),
        "classes": held["label"].nunique(),
        "validation": "fixed split" if design["scheme"] == "fixed split" else folds,
        "accuracy": value["accuracy"],
        "balanced_accuracy": balanced["value"],
        "balanced_accuracy_low": balanced["low"],
        "balanced_accuracy_high": balanced["high"],
        **value[["macro_f1", "auc", "calibration_error"]].to_dict(),
        "chance": balanced["chance"],
        "unlabelled": len(read_table(folder / "predictions.tsv")),
        **read_table(folder / "verdict.tsv").iloc[0].to_dict(),
    }
