"""The tables that say how good a method's held-out predictions are. Repeats are pooled."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn import metrics

from omigraph.classify.base import sample_weights
from omigraph.classify.settings import Priors
from omigraph.classify.validation.folds import evidence
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import effective_size, summary, wilson
from omigraph.preprocessing.covariates import MIN_LEVEL

ROC_POINTS = 200
CALIBRATION_BINS = 10


def score_tables(held: pd.DataFrame, study: Study, priors: Priors) -> dict[str, pd.DataFrame]:
    """Every table of this module, by name."""
    return {
        "scores": scores(held, study, priors),
        "class_scores": class_scores(held, study),
        "group_scores": group_scores(held, study),
        "confusion": confusion(held, study),
        "roc": roc(held, study),
        "calibration": calibration(held, priors),
    }


def external_tables(
    labels: pd.Series, predictions: pd.DataFrame, groups: pd.Series | None, priors: Priors
) -> dict[str, pd.DataFrame]:
    """`score_tables` for a saved model's `predictions`, against labels that no fit has seen.

    All three are indexed by sample id, and some sample must have both a label and a call.
    """
    known = (
        labels.dropna().index.intersection(predictions["predicted"].dropna().index).sort_values()
    )
    calls, truth = predictions.loc[known], labels[known].astype(str)
    chances = calls.filter(regex="^probability ").rename(columns=lambda c: c.partition(" ")[2])
    classes = chances.columns.union(truth.unique(), sort=None).sort_values()
    study = Study.of(truth, groups, pd.Series("test", known))
    study = replace(study, classes=classes.to_numpy(str), y=classes.get_indexer(truth))
    columns = {
        "repeat": 1,
        "sample": np.arange(len(known)),
        "label": study.y,
        "predicted": classes.get_indexer(calls["predicted"].astype(str)),
        "confidence": calls["confidence"].to_numpy(float),
    }
    by_class = pd.DataFrame(chances.reindex(columns=classes, fill_value=0).to_numpy(float))
    return score_tables(pd.DataFrame(columns).join(by_class.add_prefix("evidence ")), study, priors)


def scores(held: pd.DataFrame, study: Study, priors: Priors = "balanced") -> pd.DataFrame:
    """Each metric with its interval, and what the best guess without data would score."""
    y, predicted = held["label"].to_numpy(), held["predicted"].to_numpy()
    shares, classes = held["label"].value_counts(normalize=True), np.unique(y)
    recall, f1 = (
        score(y, predicted, labels=classes, average="macro")
        for score in (metrics.recall_score, metrics.f1_score)
    )
    values = {
        "accuracy": (metrics.accuracy_score(y, predicted), shares.max()),
        "balanced_accuracy": (recall, 1 / len(classes)),
        "macro_f1": (f1, 1 / len(classes)),
        "auc": (np.mean(_areas(held)), 0.5),
    }
    rows = [
        (metric, value, *wilson(value, effective_size(held, study, metric)), chance)
        for metric, (value, chance) in values.items()
    ]
    error = np.nan
    if held["confidence"].notna().all():
        bins = _bins(held, priors)
        error = np.average(abs(bins["confidence"] - bins["accuracy"]), weights=bins["weight"])
    rows.append(("calibration_error", error, np.nan, np.nan, np.nan))
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high", "chance"])


def class_scores(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Each tested class's recall with its interval, and its precision, F1 and AUC."""
    classes = np.unique(held["label"])
    precision, _, f1, _ = metrics.precision_recall_fscore_support(
        held["label"], held["predicted"], labels=classes, zero_division=np.nan
    )
    table = pd.DataFrame(summary(own, study, "accuracy") for _, own in held.groupby("label"))
    table.insert(0, "class", study.classes[classes])
    table = table.rename(columns={"accuracy": "recall"})
    return table.assign(precision=precision, f1=f1, auc=_areas(held))


def group_scores(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The scores in each of the user's groups, such as sites, that has MIN_LEVEL samples or more.

    No fit that scored a group has seen any of its labels.
    """
    rows, alone = [], replace(study, groups=None, sides=(study.y < 0, study.y >= 0))
    if study.group_names is not None:
        for name, own in held.groupby(study.group_names.to_numpy(object)[held["sample"]]):
            if own["sample"].nunique() >= MIN_LEVEL:
                classes = own["label"].nunique()
                balanced = summary(own, alone)["balanced_accuracy"] if classes > 1 else np.nan
                row = {"group": name, "classes": classes, "balanced_accuracy": balanced}
                rows.append(row | summary(own, alone, "accuracy"))
    columns = ["group", "samples", "classes", "accuracy", "low", "high", "balanced_accuracy"]
    return pd.DataFrame(rows, columns=columns)


def confusion(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Every pair of a tested and a predicted class, with its mean count in a repeat."""
    y, predicted = held["label"].to_numpy(), held["predicted"].to_numpy()
    counts = metrics.confusion_matrix(y, predicted, labels=np.arange(len(study.classes)))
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
        false, true, _ = metrics.roc_curve(y == label, evidence(held)[:, label])
        shown = np.unique(np.searchsorted(false + true, np.linspace(0, 2, ROC_POINTS)))
        rows += [(study.classes[label], false[point], true[point]) for point in shown]
    return pd.DataFrame(rows, columns=["class", "false_positive_rate", "true_positive_rate"])


def calibration(held: pd.DataFrame, priors: Priors) -> pd.DataFrame:
    """The reliability curve under the priors; no rows for a method without probabilities."""
    return _bins(held.dropna(subset="confidence"), priors).drop(columns="weight")


def _bins(held: pd.DataFrame, priors: Priors) -> pd.DataFrame:
    """scikit-learn's `calibration_curve` gives no counts, and cannot weigh classes by a prior."""
    table = held[["confidence"]].assign(accuracy=held["label"] == held["predicted"])
    weights = sample_weights(held["label"].to_numpy(), priors)
    bins = np.minimum(held["confidence"] * CALIBRATION_BINS // 1, CALIBRATION_BINS - 1).to_numpy()
    sums = table.mul(weights, axis=0).assign(count=1, weight=weights).groupby(bins).sum()
    sums[["confidence", "accuracy"]] = sums[["confidence", "accuracy"]].div(sums["weight"], axis=0)
    return sums.reset_index(drop=True)


def _areas(held: pd.DataFrame) -> list[float]:
    """The AUC of each tested class against the rest."""
    y, by_class = held["label"].to_numpy(), evidence(held)
    if not np.ptp(y):
        return [np.nan]
    return [metrics.roc_auc_score(y == label, by_class[:, label]) for label in np.unique(y)]
