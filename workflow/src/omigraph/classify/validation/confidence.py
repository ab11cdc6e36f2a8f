"""Confidence for a method without probabilities, from how often its held-out calls were right."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from omigraph.classify.base import sample_weights
from omigraph.classify.settings import Priors
from omigraph.classify.validation.folds import evidence


def margin_rating(held: pd.DataFrame, priors: Priors) -> Callable[[np.ndarray], np.ndarray]:
    """A map from evidence to the chance of being right, logistic in the best class's lead.

    As in Platt scaling, the targets stop short of 0 and 1, so that a few perfect calls do not
    give certainty.
    """
    correct = (held["label"] == held["predicted"]).to_numpy()
    weights = (
        sample_weights(held["label"].to_numpy(), priors) * held["sample"].nunique() / len(held)
    )
    right, wrong = weights @ correct, weights @ ~correct
    targets = np.where(correct, (right + 1) / (right + 2), 1 / (wrong + 2))
    # Ranks put every method's leads on one scale, and bound the pull of an outlier.
    ordered = np.sort(_leads(evidence(held)))

    def ranks(by_class: np.ndarray) -> np.ndarray:
        return 12**0.5 * (ordered.searchsorted(_leads(by_class))[:, None] / len(ordered) - 0.5)

    model = LogisticRegression().fit(
        np.tile(ranks(evidence(held)), (2, 1)),
        np.repeat([1, 0], len(held)),
        np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    return lambda given: model.predict_proba(ranks(given))[:, 1] if len(given) else np.empty(0)


def _leads(by_class: np.ndarray) -> np.ndarray:
    second, first = np.sort(by_class, axis=1)[:, -2:].T
    return first - second
