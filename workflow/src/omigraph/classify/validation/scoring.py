"""The tables that say how good a method's held-out predictions are. Repeats are pooled."""

import numpy as np
import pandas as pd

from omigraph.classify import metrics
from omigraph.classify.validation.folds import evidence
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import effective_size, summary, wilson

ROC_POINTS = 200


def scores(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Each metric with its interval, and what the best guess without data would score."""
    y, predicted = held["label"].to_numpy(), held["predicted"].to_numpy()
    shares = held["label"].value_counts(normalize=True)
    values = {
        "accuracy": (metrics.accuracy(y, predicted), shares.max()),
        "balanced_accuracy": (metrics.balanced_accuracy(y, predicted), 1 / len(shares)),
        "macro_f1": (metrics.macro_f1(y, predicted), 1 / len(shares)),
        "auc": (metrics.macro_auc(y, evidence(held)), 0.5),
    }
    rows = [
        (metric, value, *wilson(value, effective_size(held, study, metric)), chance)
        for metric, (value, chance) in values.items()
    ]
    error = np.nan
    if held["confidence"].notna().all():
        error = metrics.calibration_error(held["confidence"].to_numpy(), y == predicted)
    rows.append(("calibration_error", error, np.nan, np.nan, np.nan))
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high", "chance"])


def class_scores(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    rows = []
    for label, own in held.groupby("label"):
        recall = summary(own, study, "accuracy")
        positive, called = (held["label"] == label).to_numpy(), held["predicted"] == label
        rows.append(
            {
                "class": study.classes[label],
                "samples": recall["samples"],
                "recall": recall["accuracy"],
                "low": recall["low"],
                "high": recall["high"],
                "precision": (held["label"][called] == label).mean(),
                "f1": 2 * (positive & called).sum() / (positive.sum() + called.sum()),
                "auc": metrics.auc(positive, evidence(held)[:, label]),
            }
        )
    return pd.DataFrame(rows)


def confusion(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Every pair of a tested and a predicted class, with its mean count in a repeat."""
    y, predicted = held["label"].to_numpy(), held["predicted"].to_numpy()
    counts = metrics.confusion(y, predicted, len(study.classes))
    grid = np.meshgrid(np.unique(y), np.union1d(y, predicted), indexing="ij")
    rows, columns = (axis.ravel() for axis in grid)
    return pd.DataFrame(
        {
            "label": study.classes[rows],
            "predicted": study.classes[columns],
            "count": counts[rows, columns] / held["repeat"].nunique(),
            "share": counts[rows, columns] / counts.sum(axis=1)[rows],
        }
    )


def roc(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Each class against the rest, in at most ROC_POINTS points."""
    y, rows = held["label"].to_numpy(), []
    for label in np.unique(y) if np.ptp(y) else []:
        false, true = metrics.roc(y == label, evidence(held)[:, label])
        shown = np.unique(np.searchsorted(false + true, np.linspace(0, 2, ROC_POINTS)))
        rows += [(study.classes[label], false[point], true[point]) for point in shown]
    return pd.DataFrame(rows, columns=["class", "false_positive_rate", "true_positive_rate"])


def calibration(held: pd.DataFrame) -> pd.DataFrame:
    """The reliability curve; no rows for a method without probabilities."""
    rated = held.dropna(subset="confidence")
    correct = (rated["label"] == rated["predicted"]).to_numpy()
    claimed, found, counts = metrics.reliability(rated["confidence"].to_numpy(), correct)
    return pd.DataFrame({"confidence": claimed, "accuracy": found, "count": counts})
