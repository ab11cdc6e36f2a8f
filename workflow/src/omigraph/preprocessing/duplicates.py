"""Samples that were entered more than once, or measured again under another id. No label is read.

Two samples are copies if, in some view, they are far nearer to each other than to their further
neighbours, by more than the view's intrinsic dimension lets chance explain, and what they share is
rare enough to tell one sample from all others. The last keeps out the ties of sparse, coarse and
narrow views. Neighbours come from random projection trees over a sketch, in n log n time.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from omigraph.core.parallel import blocks, thread_map
from omigraph.core.randomness import generator, subsample
from omigraph.preprocessing.prepared import Prepared, all_samples

COLUMNS = ["sample", "duplicate_of", "views", "distance"]
# A copy's squared distance is under this share of that to the neighbour of this rank. Larger sets
# of copies need a wider gap, since a small, tight class looks much the same.
GAPS = {4: 0.4, 12: 0.02}
# Samples that one view merely finds alike are no copies if they correlate less in another.
NEARLY_IDENTICAL, LEAST_CORRELATION = 0.1, 0.6
FALSE_ALARMS = 0.001
NEIGHBOURS = 20
SKETCH = 256
TREES, LEAF, EXACT = 8, 512, 3000
COMPARED_FEATURES, COMPARED_SAMPLES = 2000, 500


def find_duplicates(views: Sequence[Prepared]) -> pd.DataFrame:
    """A row for each further copy of a sample. `duplicate_of` is the first id of its set.

    `views` names those in which it is a copy. `distance` is how far it lies from its nearest copy,
    as a share of the usual distance between neighbours: 0 if they are identical.
    """
    samples = all_samples(views)
    found = [pairs for pairs in thread_map(_copies, views) if len(pairs)]
    if not found:
        return pd.DataFrame(columns=COLUMNS)
    pairs = pd.concat(found)
    alike = np.all([_alike(view, pairs) for view in views], axis=0)
    pairs = pairs[alike | (pairs["distance"] < NEARLY_IDENTICAL)]
    ends = [samples.searchsorted(pairs[end].to_numpy(str)) for end in ("sample", "other")]
    links = sparse.coo_array((np.ones(len(pairs)), ends), shape=(len(samples), len(samples)))
    sets = connected_components(links, directed=False)[1]
    first = samples[np.unique(sets, return_index=True)[1]][sets]
    both = pd.concat([pairs, pairs.assign(sample=pairs["other"])])
    table = both.groupby("sample", as_index=False).agg(
        views=("view", lambda names: ", ".join(sorted(set(names)))), distance=("distance", "min")
    )
    table["duplicate_of"] = first[samples.searchsorted(table["sample"].to_numpy(str))]
    return table.loc[table["sample"] != table["duplicate_of"], COLUMNS].reset_index(drop=True)


def _copies(view: Prepared) -> pd.DataFrame:
    """The pairs of copies in one view."""
    n = len(view.samples)
    gaps = {rank: share for rank, share in GAPS.items() if 4 * rank <= n}
    if not gaps:
        return pd.DataFrame()
    points = _sketch(view.values)
    nearest, squares = _neighbours(points, min(NEIGHBOURS, n - 1))
    norms = np.einsum("ij,ij->i", points, points)
    ratios = np.full(squares.shape, np.inf)
    for rank, share in gaps.items():
        further = squares[:, rank - 1]
        # A tight group far from the rest has a gap too, but is no tighter than other groups.
        usual = np.minimum(np.minimum(further[:, None], further[nearest]), np.median(further))
        # Samples that are merely both near the mean do not resemble each other.
        ratio = squares / (np.minimum(usual, norms[:, None] + norms[nearest]) + 1e-6)
        by_chance = n * rank * ratio.clip(max=1) ** (_dimension(squares[:, rank - 1 :]) / 2)
        close = (ratio < share) & (by_chance < FALSE_ALARMS) & (usual > 1e-3)
        ratios[close] = np.minimum(ratios, ratio)[close]
    rows, places = np.nonzero(np.isfinite(ratios))
    others = nearest[rows, places]
    if not len(rows):
        return pd.DataFrame()
    telling = _surprise(view, rows, others) > np.log(n * n / 2 / FALSE_ALARMS)
    return pd.DataFrame(
        {
            "sample": view.samples[rows],
            "other": view.samples[others],
            "view": view.name,
            "distance": np.sqrt(ratios[rows, places]).round(2),
        }
    )[telling]


def _alike(view: Prepared, pairs: pd.DataFrame) -> np.ndarray:
    """Whether each pair's samples resemble each other in the view, or one of them lacks it."""
    rows, others = (pd.Index(view.samples).get_indexer(pairs[end]) for end in ("sample", "other"))
    points = _sketch(view.values)
    a, b = points[rows], points[others]
    close = 2 * (a * b).sum(axis=1) >= LEAST_CORRELATION * (a * a + b * b).sum(axis=1)
    return np.asarray(close | (rows < 0) | (others < 0))


