"""A model's calls in a second cohort, against labels that no fit has seen."""

from collections.abc import Iterable

import pandas as pd

from omigraph.classify.settings import Priors
from omigraph.classify.validation.scoring import external_tables
from omigraph.core.errors import InputError, listing
from omigraph.reading.variables import level_key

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
    groups = None if groups is None else groups.rename(index=str)
    tables = external_tables(
        labels.rename(index=str), predictions.rename(index=str), groups, priors
    )
    by_group = tables["group_scores"]
    by_group["unseen"] = ~by_group["group"].isin(list(training_groups))
    return tables
