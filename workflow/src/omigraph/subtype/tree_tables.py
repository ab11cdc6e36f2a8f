"""A hierarchy of subtypes as result tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.hierarchy import Hierarchy

NOTES = {
    "clusters": "The samples form {} distinct groups, with gaps between them.",
    "no clusters": "No gap was found between the samples, so any subtypes are cuts of a continuum.",
    "not tested": "The test for a gap needs more samples, or a view that is neither a network nor "
    "a few coarse features.",
}


def tree_tables(clustering: Clustering, resamples: Sequence[np.ndarray]) -> dict[str, pd.DataFrame]:
    """By name. `resamples` are as `stability.resample` gives them."""
    tree, levels = _tree(clustering), clustering.levels()
    nodes = [
        pd.DataFrame({"k": k, "cluster": labels, "node": tree.level(k)})
        for k, labels in zip(tree.ks, levels.T, strict=True)
    ]
    memberships = pd.DataFrame(tree.memberships[:, 1:].astype(float).round(3))
    memberships.columns = [f"node {column + 2}" for column in memberships]
    memberships.insert(0, "sample", clustering.samples)
    agreements = [_agreements(levels, again) for again in resamples]
    return {
        "levels": levels_table(clustering),
        "tree": tree_table(clustering, resamples),
        "level_nodes": pd.concat(nodes).value_counts(sort=False).reset_index(name="samples")
        .sort_values(["k", "cluster"]),
        "level_memberships": memberships,
        "level_stability": pd.DataFrame(
            {"k": tree.ks, "stability": np.mean(agreements, axis=0) if resamples else np.nan}
        ),
        "structure": structure_table(clustering),
    }  # fmt: skip


def levels_table(clustering: Clustering) -> pd.DataFrame:
    """Each sample's cluster at every level."""
    table = pd.DataFrame(clustering.levels(), columns=[f"k{k}" for k in _tree(clustering).ks])
    table.insert(0, "sample", clustering.samples)
    return table


def tree_table(clustering: Clustering, resamples: Sequence[np.ndarray]) -> pd.DataFrame:
    """A row per node. A split's stability is the mean Jaccard index of its weaker half."""
    tree = _tree(clustering)
    members = tree.members()
    overlaps = pd.DataFrame([_overlaps(members[:, 1:], again) for again in resamples], dtype=float)
    splits = pd.DataFrame(
        {
            "split": [split.kind for split in tree.splits],
            "p": [split.p for split in tree.splits],
            "stability": overlaps.mean().to_numpy() if resamples else np.nan,
            "k": tree.ks,
        },
        [split.node for split in tree.splits],
    )
    nodes = np.arange(1, len(tree.parents))
    parents = pd.Series(tree.parents[1:]).where(nodes > 1)
    table = pd.DataFrame({"node": nodes, "parent": parents, "samples": members.sum(axis=0)})
    clusters = pd.Series(clustering.labels).groupby(tree.level(clustering.k)).first()
    table = table.join(splits, on="node").join(clusters.rename("cluster"), on="node")
    return table.astype(dict.fromkeys(("parent", "k", "cluster"), "Int64"))


def structure_table(clustering: Clustering) -> pd.DataFrame:
    """The verdict on the root, in one row."""
    tree = _tree(clustering)
    p = tree.splits[0].p
    verdict = "not tested" if np.isnan(p) else "clusters" if tree.n_distinct > 1 else "no clusters"
    row = {"verdict": verdict, "n_distinct": tree.n_distinct, "p": p, "samples": len(tree.leaves)}
    note = NOTES[verdict].format(tree.n_distinct)
    return pd.DataFrame([row | {"note": note, "views": ", ".join(tree.tested_views)}])


def _tree(clustering: Clustering) -> Hierarchy:
    assert clustering.hierarchy
    return clustering.hierarchy


def _agreements(levels: np.ndarray, again: np.ndarray) -> list[float]:
    """By level, the ARI with the resample's same level, or with its finest."""
    drawn = again[:, 0] > 0
    return [
        adjusted_rand(labels, again[drawn, min(column, again.shape[1] - 1)])
        for column, labels in enumerate(levels[drawn].T, 1)
    ]


def _overlaps(members: np.ndarray, again: np.ndarray) -> np.ndarray:
    """For each pair of nodes, the lesser Jaccard index with a best match among the resample's."""
    drawn = again[:, 0] > 0
    own = members[drawn].astype(np.float32)
    best = np.zeros(own.shape[1])
    for labels in again[drawn, 1:].T:
        other = (labels[:, None] == np.arange(1, labels.max() + 1)).astype(np.float32)
        shared = own.T @ other
        jaccard = shared / (own.sum(axis=0)[:, None] + other.sum(axis=0) - shared)
        best = np.maximum(best, jaccard.max(axis=1))
    return best.reshape(-1, 2).min(axis=1)
