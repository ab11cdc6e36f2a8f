"""Whether the measured values tell the classes beyond chance, and beyond the design alone.

A score above chance is not enough. A classifier can read a sample's site from what adjustment left
behind, or its class from which views it has. Nor need it beat the design: adjustment takes away
part of a true signal. So the held-out evidence must tell the class among samples of like design.
"""

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.special import ndtr, ndtri
from sklearn.linear_model import LogisticRegression

from omigraph.classify.base import sample_weights
from omigraph.classify.splits import cross_validation
from omigraph.classify.validation.folds import evidence
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import (
    QUANTILE,
    design_effect,
    effective_size,
    overlap_effect,
    summary,
    wilson,
)

FOLDS = 5
# Normal scores are stretched, so that the logistic model's penalty spares clear evidence.
STRETCH = 3
PROBABILITY_BINS = 5
FEWEST_COMPLETE = 20


def verdict(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """One row: `informative`, and what the design gives without and with the held-out evidence.

    `reason` says what explains a score that is not informative: `chance` or the `design`.
    """
    by_sample = pd.DataFrame(evidence(held)).groupby(held["sample"]).mean()
    rows = by_sample.index.to_numpy()
    classes, y = np.unique(study.y[rows], return_inverse=True)
    ranks = by_sample[classes].round(6).rank().to_numpy()
    scores = STRETCH * ndtri(ranks / (len(rows) + 1))
    own, chance = summary(held, study), 1 / len(classes)
    matrix = np.empty((len(rows), 0)) if study.design is None else study.design.matrix[rows]
    matrix = matrix[:, np.ptp(matrix, axis=0) > 0]
    # A sample whose site is unknown keeps that site's effect, and the design cannot allow for it.
    known = np.ones(len(rows), bool) if study.design is None else study.design.complete[rows]
    known |= known.sum() < FEWEST_COMPLETE
    p = _conditional_p(y[known], scores[known], matrix[known], rows[known], study)
    alone, both = chance, own["balanced_accuracy"]
    informative = above_chance = own["low"] > chance
    if matrix.size and len(classes) > 1:
        alone, both = (_score(x, y, rows, study) for x in (matrix, np.hstack([matrix, scores])))
        size = effective_size(held, study, "balanced_accuracy")
        above_chance |= wilson(max(alone, both), size)[0] > chance
        informative = above_chance and p < 1 - QUANTILE
    row = {
        "informative": bool(informative),
        "reason": "" if informative else "design" if above_chance else "chance",
        "design": ", ".join(study.design.names) if study.design and matrix.size else "",
        "design_only": alone,
        "with_design": both,
        "gain": both - alone,
        "p_gain": p,
    }
    return pd.DataFrame([row])


def _model() -> LogisticRegression:
    return LogisticRegression(class_weight="balanced", max_iter=1000, tol=1e-3)


def _score(predictors: np.ndarray, y: np.ndarray, rows: np.ndarray, study: Study) -> float:
    """The cross-validated balanced accuracy of a logistic model."""
    groups, calls = None if study.groups is None else study.groups[rows], np.zeros_like(y)
    for split in cross_validation(y, FOLDS, [0], study.seed, groups, study.strata[rows]):
        calls[split.test] = y[split.train[0]]
        if np.ptp(y[split.train]):
            model = _model().fit(predictors[split.train], y[split.train])
            calls[split.test] = model.predict(predictors[split.test])
    return float(np.average(calls == y, weights=sample_weights(y)))


def _conditional_p(
    y: np.ndarray, scores: np.ndarray, matrix: np.ndarray, rows: np.ndarray, study: Study
) -> float:
    """A one-sided test of the covariance of classes and scores, both less their fit to the design.

    It holds if either fit is right (Shah and Peters 2020). The variance is that of shuffles among
    samples of like design, raised for groups and for the overlap of training sets.
    """
    if not np.ptp(y):
        return 1.0
    cells, terms = study.strata[rows], np.column_stack([np.ones(len(y)), matrix])
    if matrix.size:
        fitted = _model().fit(matrix, y).predict_proba(matrix)
        terms = np.hstack([terms, fitted])
        bins = (fitted.max(axis=1) * PROBABILITY_BINS).astype(int)
        cells = cells * (PROBABILITY_BINS + 1) + bins
    basis = linalg.orth(terms, rcond=1e-8)
    targets = np.eye(scores.shape[1])[y] * sample_weights(y)[:, None]
    targets, scores = (values - basis @ (basis.T @ values) for values in (targets, scores))
    products = np.sum(targets * scores, axis=1)
    variance = sum(
        np.sum((targets[own].T @ targets[own]) * (scores[own].T @ scores[own])) / own.sum()
        for own in (cells == cell for cell in np.unique(cells))
    )
    if variance < 1e-9:
        return 1.0
    variance *= len(y) / max(len(y) - basis.shape[1], 1) * overlap_effect(study, 1)
    if study.groups is not None:
        variance *= design_effect(products - products.mean(), rows, study.groups)
    return float(ndtr(-products.sum() / np.sqrt(variance)))
