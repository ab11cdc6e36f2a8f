"""The fewest features that keep nearly all of the accuracy, with a nested estimate of it.

Inner folds choose the size and calibrate the probabilities. The study's own folds score that whole
procedure, so no held-out label reaches a feature, a weight or the size.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from omigraph.classify.base import sample_weights
from omigraph.classify.settings import Priors
from omigraph.classify.signature.elimination import Discriminant, Features, eliminate
from omigraph.classify.signature.table import COLUMNS, signature_table
from omigraph.classify.splits import Split, cross_validation
from omigraph.classify.validation.design import DUPLICATES, Design
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import summary
from omigraph.core.parallel import thread_map
from omigraph.preprocessing.adjustment import terms_of
from omigraph.preprocessing.prepared import Prepared

SIZES = (1, 2, 3, 5, 8, 12, 18, 25, 35, 50, 70, 100, 140, 200)
INNER_FOLDS, SUBTYPE_FOLDS = 3, 5
TOLERANCE = 0.01
CURVE = ["model", "features", "samples", "balanced_accuracy", "low", "high"]


def signature_tables(
    views: Sequence[Prepared],
    study: Study,
    most: int,
    priors: Priors = "balanced",
    full: pd.DataFrame | None = None,
) -> dict[str, pd.DataFrame]:
    """The `signature` of at most `most` features, and its `signature_curve`.

    The curve has a `fixed size` row for each size, a row for the `signature`, and one for the
    held-out predictions of a `full` model. Both tables are empty if no feature can be named.
    """
    width = int(Features(views, study.samples).eligible.sum())
    splits = [s for s in study.splits() if len(s.test) and len(np.unique(study.y[s.train])) > 1]
    if not width or not splits:
        return {
            "signature": pd.DataFrame(columns=COLUMNS),
            "signature_curve": pd.DataFrame(columns=CURVE),
        }
    sizes = sorted({min(size, width) for size in (*SIZES, most)})

    def search(train: np.ndarray) -> tuple[Features, list[Discriminant], Discriminant]:
        features = Features(study.adjusted(views, train), study.samples)
        return features, *_search(features, study, train, sizes, most, priors)

    def calls(split: Split) -> np.ndarray:
        features, path, chosen = search(split.train)
        return _scores(features, split.test, [*path, chosen]).argmax(axis=2)

    # Each fold of an adjusted view is a copy of it, so those take turns.
    adjusted = any(map(terms_of, views))
    found = np.hstack([*map(calls, splits)] if adjusted else thread_map(calls, splits))
    held = pd.concat(pd.DataFrame({"repeat": s.repeat, "sample": s.test}) for s in splits)
    held["label"] = study.y[held["sample"]]
    labels = np.minimum(study.training_labels(), study.scored_labels())
    features, _, chosen = search(np.flatnonzero(labels >= 0))
    models = [*(("fixed size", size) for size in sizes), ("signature", len(chosen.columns))]
    rows = [
        (*model, *summary(held.assign(predicted=own), study).values())
        for model, own in zip(models, found, strict=True)
    ]
    if full is not None:
        rows.append(("full", features.starts[-1], *summary(full, study).values()))
    return {
        "signature": signature_table(features, chosen, study.classes),
        "signature_curve": pd.DataFrame(rows, columns=CURVE),
    }


def subtype_signature(
    views: Sequence[Prepared],
    clusters: pd.Series,
    covariates: pd.DataFrame | None,
    most: int,
    seed: int,
    duplicates: pd.DataFrame | None = None,
) -> dict[str, pd.DataFrame]:
    """`signature_tables` for `clusters` by sample id, from the views that had a say in them."""
    views = [view for view in views if view.weight != 0]
    design = Design.of(
        views, covariates, None, None if duplicates is None else {DUPLICATES: duplicates}
    )
    labels = clusters.astype(str).reindex(design.samples)
    study = Study.of(labels, design=design, folds=SUBTYPE_FOLDS, repeats=1, seed=seed)
    return signature_tables(views, study, most)


def _search(
    features: Features, study: Study, train: np.ndarray, sizes: list[int], most: int, priors: Priors
) -> tuple[list[Discriminant], Discriminant]:
    """From the labels at `train` alone: a discriminant of each size, and the calibrated choice."""
    y = Split(0, 0, train, train[:0]).labelling(study.y)
    inner = cross_validation(y, INNER_FOLDS, [0], study.seed, study.groups, study.strata)
    path, *trials = eliminate(
        features, [y, *(split.labelling(y) for split in inner)], len(study.classes), sizes
    )
    choice, slope = np.searchsorted(sizes, most, "right") - 1, 1.0
    if inner:
        pairs = zip(inner, trials, strict=True)
        scores = np.hstack([_scores(features, split.test, own) for split, own in pairs])
        truth = np.concatenate([y[split.test] for split in inner])
        curve = np.average(scores.argmax(axis=2) == truth, axis=1, weights=sample_weights(truth))
        # Neighbouring sizes vouch for each other, or luck would set both the bar and the choice.
        smooth = np.convolve(np.pad(curve, 1, "edge"), np.ones(3) / 3, "valid")
        enough = np.minimum(curve, smooth) >= smooth.max() - TOLERANCE
        choice = min(choice, np.append(enough, True).argmax())
        slope = _slope(scores[choice], truth)
    best = path[choice]
    counts = np.bincount(y[train], minlength=len(study.classes))
    prior = np.log(np.maximum(counts, 1) / len(train)) * (priors == "observed")
    return path, replace(
        best, weights=slope * best.weights, intercepts=slope * best.intercepts + prior
    )


def _scores(features: Features, rows: np.ndarray, models: Sequence[Discriminant]) -> np.ndarray:
    """Models by samples by classes."""
    columns = np.unique(np.concatenate([model.columns for model in models]))
    values = features.take(rows, columns)
    return np.array(
        [values[:, columns.searchsorted(m.columns)] @ m.weights + m.intercepts for m in models]
    )


def _slope(scores: np.ndarray, y: np.ndarray) -> float:
    """The factor that makes log odds of held-out scores. Targets stop short of 1, as Platt's do."""
    known = np.isfinite(scores)
    targets = np.eye(scores.shape[1])[y] * sample_weights(y)[:, None] + 1 / scores.size

    def loss(log_slope: float) -> float:
        return float(-targets[known] @ log_softmax(np.exp(log_slope) * scores, axis=1)[known])

    return float(np.exp(minimize_scalar(loss, bounds=(-6, 3), options={"xatol": 1e-3}).x))
