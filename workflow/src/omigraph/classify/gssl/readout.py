"""From the scores of several fields to log odds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from omigraph.classify.gssl.evidence import most_probable
from omigraph.classify.gssl.fields import Field, Labels, Standardiser, memberships
from omigraph.classify.gssl.parameters import GSSLParameters


@dataclass(frozen=True)
class Mixture:
    """The fields' calibrated sum: `scores` are log odds, were all classes equally common.

    For any sample they are `offset` plus each field's kernel times its entry of `duals`.
    """

    scores: np.ndarray
    duals: dict[str, np.ndarray]
    offset: np.ndarray
    weights: dict[str, float]


def mixed(found: Mapping[str, Field], labels: Labels, parameters: GSSLParameters) -> Mixture:
    """Rate the classes by each field, and weigh the ratings on the inner folds."""
    y, shares = labels.y, labels.targets(labels.y)[2]
    rules = [discriminant(field.scores, y, shares, parameters) for field in found.values()]
    matrices, offsets = map(np.array, zip(*rules, strict=True))
    ratings = np.array([field.scores for field in found.values()]) @ matrices + offsets[:, None]
    held = np.concatenate([np.empty(0, int), *labels.held_out])
    weights = field_weights(ratings[:, held], y[held], shares, parameters)
    parts = zip(found.items(), matrices, weights, strict=True)
    return Mixture(
        np.tensordot(weights, ratings, 1),
        {name: field.dual @ matrix * weight for (name, field), matrix, weight in parts},
        weights @ offsets,
        dict(zip(found, weights.tolist(), strict=True)),
    )


def discriminant(
    scores: np.ndarray, y: np.ndarray, shares: np.ndarray, parameters: GSSLParameters
) -> tuple[np.ndarray, np.ndarray]:
    """The matrix and offset that rate scores by their nearness to each class's mean score.

    A boundary then lies midway between two classes however unequal their sizes. Unlabelled samples
    count towards the means by their soft classes.
    """
    standardise = Standardiser.of(scores)
    standard = standardise(scores)
    soft = memberships(standard, shares, parameters.sharpness)
    soft[y >= 0] += parameters.label_weight * (np.eye(len(shares))[y[y >= 0]] - soft[y >= 0])
    means = soft.T @ standard / (soft.sum(axis=0)[:, None] + 1e-9)
    matrix = (means / standardise.deviation).T
    return matrix, -standardise.mean @ matrix - np.sum(means**2, axis=1) / 2


def field_weights(
    ratings: np.ndarray, y: np.ndarray, shares: np.ndarray, parameters: GSSLParameters
) -> np.ndarray:
    """The weights under which softmax(sum of weight x rating + log share) best predicts `y`.

    `ratings` is fields by held-out samples by classes. The fit both mixes and calibrates.
    """
    count, truth = len(ratings), np.eye(len(shares))[y]

    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        terms = weights[:, None, None] * ratings
        fitted = softmax(terms.sum(axis=0) + np.log(shares + 1e-300), axis=1)
        terms = terms - np.sum(terms * fitted, axis=2, keepdims=True)
        return np.tensordot(terms, truth), np.tensordot(terms * fitted, terms, ((1, 2), (1, 2)))

    covariance = parameters.shared_sd**2 + parameters.field_sd**2 * np.eye(count)
    return most_probable(derivatives, np.full(count, 1 / count), covariance)
