"""Is there a gap in a node? Branches of dendrograms are proposed, and each is tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage

from omigraph.core.linalg import pca
from omigraph.subtype.fhclust.consensus import Embedding
from omigraph.subtype.fhclust.discriminant import discriminate
from omigraph.subtype.fhclust.parameters import TreeParameters
from omigraph.subtype.fhclust.partition import centres
from omigraph.subtype.fhclust.scores import Scores, explained
from omigraph.subtype.fhclust.valley import valley_p, valleys

ROUNDS = 3
CERTAIN = 1e-13
RIDGE = 0.3
MERGES, MERGES_PER_VIEW = 8, 3
DIMENSIONS, SAMPLES_PER_DIMENSION = 25, 8


@dataclass(frozen=True)
class Gap:
    """`p` allows for all proposals, and is NaN if none was tested. `sides` is 0 or 1 by sample."""

    p: float
    sides: np.ndarray | None = None


def find_gap(
    views: Sequence[Scores],
    relations: Sequence[np.ndarray],
    points: np.ndarray,
    parameters: TreeParameters,
    draws: int,
) -> Gap:
    """A significant gap that is `major` or `far`. `points` embed the views' consensus."""
    least, testable = parameters.min_size, [view for view in views if view.testable]
    if not testable:
        return Gap(np.nan)
    rows, block = _complete_block(testable)
    searches = [(rows, block, points[rows], MERGES)]
    if len(views) > 1:
        searches += [
            (view.present, [view], Embedding.of(own).points(), MERGES_PER_VIEW)
            for view, own in zip(views, relations, strict=True)
            if view.testable
        ]
    tested = []
    for rows, used, places, merges in searches:
        if rows.sum() >= 2 * least and len(branches := _branches(places, merges, least)):
            statistics, sides = _tests(_whitened(used, rows), branches, least)
            labels = np.full((len(sides), len(rows)), -1)
            labels[:, rows] = sides
            tested += zip(valley_p(statistics, rows.sum(), least, draws), labels, strict=True)
    if not tested:
        return Gap(np.nan)
    signals = [view.signal() for view in views]
    found = [
        (p * len(tested), labels)
        for p, labels in tested
        if p * len(tested) < 1 and _substantial(views, signals, labels, parameters)
    ]
    significant = [(p, labels) for p, labels in found if p <= parameters.alpha]
    if not significant:
        return Gap(min((p for p, _ in found), default=1.0))

    def merit(test: tuple[float, np.ndarray]) -> float:
        """A large split goes first, unless its gap is much less clear."""
        shares = explained(views, signals, test[1])
        return -np.log(max(test[0], CERTAIN)) * np.dot(shares, [view.weight for view in views])

    p, labels = max(significant, key=merit)
    if (labels < 0).any():
        labels = np.where(labels < 0, discriminate(views, labels).argmax(axis=1), labels)
    return Gap(p, labels)


def _complete_block(views: Sequence[Scores]) -> tuple[np.ndarray, list[Scores]]:
    """The samples and views that fill the most cells. A missing view would look like a gap."""
    present = np.column_stack([view.present for view in views])
    patterns = present[:1] if present.all() else np.unique(present, axis=0)[::-1]
    best = max(patterns, key=lambda has: present[:, has].all(axis=1).sum() * has.sum())
    used = [view for view, has in zip(views, best, strict=True) if has]
    return present[:, best].all(axis=1), used


def _branches(points: np.ndarray, merges: int, least: int) -> np.ndarray:
    """A mask for each branch that the last `merges` of Ward's linkage join."""
    n, pairs = len(points), linkage(points, "ward")[:, :2].astype(int)
    members = [[row] for row in range(n)]
    for left, right in pairs.tolist():
        members.append(members[left] + members[right])
    tops = [members[top] for top in pairs[::-1][:merges].ravel()[1:]]
    tops = [rows for rows in tops if least <= len(rows) <= n - least]
    return np.array([np.bincount(rows, minlength=n) > 0 for rows in tops])


def _whitened(views: Sequence[Scores], rows: np.ndarray) -> np.ndarray:
    """Leading components U, such that U U' is the hat matrix of a ridge regression on them."""
    parts = []
    for view in views:
        values = view.values[rows]
        parts.append(values * np.sqrt(view.weight / (values.var(axis=0).sum() + 1e-12)))
    n = int(rows.sum())
    found = pca(np.hstack(parts), np.clip(n // SAMPLES_PER_DIMENSION, 2, DIMENSIONS))
    return found.scores / np.sqrt(found.squares + RIDGE * found.squares.mean() + 1e-12)


def _tests(white: np.ndarray, sides: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    """Each proposal's valley statistic, and its sides as the valley divides them.

    Samples are placed on a linear discriminant that is fitted without them, since a direction
    that is fitted to a sample parts it from the others even in noise.
    """
    n, leverage = len(white), np.square(white).sum(axis=1) + 1 / len(white)
    for _ in range(ROUNDS):  # the earlier rounds mend the dendrogram's errors
        targets = sides - sides.mean(axis=1, keepdims=True)
        places = (targets @ white @ white.T - leverage * targets) / (1 - leverage)
        ordered = np.sort(places, axis=1)
        middles = (_medians(places, sides) + _medians(places, ~sides)) / 2
        cuts = np.clip((places <= middles).sum(axis=1), least, n - least)
        sides = places.argsort(axis=1).argsort(axis=1) >= cuts[:, None]
    statistics, middles = valleys(ordered, cuts, least)
    return statistics, places > middles[:, None]


def _medians(values: np.ndarray, masks: np.ndarray) -> np.ndarray:
    ordered = np.sort(np.where(masks, values, np.inf), axis=1)
    counts = masks.sum(axis=1, keepdims=True)
    return np.take_along_axis(ordered, np.hstack([counts - 1, counts]) // 2, 1).mean(1)[:, None]


def _substantial(
    views: Sequence[Scores],
    signals: Sequence[np.ndarray],
    labels: np.ndarray,
    parameters: TreeParameters,
) -> bool:
    """Sex, a batch or one locus often make a real gap in a minor pattern, which is no subtype."""
    distances, weights = [], []
    for view, signal in zip(views, signals, strict=True):
        own = labels[view.present]
        values, own = signal[own >= 0], own[own >= 0]
        if view.testable and np.bincount(own, minlength=2).min() >= parameters.min_size:
            means = centres(values, own)
            spread = np.square(values - means[own]).sum(axis=1).mean() + view.edge + 1e-12
            distances.append(np.square(means[0] - means[1]).sum() / spread)
            weights.append(view.weight)
    if not distances:
        return False
    shares = np.array(weights) / max(view.weight for view in views)
    overall = np.average(np.minimum(distances, parameters.far), weights=shares)
    return bool(overall >= parameters.major or max(distances * shares**2) >= parameters.far)
