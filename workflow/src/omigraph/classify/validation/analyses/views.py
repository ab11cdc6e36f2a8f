"""What each view adds, on shared folds. Differences are taken on the samples that both cover."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.uncertainty import paired, summary
from omigraph.preprocessing.prepared import Prepared, all_samples


def view_ablation(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The balanced accuracy that is lost when a view is left out."""
    whole = experiment.held_out()
    rows: list[dict[str, Any]] = []
    for view in experiment.views:
        rest = [other for other in experiment.views if other is not view]
        if _can_validate(experiment, rest):
            without = paired(experiment.held_out(views=rest), whole, experiment.study)
            rows.append({"view": view.name, **without})
    columns = ["view", "loss", "loss_low", "loss_high", "p", "samples", "balanced_accuracy"]
    losses = {"loss": "difference", "loss_low": "difference_high", "loss_high": "difference_low"}
    rows = [row | {name: 0 - row[source] for name, source in losses.items()} for row in rows]
    return {"view_ablation": pd.DataFrame(rows, columns=columns)}


def view_subsets(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """Each view alone and each pair, against all views."""
    held = {name: experiment.held_out(views=views) for name, views in _subsets(experiment).items()}
    *_, whole = held.values()
    rows = [
        {"views": name, "count": len(views), **paired(held[name], whole, experiment.study)}
        for name, views in _subsets(experiment).items()
    ]
    return {"view_subsets": pd.DataFrame(rows)}


def graph_types(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """Disconnected against connected Gaussian graphs, for single views, pairs and all views."""
    study, settings, rows = experiment.study, experiment.settings, []
    for name, views in _subsets(experiment).items():
        connected, disconnected = (
            experiment.held_out(
                views=views,
                settings=replace(settings, graph=replace(settings.graph, bandwidth=kind)),
            )
            for kind in ("connected", "disconnected")
        )
        score = summary(connected, study)["balanced_accuracy"]
        rows.append({"views": name, "connected": score, **paired(disconnected, connected, study)})
    return {"graph_types": pd.DataFrame(rows)}


def _subsets(experiment: Experiment) -> dict[str, Sequence[Prepared]]:
    views = experiment.views
    return {
        " + ".join(view.name for view in subset): subset
        for count in sorted({1, min(2, len(views)), len(views)})
        for subset in combinations(views, count)
        if _can_validate(experiment, subset)
    }


def _can_validate(experiment: Experiment, views: Sequence[Prepared]) -> bool:
    """Whether the views cover both sides of some split; a test set may lack a whole view."""
    kept = experiment.study.samples.searchsorted(all_samples(views))
    splits = (split.among(kept) for split in experiment.study.splits())
    return any(len(split.train) and len(split.test) for split in splits)