def _sketch(values: np.ndarray) -> np.ndarray:
    """SKETCH columns with nearly the same distances: sums of features with random signs."""
    signs = generator(0, "sketch").choice(np.array([-1, 1], np.float32), values.shape[1])
    sums = np.zeros((len(values), min(SKETCH, values.shape[1])), np.float32)
    for span in blocks(values.shape[1], SKETCH):
        sums[:, : span.stop - span.start] += values[:, span] * signs[span]
    return np.asarray((sums - sums.mean(axis=0)) / np.float32(values.shape[1] ** 0.5))


def _neighbours(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest others and their squared distances, nearest first."""
    n, exact = len(points), len(points) <= EXACT
    trees = 1 if exact else TREES
    nearest = np.empty((n, trees, count), int)
    squares = np.empty((n, trees, count), np.float32)
    for tree in range(trees):
        everyone, rng = np.arange(n), generator(0, "tree", tree)
        for leaf in [everyone] if exact else _leaves(points, everyone, rng):
            own = points[leaf] - points[leaf].mean(axis=0)
            table = own @ own.T
            norms = table.diagonal().copy()
            table = norms[:, None] + norms - 2 * table
            np.fill_diagonal(table, np.inf)
            best = np.argpartition(table, count - 1, axis=1)[:, :count]
            nearest[leaf, tree], squares[leaf, tree] = (
                leaf[best],
                np.take_along_axis(table, best, 1),
            )
    order = np.argsort(nearest.reshape(n, -1), axis=1)
    nearest, squares = (np.take_along_axis(a.reshape(n, -1), order, 1) for a in (nearest, squares))
    squares[:, 1:][nearest[:, 1:] == nearest[:, :-1]] = np.inf
    order = np.argsort(squares, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(nearest, order, 1), np.take_along_axis(squares, order, 1).clip(0)


def _leaves(points: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    if len(rows) <= LEAF:
        yield rows
        return
    heights = points[rows] @ rng.standard_normal(points.shape[1], np.float32)
    for half in np.array_split(rows[np.argsort(heights, kind="stable")], 2):
        yield from _leaves(points, half, rng)


def _dimension(squares: np.ndarray) -> float:
    """The intrinsic dimension, from how fast neighbours' distances grow (Levina and Bickel)."""
    logs = np.log(squares + 1e-12) / 2
    return float(1 / max(np.median((logs[:, -1:] - logs[:, :-1]).mean(axis=1)), 1e-3))


def _surprise(view: Prepared, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair, minus the log of the chance that a third sample is as near in every feature.

    Features that repeat one another, as the genes of one chromosome arm do, count once.
    """
    values = view.values[:, subsample(view.values.shape[1], COMPARED_FEATURES)]
    cohort = values[subsample(len(values), COMPARED_SAMPLES)]
    units = cohort - cohort.mean(axis=0)
    units /= np.linalg.norm(units, axis=0) + 1e-12
    weights = 1 / np.maximum(np.square(np.square(units.T @ units)).sum(axis=0), 1)
    # Adjustment moves equal calls apart by a little.
    margin = 0.4 if view.kind in ("binary", "genotype") else 1e-4
    total = np.zeros(len(rows))
    for column, ordered, weight in zip(values.T, np.sort(cohort.T), weights, strict=True):
        a, b = column[rows], column[others]
        low, high = np.minimum(a, b) - margin, np.maximum(a, b) + margin
        between = np.maximum(ordered.searchsorted(high) - ordered.searchsorted(low), 2)
        total -= weight * np.log(between / len(cohort))
    return total
