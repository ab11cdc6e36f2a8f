"""Proposed halves of a node, placed along a line on which a valley between them would show."""

import numpy as np

from omigraph.core.linalg import pca
from omigraph.graphs.distances import squared_euclidean
from omigraph.subtype.fhclust.valley import valleys

DIMENSIONS, SAMPLES_PER_DIMENSION = 25, 8
RIDGE = 0.3  # as a share of the components' mean variance
FRONTIER, FEWEST = 1 / 20, 8
TUBE = 6  # its squared radius, as a multiple of the frontier's
THIN = 0.08  # A frontier with more of the variance is no cross-section of a curve.


def projected_valleys(
    values: np.ndarray, sides: np.ndarray, least: int, rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `sides`, the valley statistic, and the sides as that valley divides them.

    Each sample is placed on a ridge discriminant that is fitted without it, since a direction that
    is fitted to a sample parts it from the others even in noise. Each round mends the sides;
    with none, they keep their sizes.
    """
    n = len(values)
    found = pca(values, np.clip(n // SAMPLES_PER_DIMENSION, 2, DIMENSIONS))
    white = found.scores / np.sqrt(found.squares + RIDGE * found.squares.mean() + 1e-12)
    leverages = np.square(white).sum(axis=1) + 1 / n
    for _ in range(max(rounds, 1)):
        targets = sides - sides.mean(axis=1, keepdims=True)
        places = (targets @ white @ white.T - leverages * targets) / (1 - leverages)
        middles = (_medians(places, sides) + _medians(places, ~sides)) / 2
        cuts = np.clip((places <= middles if rounds else ~sides).sum(axis=1), least, n - least)
        sides = places.argsort(axis=1).argsort(axis=1) >= cuts[:, None]
    statistics, middles = valleys(np.sort(places, axis=1), cuts, least)
    return statistics, places > middles[:, None]


def straight_stretch(signal: np.ndarray, side: np.ndarray, least: int) -> np.ndarray:
    """The samples that lie near the line through the place where the two sides meet.

    Seen from one direction, a bent gradient piles up where it turns away, as if it had a gap.
    Its straight stretch does not, while that of two round groups holds nearly all of both.
    """
    sides = [np.flatnonzero(side), np.flatnonzero(~side)]
    apart = np.sort(squared_euclidean(*(signal[rows] for rows in sides)), axis=1)
    meeting = signal[sides[0][apart[:, :least].mean(axis=1).argmin()]]
    distances = np.square(signal - meeting).sum(axis=1)
    frontiers = [
        rows[np.argsort(distances[rows])[: max(FEWEST, least, int(FRONTIER * len(rows)))]]
        for rows in sides
    ]
    start, end = (signal[rows].mean(axis=0) for rows in frontiers)
    offsets, line = signal - start, (end - start) / (np.linalg.norm(end - start) + 1e-12)
    aside = np.square(offsets).sum(axis=1) - np.square(offsets @ line)
    frontier = np.concatenate(frontiers)
    thickness, variance = np.median(aside[frontier]), signal.var(axis=0).sum()
    near = (aside <= TUBE * thickness + 1e-4 * variance) | (thickness > THIN * variance)
    near[frontier] = True
    return near


def _medians(values: np.ndarray, masks: np.ndarray) -> np.ndarray:
    ordered = np.sort(np.where(masks, values, np.inf), axis=1)
    counts = masks.sum(axis=1, keepdims=True)
    return np.take_along_axis(ordered, np.hstack([counts - 1, counts]) // 2, 1).mean(1)[:, None]
