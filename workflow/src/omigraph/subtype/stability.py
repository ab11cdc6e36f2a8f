"""Do the clusters come back when a fifth of the samples is left out? (After Hennig 2007.)"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.parallel import progress
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.subtype.agreement import adjusted_rand, contingency
from omigraph.subtype.running import FEWEST_SAMPLES, filtered_views, run

PARTS = 5
RECOVERED = 0.75


def kept_rows(samples: int, number: int, seed: int) -> np.ndarray:
    """The rows of one resample. Each PARTS resamples in turn leave every sample out once."""
    parts = generator(seed, "resample", number // PARTS).permutation(samples) % PARTS
    return np.flatnonzero(parts != number % PARTS)


def resample(
    method: str,
    views: Sequence[Prepared],
    k: int | None,
    settings: Mapping[str, Any],
    seed: int,
    numbers: Iterable[int],
) -> dict[str, np.ndarray]:
    """Each resample's clusters by its number, 0 for a sample left out. An unset k is chosen anew.

    A resample that is too small to cluster is absent.
    """
    if not (numbers := list(numbers)):
        return {}
    usable = filtered_views(method, views, settings, seed)
    samples = all_samples(usable)
    found = {}
    for number in progress(numbers, len(numbers), "resamples"):
        rows = kept_rows(len(samples), number, seed)
        if len(rows) >= max(FEWEST_SAMPLES, k or 0):
            cut = (view.only(samples[rows]) for view in usable)
            labels = found[str(number)] = np.zeros(len(samples), np.int32)
            labels[rows] = run(method, [v for v in cut if len(v.samples)], k, settings, seed).labels
    return found


def stability_tables(
    clusters: pd.DataFrame, summary: pd.DataFrame, resamples: Mapping[str, np.ndarray]
) -> dict[str, pd.DataFrame]:
    """Stability per cluster and per sample, and the run's `summary` with the overall figures."""
    labels = clusters["cluster"].to_numpy()
    ordered = [resamples[number] for number in sorted(resamples, key=int)]
    overlaps = pd.DataFrame(index=range(len(ordered)), columns=np.unique(labels), dtype=float)
    stayed, drawn = np.zeros((2, len(labels)), int)
    agreements = []
    for number, again in enumerate(ordered):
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
    shown = slice(None if ordered else 0)
    return {
        "stability": per_cluster.iloc[shown],
        "stability_samples": per_sample.iloc[shown],
        "run": summary.assign(
            resamples=len(ordered),
            stability=pd.Series(agreements, dtype=float).mean(),
            same_k=pd.Series([a.max() == labels.max() for a in ordered], dtype=float).mean(),
        ),
    }
