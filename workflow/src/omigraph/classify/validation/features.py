"""The features that differ most between the classes: a table for people, which no fit reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc
from scipy.stats import false_discovery_control

from omigraph.classify.validation.study import Study
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.selection import degrees_of_freedom, f_statistics, strongest


def feature_table(views: Sequence[Prepared], study: Study, top: int) -> pd.DataFrame:
    """Each view's best features by ANOVA on the training labels; q is over the whole view.

    `selection_frequency` is the share of training folds in which a feature is among the `top`.
    """
    return pd.concat([_view_table(view, study, top) for view in views])


def _view_table(view: Prepared, study: Study, top: int) -> pd.DataFrame:
    rows = np.searchsorted(study.samples, view.samples)
    y = np.minimum(study.training_labels(), study.scored_labels())[rows]
    labellings = [split.labelling(study.y)[rows] for split in study.splits()]
    overall, *by_fold = f_statistics(view.values, [y, *labellings])
    times = np.zeros(len(overall))
    for statistics in by_fold:
        best = strongest(statistics, top)
        times[best] += statistics[best] > 0
    p = np.nan_to_num(fdtrc(*degrees_of_freedom(y), overall.astype(float)), nan=1)
    shown = strongest(overall, max(top, TOP_VARIANCE))
    members = y == np.arange(len(study.classes))[:, None]
    sizes = members.sum(axis=1, keepdims=True)
    means = members.astype(np.float32) @ view.values[:, shown] / np.maximum(sizes, 1)
    highest = study.classes[np.where(sizes, means, -np.inf).argmax(axis=0)]
    return pd.DataFrame(
        {
            "view": view.name,
            "feature": view.features[shown],
            "rank": np.arange(1, len(shown) + 1),
            "statistic": overall[shown],
            "p": p[shown],
            "q": false_discovery_control(p)[shown],
            "higher_in": np.where(overall[shown] > 0, highest, ""),
            "selection_frequency": times[shown] / len(by_fold),
        }
    )
