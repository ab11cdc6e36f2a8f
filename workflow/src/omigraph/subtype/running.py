"""The one way in which rules, estimators and resamples run a subtyping method."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from omigraph.core.errors import InputError
from omigraph.preprocessing.prepared import Prepared, all_samples, complete_views
from omigraph.subtype.base import Clustering, Method
from omigraph.subtype.methods import METHODS
from omigraph.subtype.published.gini import gini_filter

FEWEST_SAMPLES = 4


def usable_views(method: str, views: Sequence[Prepared]) -> list[Prepared]:
    """The views in the order of their names, cut to the samples that the method can use."""
    ordered = sorted(views, key=lambda view: view.name)
    return ordered if METHODS[method].partial else complete_views(ordered)


def filtered_views(
    method: str, views: Sequence[Prepared], settings: Mapping[str, Any], seed: int
) -> list[Prepared]:
    """The usable views, after the Gini filter if the settings ask for it.

    The filter is slow, so it is no part of `run`: resamples keep the whole cohort's features.
    """
    usable = usable_views(method, views)
    check_size(method, len(all_samples(usable)), None)
    if method not in settings.get("gini_filter", ()):
        return usable
    return [gini_filter(view, seed) for view in usable]


def check_size(method: str, samples: int, k: int | None) -> None:
    """Refuse a cohort that is too small to split, or to split into k."""
    which = "samples" if METHODS[method].partial else "samples with every view"
    if samples < FEWEST_SAMPLES:
        raise InputError(
            f"{method} needs at least {FEWEST_SAMPLES} {which}, but there are {samples}. "
            "Check that the views share their sample ids, or add samples."
        )
    if k is not None and not 2 <= k <= samples:
        raise InputError(
            f"{method} cannot make {k} clusters of {samples} {which}. "
            f"Set subtype.k (n_clusters in Python) between 2 and {samples}, or let it be chosen."
        )


def run(
    method: str,
    views: Sequence[Prepared],
    k: int | None,
    settings: Mapping[str, Any],
    seed: int,
    relations: Mapping[str, Any] | None = None,
) -> Clustering:
    """Cluster with the named method; the clusters are 1..k, largest first.

    `relations` holds, by view, what a method with `cluster_relations` would compute first.
    """
    usable = usable_views(method, views)
    check_size(method, len(all_samples(usable)), k)
    module = import_module(METHODS[method].module)
    if relations:
        given = [relations[view.name] for view in usable]
        return module.cluster_relations(given, k, settings, seed).numbered()
    cluster: Method = module.cluster
    return cluster(usable, k, settings, seed).numbered()
