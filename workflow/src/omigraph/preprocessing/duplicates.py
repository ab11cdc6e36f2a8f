"""Samples that were entered more than once, or measured again under another id. No label is read.

Two samples are copies if, in some view, they are far nearer to each other than to their further
neighbours, by more than the view's intrinsic dimension lets chance explain, and what they share is
rare enough to tell one sample from all others. The last keeps out the ties of sparse, coarse and
narrow views. Neighbours come from random projection trees over a sketch, in n log n time.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from omigraph.core.linalg import pca
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.randomness import generator, subsample
from omigraph.preprocessing.prepared import Prepared, all_samples

COLUMNS = ["sample", "duplicate_of", "views", "distance"]
# The squared distance of a copy, and of a lookalike, is under these shares of that to the neighbour
# of this rank. Larger sets need a wider gap, since a small, tight class looks much the same.
GAPS = {4: (0.4, 0.7), 12: (0.02, 0.02)}
MANY_LOOKALIKES = 0.08
PROFILE_SIZE, PROFILE_FEATURES, PROFILE_COMPONENTS = 30, 500, 2
# Samples that one view merely finds alike are no copies if they correlate less in another.
CLOSE_IN_ONE_VIEW, LEAST_CORRELATION = 0.4, 0.6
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
    return resemblances(views)["duplicates"]


def resemblances(views: Sequence[Prepared]) -> dict[str, pd.DataFrame]:
    """The `duplicates`, and as `lookalikes` the sets of noisier replicates or of relatives.

    Any cohort has a few lookalikes, so they count only if they are many enough to sway a score.
    """
    samples, pairs = all_samples(views), pd.concat(thread_map(_pairs, views), ignore_index=True)
    copies = pairs[pairs["copy"].astype(bool)]
    if len(copies):
        alike = np.all([_alike(view, copies) for view in views], axis=0)
        copies = copies[alike | (copies["distance"] < CLOSE_IN_ONE_VIEW)]
    duplicates, lookalikes = (_sets(own, samples) for own in (copies, pairs))
    sets = lookalikes.groupby("duplicate_of")["sample"].transform("size")
    lookalikes = lookalikes[sets < max(GAPS)].rename(columns={"duplicate_of": "like"})
    further = np.sum(~lookalikes["sample"].isin(duplicates["sample"]))
    many = further >= max(MANY_LOOKALIKES * len(samples), 3)
    return {"duplicates": duplicates, "lookalikes": lookalikes if many else lookalikes[:0]}


def _sets(pairs: pd.DataFrame, samples: np.ndarray) -> pd.DataFrame:
    """A row for each sample that the pairs link to an earlier one."""
    if not len(pairs):
        return pd.DataFrame(columns=COLUMNS)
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


def _pairs(view: Prepared) -> pd.DataFrame:
    """The pairs of lookalikes in one view, and whether each is close enough to be a `copy`."""
    found = [_close_pairs(view.values, view.kind in ("binary", "genotype"))]
    if (profiles := _profiles(view)) is not None:
        *pairs, copies = _close_pairs(profiles, False)
        found.append((*pairs, copies & (pairs[2] < CLOSE_IN_ONE_VIEW**2)))
    rows, others, ratios, copies = map(np.concatenate, zip(*found, strict=True))
    names = {"sample": view.samples[rows], "other": view.samples[others], "view": view.name}
    return pd.DataFrame({**names, "distance": np.sqrt(ratios).round(2), "copy": copies})


def _profiles(view: Prepared) -> np.ndarray | None:
    """Each sample less its level, its scale and the leading components, in which a repeat on
    another run or at another depth differs from the first. None for few or coarse features."""
    if view.kind != "continuous" or min(view.values.shape) < PROFILE_SIZE:
        return None
    columns = subsample(view.values.shape[1], PROFILE_FEATURES)
    values = view.values[:, columns]
    ordered = np.sort(values[:COMPARED_SAMPLES], axis=0)
    if np.mean(np.diff(ordered, axis=0) == 0) > 0.6:
        return None
    axes = [*pca(values, PROFILE_COMPONENTS, iterations=2).axes.T]
    if view.recipe:
        centre, scale = view.recipe.centre[columns], view.recipe.scale[columns].clip(1e-30)
        axes += [axis / (np.linalg.norm(axis) or 1) for axis in (1 / scale, centre / scale)]
    basis = linalg.orth(np.transpose(axes)).astype(np.float32)
    values -= values @ basis @ basis.T
    if np.median(values.std(axis=1)) < 0.01:
        return None
    # Ranks, or one outlying feature would make two samples alike.
    ranks = values.argsort(axis=1).argsort(axis=1).astype(np.float32)
    return np.asarray((ranks - ranks[0].mean()) / ranks[0].std())


def _close_pairs(values: np.ndarray, calls: bool) -> tuple[np.ndarray, ...]:
    """Both rows of each pair, its squared distance over the usual, and whether it is a copy."""
    n, points = len(values), _sketch(values)
    nearest, squares = _neighbours(points, min(NEIGHBOURS, n - 1))
    norms = np.einsum("ij,ij->i", points, points)
    ratios, copies = np.full(squares.shape, np.inf), np.zeros(squares.shape, bool)
    for rank, (copy, lookalike) in GAPS.items():
        if n < 4 * rank:
            continue
        further = squares[:, rank - 1]
        # A tight group far from the rest has a gap too, but is no tighter than other groups.
        usual = np.minimum(np.minimum(further[:, None], further[nearest]), np.median(further))
        # Samples that are merely both near the mean do not resemble each other.
        ratio = squares / (np.minimum(usual, norms[:, None] + norms[nearest]) + 1e-6)
        by_chance = rank * ratio.clip(max=1) ** (_dimension(squares[:, rank - 1 :]) / 2)
        close = (ratio < lookalike) & (by_chance < FALSE_ALARMS) & (usual > 1e-3)
        ratios[close] = np.minimum(ratios, ratio)[close]
        copies |= close & (ratio < copy) & (n * by_chance < FALSE_ALARMS)
    rows, places = np.nonzero(np.isfinite(ratios))
    if len(rows):
        surprise = _surprise(values, calls, rows, nearest[rows, places])
        telling = surprise > np.log(n * n / 2 / FALSE_ALARMS)
        rows, places = rows[telling], places[telling]
    return rows, nearest[rows, places], ratios[rows, places], copies[rows, places]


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


def _surprise(values: np.ndarray, calls: bool, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair, minus the log of the chance that a third sample is as near in every feature.

    Features that repeat one another, as the genes of one chromosome arm do, count once.
    """
    values = values[:, subsample(values.shape[1], COMPARED_FEATURES)]
    cohort = values[subsample(len(values), COMPARED_SAMPLES)]
    units = cohort - cohort.mean(axis=0)
    units /= np.linalg.norm(units, axis=0) + 1e-12
    weights = 1 / np.maximum(np.square(np.square(units.T @ units)).sum(axis=0), 1)
    # Adjustment moves equal calls apart by a little.
    margin = 0.4 if calls else 1e-4
    total = np.zeros(len(rows))
    for column, ordered, weight in zip(values.T, np.sort(cohort.T), weights, strict=True):
        a, b = column[rows], column[others]
        low, high = np.minimum(a, b) - margin, np.maximum(a, b) + margin
        between = np.maximum(ordered.searchsorted(high) - ordered.searchsorted(low), 2)
        total -= weight * np.log(between / len(cohort))
    return total
