"""Do the clusters come back when a fifth of the samples is left out? (After Hennig 2007.)"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import all_samples
from omigraph.subtype.agreement import adjusted_rand, contingency
from omigraph.subtype.base import FEWEST_SAMPLES, Fit, Subtyper
from omigraph.subtype.settings import RESAMPLES
from omigraph.subtype.tables import clusters_table
from omigraph.subtype.tree_tables import tree_tables

PARTS = 5
RECOVERED = 0.75


def cluster_stability(
    model: Subtyper, data: Any, resamples: int = RESAMPLES
) -> dict[str, pd.DataFrame]:
    """How well a method's clusters of `data` come back in `resamples` subsamples of 80%.

    The tables are the workflow's: `stability` by cluster, `stability_samples`, and `run`, whose
    `stability` is the mean adjusted Rand index with the whole cohort's clusters. `FHClust` adds
    the tables of its tree, such as `level_stability`.
    """
    with model._with()._fitting(data) as (_, views):
        fit = model.start(views)
        whole, again = fit.clustering, resample(fit, range(resamples))
    tables = stability_tables(clusters_table(whole), pd.DataFrame({"k": [whole.k]}), again)
    return tables | (tree_tables(whole, again) if whole.hierarchy else {})


def kept_rows(samples: int, number: int, seed: int) -> np.ndarray:
    """The rows of one resample. Each PARTS resamples in turn leave every sample out once."""
    parts = generator(seed, "resample", number // PARTS).permutation(samples) % PARTS
    return np.flatnonzero(parts != number % PARTS)


def resample(fit: Fit, numbers: Iterable[int]) -> list[np.ndarray]:
    """For each resample, columns of its clusters and of any levels, with 0 for a sample left out.

    An unset k is chosen anew. A resample that is too small to cluster is absent.
    """
    samples, method = all_samples(fit.views), fit.method
    draws = [kept_rows(len(samples), number, method._seed()) for number in numbers]

    def labels(rows: np.ndarray) -> np.ndarray:
        cut = (view.only(samples[rows]) for view in fit.views)
        again = method.partition([view for view in cut if len(view.samples)])
        columns = np.column_stack([again.labels, again.levels()])
        found = np.zeros((len(samples), columns.shape[1]), np.int32)
        found[rows] = columns
        return found[samples.searchsorted(fit.originals.to_numpy(str))]

    large = [rows for rows in draws if len(rows) >= max(FEWEST_SAMPLES, method.n_clusters or 0)]
    return thread_map(labels, large, "resamples")


def stability_tables(
    clusters: pd.DataFrame, summary: pd.DataFrame, resamples: Sequence[np.ndarray]
) -> dict[str, pd.DataFrame]:
    """Stability per cluster and per sample, and the run's `summary` with the overall figures."""
    labels, resamples = clusters["cluster"].to_numpy(), [again[:, 0] for again in resamples]
    overlaps = pd.DataFrame(index=range(len(resamples)), columns=np.unique(labels), dtype=float)
    stayed, drawn = np.zeros((2, len(labels)), int)
    agreements = []
    for number, again in enumerate(resamples):
        rows = np.flatnonzero(again)
        present, own = np.unique(labels[rows], return_inverse=True)
        counts = contingency(own, again[rows])
        jaccard = counts / (counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts)
        overlaps.loc[number, present] = jaccard.max(axis=1)
        # A sample stays if it is in its cluster's best match, and that matches no other better.
        best = jaccard.argmax(axis=1)
        mutual = jaccard.argmax(axis=0)[best] == np.arange(len(present))
        stayed[rows] += (again[rows] - 1 == best[own]) & mutual[own]
        drawn[rows] += 1
        agreements.append(adjusted_rand(own, again[rows]))
    per_cluster = pd.DataFrame(
        {
            "cluster": overlaps.columns,
            "samples": np.bincount(labels)[1:],
            "jaccard": overlaps.mean(),
            "jaccard_low": overlaps.quantile(0.1),
            "jaccard_high": overlaps.quantile(0.9),
            "recovered": (overlaps >= RECOVERED).sum() / overlaps.count(),
        }
    )
    per_sample = clusters[["sample", "cluster"]].assign(resamples=drawn)
    per_sample["stability"] = stayed / per_sample["resamples"]
    shown = slice(None if resamples else 0)
    return {
        "stability": per_cluster.iloc[shown],
        "stability_samples": per_sample.iloc[shown],
        "run": summary.assign(
            resamples=len(resamples),
            stability=pd.Series(agreements, dtype=float).mean(),
            same_k=pd.Series([a.max() == labels.max() for a in resamples], dtype=float).mean(),
        ),
    }
