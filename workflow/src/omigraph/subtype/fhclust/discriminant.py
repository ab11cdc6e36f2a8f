"""Memberships in known groups for any sample, from the views that it has."""

from collections.abc import Sequence

import numpy as np

from omigraph.subtype.fhclust.partition import centres, memberships
from omigraph.subtype.fhclust.scores import Scores


def discriminate(views: Sequence[Scores], labels: np.ndarray) -> np.ndarray:
    """Every sample's memberships in the groups 0..k-1 of `labels`, where -1 is unlabelled.

    Each view has a linear discriminant, and those of a sample's views are added, so a view counts
    as far as it tells the groups apart. A membership falls with the square of a distance, as in
    fuzzy c-means: that by which the group is farther than the nearest, plus half the usual one.
    """
    k = labels.max() + 1
    fits = np.zeros((len(labels), k), np.float32)
    apart = 0.0  # over all views, so that a sample without the telling ones belongs nowhere
    for view in views:
        known = view.present & (labels >= 0)
        if known.sum() < 2:
            continue
        values, own = view.values[known].astype(float), labels[known]
        centre, means = values.mean(axis=0), centres(values, own, k)
        means[np.bincount(own, minlength=k) == 0] = centre
        residuals = values - means[own]
        covariance = residuals.T @ residuals / len(own)
        usual = covariance.trace() / len(centre)
        ridge = usual * (0.1 + 4 * len(centre) / len(own)) + 1e-6 * values.var() + 1e-12
        axes = np.linalg.solve(covariance + ridge * np.eye(len(centre)), (means - centre).T)
        lengths = np.einsum("kd,dk->k", means - centre, axes)
        offsets = (lengths + 2 * centre @ axes).astype(np.float32)
        fit = offsets - view.values @ (2 * axes).astype(np.float32)
        fits += view.weight * view.present[:, None] * fit
        apart += view.weight * float(lengths.mean())
    excess = (fits - fits.min(axis=1, keepdims=True)) / (apart + 1e-12)
    return memberships(excess + 0.5)
