"""A model's calls in a second cohort, against labels that no fit has seen."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from omigraph.classify.settings import Priors
from omigraph.classify.validation.scoring import external_tables
from omigraph.core.errors import InputError, listing
from omigraph.graphs.distances import nearest_rows
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.reading.variables import level_key

SEEN = "is also a training sample"
# The leading columns of each table, for a cohort that has no labels.
UNSCORED = {
    "scores": ["metric", "value", "low", "high", "chance"],
    "class_scores": ["class", "recall"],
    "group_scores": ["group", "samples"],
    "confusion": ["label", "predicted", "count", "share"],
    "roc": ["class", "false_positive_rate", "true_positive_rate"],
    "calibration": ["confidence", "accuracy", "count"],
}


def external_validation(
    predictions: pd.DataFrame,
    labels: pd.Series,
    groups: pd.Series | None = None,
    priors: Priors = "balanced",
    training_groups: Iterable[str] = (),
) -> dict[str, pd.DataFrame]:
    """The tables of a cross-validation, for the `predictions` of `predict_table`.

    All are indexed by sample. Labels match the model's classes whatever their case, and a class
    that the model lacks counts as an error. `group_scores` says whether each of the `groups`, such
    as sites, is `unseen` among the `training_groups`.
    """
    classes = [name.partition(" ")[2] for name in predictions.filter(regex="^probability ")]
    spelled = {level_key(name): name for name in classes}
    labels = labels.dropna().astype(str).map(lambda name: spelled.get(level_key(name), name))
    called = labels[labels.index.isin(predictions["predicted"].dropna().index)]
    if not called.isin(classes).any():
        raise InputError(
            f"The second cohort's classified samples have the labels {listing(called.unique())}, "
            f"and the model's classes are {listing(classes)}. Name them alike, or name another "
            "column as `new_samples.label`."
        )
    if len(unknown := called[~called.isin(classes)].unique()):
        warnings.warn(
            f"The model has no class {listing(unknown)}, so those count as errors.", stacklevel=2
        )
    groups = None if groups is None else groups.rename(index=str)
    tables = external_tables(
        labels.rename(index=str), predictions.rename(index=str), groups, priors
    )
    by_group = tables["group_scores"]
    by_group["unseen"] = ~by_group["group"].isin(list(training_groups))
    return tables


def seen_before(training: Sequence[Prepared], new: Sequence[Prepared]) -> list[str]:
    """The ids that both cohorts have, if they are the same patients.

    Two cohorts may merely be numbered alike. So in some view, the nearest training sample must be
    its namesake for a third of them, which holds across platforms too.
    """
    known = {view.name: view for view in training}
    for view in new:
        old = known[view.name]
        own = view.only(old.samples)
        if len(own.samples):
            nearest = nearest_rows(own.values, old.values, 1)[0][:, 0]
            if np.mean(old.samples[nearest] == own.samples) > 1 / 3:
                return np.intersect1d(all_samples(training), all_samples(new)).tolist()
    return []
