"""Every table about one method: its validation, and its final fit to all training labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.base import Fit, Learner
from omigraph.classify.validation.confidence import margin_rating
from omigraph.classify.validation.folds import Experiment, Fold, answers, evidence
from omigraph.classify.validation.scoring import score_tables
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.verdict import verdict

DOUBT_CONFIDENCE = 0.8
LACKS_VIEW = "lacks a view, and this method needs them all"
UNREACHED = "no label reaches it through the graph, so it follows the nearest labelled sample"


def method_tables(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The tables by name."""
    study, priors, held = experiment.study, experiment.settings.priors, experiment.held_out()
    learner = experiment.final_learner
    kept = np.searchsorted(study.samples, learner.samples)
    seen = study.training_labels()[kept]
    fit = learner.fit(seen, len(study.classes))
    unlabelled = np.flatnonzero(study.y[kept] < 0)
    final = answers(fit, unlabelled, np.unique(seen[seen >= 0]))
    rated = held
    if fit.probabilities is None:
        rate = margin_rating(held if study.sides is None else _within_training(experiment), priors)
        final["confidence"] = rate(final["evidence"])
        rated = held.assign(confidence=rate(evidence(held)))
    named = _named(held, study).assign(note=np.where(held["unreached"], UNREACHED, ""))
    return {
        "cv_predictions": named[
            ["repeat", "fold", "sample", "label", "predicted", "confidence", "note"]
        ],
        "predictions": _predictions(final, kept[unlabelled], study, fit.probabilities is not None),
        "view_weights": _view_weights(learner, fit, experiment.folds()),
        **score_tables(held, study, priors),
        "verdict": verdict(held, study),
        "doubts": _named(_doubts(rated), study),
        "left_out": _left_out(held, kept, study),
    }


def _within_training(experiment: Experiment) -> pd.DataFrame:
    """A cross-validation that spares the fixed test set, whose labels set no parameter."""
    study = experiment.study
    inner = replace(study, y=study.training_labels(), sides=None, repeats=1, min_class_size=1)
    return experiment.held_out(inner.splits())


def _named(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    names = {"sample": study.samples, "label": study.classes, "predicted": study.classes}
    return table.assign(**{column: names[column][table[column]] for column in names})


def _predictions(
    final: Mapping[str, np.ndarray], rows: np.ndarray, study: Study, probabilities: bool
) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "predicted": study.classes[final["predicted"]],
            "confidence": final["confidence"],
            "note": np.where(final["unreached"], UNREACHED, ""),
        },
        index=study.samples[rows],
    )
    if probabilities:
        table[[f"probability {name}" for name in study.classes]] = final["evidence"]
    table = table.reindex(study.samples[study.y < 0]).fillna({"note": LACKS_VIEW})
    return table.reset_index(names="sample")


def _view_weights(learner: Learner[Any], fit: Fit, folds: Sequence[Fold]) -> pd.DataFrame:
    """The final fit's weights, and the range of the middle 90% of the folds' weights."""
    rows = []
    if fit.view_weights is not None:
        low, high = np.quantile([fold["view_weights"] for fold in folds], [0.05, 0.95], axis=0)
        names = [view.name for view in learner.views]
        rows = list(zip(names, fit.view_weights, low, high, strict=True))
    return pd.DataFrame(rows, columns=["view", "weight", "fold_low", "fold_high"])


def _doubts(held: pd.DataFrame) -> pd.DataFrame:
    """Samples that most repeats put, with confidence, in one class that is not their label."""
    wrong = held[held["label"] != held["predicted"]]
    calls = wrong.groupby(["sample", "label", "predicted"], as_index=False).agg(
        confidence=("confidence", "mean"), share_of_repeats=("repeat", "size")
    )
    calls["share_of_repeats"] /= held["repeat"].nunique()
    firm = (calls["share_of_repeats"] > 0.5) & (calls["confidence"] >= DOUBT_CONFIDENCE)
    return calls[firm].sort_values("confidence", ascending=False, kind="stable")


def _left_out(held: pd.DataFrame, kept: np.ndarray, study: Study) -> pd.DataFrame:
    """Samples that the method cannot use, and labelled ones that validation does not."""
    positions, labelled = np.arange(len(study.y)), study.y >= 0
    unused = labelled & ~np.isin(positions, held["sample"])
    small = f"its class has fewer than {study.min_class_size} samples, so it is not validated"
    causes = {
        LACKS_VIEW: ~np.isin(positions, kept),
        small: labelled & (study.scored_labels() < 0),
    }
    if study.sides is None:
        causes["its fold leaves no sample to train on"] = unused
    else:
        causes["in neither the training nor the test set"] = unused & ~study.sides[0]
    table = pd.DataFrame(
        {
            "sample": study.samples,
            "label": np.where(labelled, study.classes[study.y], ""),
            "reason": np.select(list(causes.values()), list(causes), ""),
        }
    )
    return table[table["reason"] != ""]
