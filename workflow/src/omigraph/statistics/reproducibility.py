"""Whether the subtypes of one cohort exist in another. No outcome is read.

A classifier assigns every sample to some subtype, and the samples that it picks resemble that
subtype even if they are noise. So the evidence is what the assignment does not force: that they are
each other's neighbours, and that markers which did not pick them agree with those that did.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.model import Model
from omigraph.classify.validation.external import seen_before
from omigraph.core.parallel import thread_map, threads
from omigraph.core.randomness import generator, subsample
from omigraph.data.dataset import Dataset
from omigraph.graphs.distances import nearest, squared_euclidean
from omigraph.graphs.spectral import unit_rows
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.preprocessing.preprocessor import Preprocessor
from omigraph.preprocessing.second_cohort import shared_features

MAX_SAMPLES = 2000
MAX_FEATURES = 5000
SHUFFLES, DIRECTIONS = 10, 200
MARKERS = 50
MIN_COSINE = 10  # With fewer features, directions alone say too little.
# What a subtype needs to reproduce. With only the first three, it does so in part.
MIN_SAMPLES, MAX_P, MIN_AGREEMENT = 5, 0.05, 0.8
MIN_CORRELATION, MIN_IN_GROUP = 0.5, 0.7
MEASURES = (
    "share", "share_training", "in_group_proportion", "expected", "p", "centroid_correlation",
    "marker_agreement",
)  # fmt: skip
YES, PARTLY, NO, TOO_FEW = (
    "reproduces",
    "partly reproduces",
    "does not reproduce",
    "too few samples",
)


def transfer_subtypes(
    training: Any,
    clusters: Any,
    new: Any,
    *,
    rescale: bool = False,
    groups: Any = None,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Assign a `new` cohort to the `clusters` of the `training` one, on the features both have.

    Returns the tables that the workflow writes as clusters.tsv and reproducibility.tsv. `groups`
    names the new samples' patients or sites, as a column or a Series.
    """
    training, new = Dataset.of(training), Dataset.of(new)
    labels = training.align(clusters, "clusters")
    new = new.only_views(new.options.keys() - descriptive(training.options))
    steps = Preprocessor(rescale=rescale, n_jobs=n_jobs).fit(shared_features(training, new))
    groups = None if groups is None else new.align(groups, "groups")
    with threads(n_jobs):
        model = Model.of_labels(steps.views_, labels, random_state)
        return assessed(model, steps.views_, labels, steps.prepare(new), groups, random_state)


def descriptive(options: dict[str, dict[str, Any]]) -> set[str]:
    """The views that had no say in the subtypes."""
    return {name for name, own in options.items() if own.get("weight") == 0}


