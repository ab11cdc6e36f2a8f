"""One method on one cohort: its clusters, whom it left out, and what each view adds."""

import time
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from omigraph.core.errors import listing
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.subtype.agreement import adjusted_mutual_information, adjusted_rand
from omigraph.subtype.base import FEWEST_SAMPLES, Fit
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.methods import METHODS
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.stability import resample, stability_tables
from omigraph.subtype.tables import clusters_table, criterion_table, picture_tables
from omigraph.subtype.tree_tables import tree_tables


def analyse(
    method: str,
    views: Sequence[Prepared],
    settings: SubtypeSettings,
    seed: int,
    resamples: Sequence[np.ndarray] | None = None,
) -> dict[str, pd.DataFrame]:
    """The result tables by name. It draws the `resamples`, unless they are given."""
    fit = settings.subtyper(method, seed).start(views)
    k, usable = fit.method.n_clusters, fit.views
    started = time.perf_counter()
    clustering = fit.clustering
    seconds = time.perf_counter() - started
    if resamples is None:
        resamples = resample(fit, range(settings.resample_count(method)))
    consensus, dendrogram = picture_tables(clustering)
    left_out = _left_out(views, clustering.samples)
    alone = {
        view.name: fit.method.partition([view])
        for view in usable
        if len(usable) > 1 and len(view.samples) >= max(FEWEST_SAMPLES, k or 0)
    }
    summary = {
        "method": method,
        "title": METHODS[method].title,
        "samples": len(clustering.samples),
        "left_out": len(left_out),
        "k": clustering.k,
        "k_given": k is not None,
        "smallest_cluster": np.bincount(clustering.labels)[1:].min(),
        "shown": len(consensus),
        "seconds": round(seconds, 3),
        "k_reason": clustering.k_reason,
        "n_distinct": clustering.hierarchy and clustering.hierarchy.n_distinct,
    }
    clusters = clusters_table(clustering)
    return {
        "clusters": clusters,
        "criterion": criterion_table(clustering),
        "consensus": consensus,
        "dendrogram": dendrogram,
        "left_out": left_out,
        "views": _views(views, fit, alone, not METHODS[method].costly),
        "single_views": _single_views(alone),
        **stability_tables(clusters, pd.DataFrame([summary]), resamples),
        **(tree_tables(clustering, resamples) if clustering.hierarchy else {}),
    }


def explained_variance(values: np.ndarray, labels: np.ndarray) -> float:
    """The share of variance that lies between clusters, less what chance gives (adjusted R^2)."""
    members = (labels[:, None] == np.unique(labels)).astype(np.float32)
    n, k = members.shape
    sums = (members.T @ values).astype(float)
    of_mean = np.square(sums.sum(axis=0)).sum() / n
    between = (np.square(sums).sum(axis=1) / members.sum(axis=0)).sum() - of_mean
    total = np.einsum("ij,ij->i", values, values).sum(dtype=float) - of_mean
    if n <= k or total <= 0:
        return 0.0
    return max(float(1 - (1 - between / total) * (n - 1) / (n - k)), 0.0)


def _views(
    views: Sequence[Prepared], fit: Fit, alone: Mapping[str, Clustering], refit: bool
) -> pd.DataFrame:
    whole, rows = fit.clustering, []
    weights = whole.view_weights or {view.name: 1.0 for view in fit.views}
    for view in (view.only(whole.samples) for view in views):
        labels = whole.labels_of(view.samples)
        row = {"view": view.name, "samples": len(labels)}
        row["weight"] = weights.get(view.name, 0) / sum(weights.values())
        row["explained"] = explained_variance(view.values, labels)
        if single := alone.get(view.name):
            row["k_alone"] = single.k
            row["ami_alone"] = adjusted_mutual_information(
                single.labels, whole.labels_of(single.samples)
            )
        others = [other for other in fit.views if other.name != view.name]
        if refit and single and len(all_samples(others)) >= max(FEWEST_SAMPLES, whole.k):
            without = fit.method._with(n_clusters=whole.k).partition(others)
            row["ari_without"] = adjusted_rand(without.labels, whole.labels_of(without.samples))
        rows.append(row)
    columns = ["view", "samples", "explained", "k_alone", "ami_alone", "ari_without", "weight"]
    table = pd.DataFrame(rows, columns=columns).astype({"k_alone": "Int64"})
    used = table["explained"] * (table["weight"] > 0)
    table.insert(3, "contribution", used / used.sum())
    return table


def _single_views(alone: Mapping[str, Clustering]) -> pd.DataFrame:
    rows = [
        (view, *pair)
        for view, clustering in alone.items()
        for pair in zip(clustering.samples, clustering.labels, strict=True)
    ]
    return pd.DataFrame(rows, columns=["view", "sample", "cluster"])


def _left_out(views: Sequence[Prepared], used: np.ndarray) -> pd.DataFrame:
    samples = np.setdiff1d(all_samples(views), used)
    views = [view for view in views if view.weight != 0]
    names = np.array([view.name for view in views])
    lacks = np.column_stack([~np.isin(samples, view.samples) for view in views])
    reasons = [f"it lacks {listing(names[row])}, which the method needs" for row in lacks]
    return pd.DataFrame({"sample": samples, "reason": reasons})
