"""Is there a gap in a node? Branches of dendrograms are proposed, and each is tested."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage

from omigraph.subtype.fhclust.consensus import Embedding
from omigraph.subtype.fhclust.discriminant import discriminate
from omigraph.subtype.fhclust.parameters import TreeParameters
from omigraph.subtype.fhclust.partition import centres
from omigraph.subtype.fhclust.projection import projected_valleys, straight_stretch
from omigraph.subtype.fhclust.scores import Scores, explained
from omigraph.subtype.fhclust.valley import valley_p

MERGES, MERGES_PER_VIEW = 8, 3
ROUNDS = 3
NEARLY_ALL = 0.8
CERTAIN = 1e-13  # A smaller p makes a gap no more convincing.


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
    signals = [view.signal() for view in views]
    rows, block = _complete_block(testable)
    searches = [(rows, block, points[rows], MERGES, ROUNDS)]
    for view, own, signal in zip(views, relations, signals, strict=True):
        if view.testable and len(views) > 1:
            places = Embedding.of(own).points()
            searches.append((view.present, [view], places, MERGES_PER_VIEW, ROUNDS))
        # A graph is blind to distance, so it can miss a small far group, or groups in a row.
        if view.testable and signal.any():
            searches.append((view.present, [view], signal, MERGES_PER_VIEW, 0))
    tested: list[tuple[float, np.ndarray]] = []
    for rows, used, places, merges, rounds in searches:
        if rows.sum() >= 2 * least and len(branches := _branches(places, merges, least)):
            tested += _tests(used, rows, branches, rounds, parameters, draws)
    if not tested:
        return Gap(np.nan)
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
    return np.asarray(present[:, best].all(axis=1)), used


def _branches(points: np.ndarray, merges: int, least: int) -> np.ndarray:
    """A mask for each branch that the last `merges` of Ward's linkage join."""
    n, pairs = len(points), linkage(points, "ward")[:, :2].astype(int)
    members = [[row] for row in range(n)]
    for left, right in pairs.tolist():
        members.append(members[left] + members[right])
    tops = [members[top] for top in pairs[::-1][:merges].ravel()[1:]]
    tops = [rows for rows in tops if least <= len(rows) <= n - least]
    return np.array([np.bincount(rows, minlength=n) > 0 for rows in tops])


def _joined(views: Sequence[Scores], parts: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Some `rows` of each view's part, side by side, with its weight as its variance."""
    cut = [part[rows[view.present]] for view, part in zip(views, parts, strict=True)]
    return np.hstack(
        [
            part * np.sqrt(view.weight / (part.var(axis=0).sum() + 1e-12))
            for view, part in zip(views, cut, strict=True)
        ]
    )


def _tests(
    views: Sequence[Scores],
    rows: np.ndarray,
    branches: np.ndarray,
    rounds: int,
    parameters: TreeParameters,
    draws: int,
) -> Iterator[tuple[float, np.ndarray]]:
    """Each branch's own p, and its sides: 0 or 1, and -1 outside `rows`."""
    least = parameters.min_size
    values = _joined(views, [view.values[view.present] for view in views], rows)
    signal = _joined(views, [view.signal() for view in views], rows)
    statistics, sides = projected_valleys(values, branches, least, rounds)
    for p, side in zip(valley_p(statistics, len(values), least, draws), sides, strict=True):
        if p <= parameters.alpha and least <= side.sum() <= len(side) - least:
            near = straight_stretch(signal, side, least)
            if near.mean() < NEARLY_ALL:
                again, _ = projected_valleys(values[near], side[None, near], least, min(rounds, 1))
                p = max(p, valley_p(again, near.sum(), least, draws)[0])
        labels = np.full(len(rows), -1)
        labels[rows] = side
        yield p, labels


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
    overall = np.average(np.minimum(distances, parameters.far), weights=shares) * shares.max()
    return bool(overall >= parameters.major or max(distances * shares**2) >= parameters.far)