def assessed(
    model: Model,
    training: Sequence[Prepared],
    clusters: pd.Series,
    new: Sequence[Prepared],
    groups: pd.Series | None,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The model's subtypes for the `new` views, and their `reproducibility`.

    Samples that are in the training cohort too are assigned, but are no evidence.
    """
    table = model.predict_prepared({view.name: view for view in new}, all_samples(new))
    table = table.rename(columns={"predicted": "cluster"}).infer_objects()
    assigned = table.set_index("sample")["cluster"].drop(
        seen_before(training, new), errors="ignore"
    )
    return table, reproducibility(training, clusters, new, assigned, groups, seed)


def reproducibility(
    training: Sequence[Prepared],
    clusters: pd.Series,
    new: Sequence[Prepared],
    assigned: pd.Series,
    groups: pd.Series | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each of the training `clusters`, given the new samples `assigned` to it.

    `in_group_proportion` (Kapp and Tibshirani 2007) is the share of them whose nearest neighbour
    in the new cohort, outside their own group, has the same subtype. `expected` and `p` compare it
    with as many samples picked from shuffled features; `p` is multiplied by the number of subtypes.
    """
    clusters, rng = clusters.dropna().infer_objects(), generator(seed, "reproducibility")
    names = np.sort(clusters.unique())
    if assigned.empty:
        nothing = dict.fromkeys(MEASURES, np.nan)
        return pd.DataFrame({"cluster": names, "samples": 0, **nothing, "verdict": TOO_FEW})
    samples = assigned.index[subsample(len(assigned), MAX_SAMPLES, seed)]
    centroids, points, parts = _side_by_side(training, clusters, names, new, samples)
    members = assigned[samples].to_numpy() == names[:, None]
    sizes, blocks = members.sum(axis=1), _blocks(groups, samples)
    in_group = _in_group(members, _neighbours(points, blocks))

    def by_chance(shuffle: int) -> np.ndarray:
        own = generator(seed, "shuffled cohort", shuffle)
        shuffled = points.copy()
        for rows, span in parts:
            shuffled[rows, span] = own.permuted(points[rows, span], axis=0)
        neighbours = _neighbours(shuffled, blocks)
        ranks = (directions @ shuffled.T).argsort(axis=1).argsort(axis=1)
        return np.array([_in_group(ranks < size, neighbours) for size in sizes])

    # In shuffled features, one direction is as good as another.
    directions = rng.standard_normal((DIRECTIONS, points.shape[1]), np.float32)
    directions *= np.sqrt(np.mean(centroids**2, axis=0), dtype=np.float32)
    null = np.hstack(thread_map(by_chance, range(SHUFFLES)))
    p = (1 + (null >= in_group[:, None]).sum(axis=1)) / (1 + null.shape[1])
    counts = assigned.value_counts().reindex(names, fill_value=0).to_numpy()
    table = pd.DataFrame(
        {
            "cluster": names,
            "samples": counts,
            "share": counts / max(len(assigned), 1),
            "share_training": clusters.value_counts(normalize=True)[names].to_numpy(),
            "in_group_proportion": in_group,
            "expected": null.mean(axis=1),
            "p": np.minimum(p * len(names), 1),
            "centroid_correlation": list(map(_cosine, centroids, members @ points)),
            "marker_agreement": [
                _agreement(*pair, points) for pair in zip(centroids, sizes, strict=True)
            ],
        }
    )
    table.loc[sizes == 0, "in_group_proportion":] = np.nan
    return table.assign(verdict=_verdicts(table))


def _verdicts(table: pd.DataFrame) -> np.ndarray:
    present = (table["p"] < MAX_P) & (table["marker_agreement"] >= MIN_AGREEMENT)
    alike = table["centroid_correlation"] >= MIN_CORRELATION
    whole = present & alike & (table["in_group_proportion"] >= MIN_IN_GROUP)
    # A subtype that holds nearly the whole cohort has nothing to stand apart from.
    few = np.minimum(table["samples"], table["samples"].sum() - table["samples"]) < MIN_SAMPLES
    return np.select([few, whole, present], [TOO_FEW, YES, PARTLY], NO)


def _side_by_side(
    training: Sequence[Prepared],
    clusters: pd.Series,
    names: np.ndarray,
    new: Sequence[Prepared],
    samples: pd.Index,
) -> tuple[np.ndarray, np.ndarray, list[tuple[np.ndarray, slice]]]:
    """The training centroids and the new samples over all views, and each view's rows and columns.

    A view counts by how well it separates the centroids, whatever its number of features. A sample
    that lacks it lies at its mean.
    """
    known = {view.name: view for view in training}
    centroids, points, parts, start = [], [], [], 0
    for view in new:
        old, columns = known[view.name], subsample(len(view.features), MAX_FEATURES)
        members = clusters.reindex(old.samples).to_numpy() == names[:, None]
        shares = (members / np.maximum(members.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        means = shares @ old.values[:, columns]
        weight = np.sqrt(members.mean(axis=1) @ np.mean(means**2, axis=1) / len(columns))
        at = pd.Index(view.samples).get_indexer(samples)
        values = np.zeros((len(samples), len(columns)), np.float32)
        values[at >= 0] = view.values[np.ix_(at[at >= 0], columns)]
        centroids.append(means * weight)
        points.append(values * np.float32(weight))
        parts.append((np.flatnonzero(at >= 0), slice(start, start := start + len(columns))))
    return np.hstack(centroids), np.hstack(points), parts


def _blocks(groups: pd.Series | None, samples: pd.Index) -> np.ndarray:
    """Numbers that are equal for samples which may not be each other's neighbour."""
    alone = -1 - np.arange(len(samples))
    codes = alone if groups is None else pd.factorize(groups.reindex(samples))[0]
    return np.where(codes >= 0, codes, alone) if np.ptp(codes) else alone


def _neighbours(points: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """By cosine distance, so that the samples near the mean are not everyone's neighbours."""
    points = unit_rows(points) if points.shape[1] >= MIN_COSINE else points

    def distances(rows: slice) -> np.ndarray:
        return np.where(
            blocks[rows, None] == blocks, np.inf, squared_euclidean(points[rows], points)
        )

    return nearest(distances, len(points), 1)[0][:, 0]


def _in_group(members: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    return (members & members[:, neighbours]).sum(axis=1) / np.maximum(members.sum(axis=1), 1)


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    """The correlation about the cohort's mean. Pearson's would hide a shift of all features."""
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-30))


def _agreement(centroid: np.ndarray, size: int, points: np.ndarray) -> float:
    """The share of markers that lean as in training, in the samples that the other half picks."""
    markers = np.argsort(-np.abs(centroid), kind="stable")[:MARKERS]
    leaning = (points[:, markers] - points[:, markers].mean(axis=0)) * centroid[markers]
    halves = leaning[:, ::2], leaning[:, 1::2]
    count = np.clip(size, 1, max(len(points) // 2, 1))
    agreeing = [
        tested[np.argsort(-picking.sum(axis=1), kind="stable")[:count]].mean(axis=0) > 0
        for picking, tested in (halves, halves[::-1])
    ]
    return float(np.concatenate(agreeing).mean())
