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
    others = {v.name: [w for w in experiment.views if w is not v] for v in experiment.views}
    others = {name: rest for name, rest in others.items() if _can_validate(experiment, rest)}
    rows: list[dict[str, Any]] = [
        {"view": name, **paired(without, experiment.held_out(), experiment.study)}
        for name, without in zip(others, experiment.held_out_by(list(others.values())), strict=True)
    ]
    columns = ["view", "loss", "loss_low", "loss_high", "p", "samples", "balanced_accuracy"]
    losses = {"loss": "difference", "loss_low": "difference_high", "loss_high": "difference_low"}
    rows = [row | {name: 0 - row[source] for name, source in losses.items()} for row in rows]
    return {"view_ablation": pd.DataFrame(rows, columns=columns)}


def view_subsets(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """Each view alone and each pair, against all views."""
    subsets = _subsets(experiment)
    held = experiment.held_out_by(list(subsets.values()))
    rows = [
        {"views": name, "count": len(views), **paired(own, held[-1], experiment.study)}
        for (name, views), own in zip(subsets.items(), held, strict=True)
    ]
    return {"view_subsets": pd.DataFrame(rows)}


def graph_types(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """Disconnected against connected Gaussian graphs, for single views, pairs and all views."""
    study, settings, subsets = experiment.study, experiment.settings, _subsets(experiment)

    def under(kind: Any) -> list[pd.DataFrame]:
        changed = replace(settings, graph=replace(settings.graph, bandwidth=kind))
        return replace(experiment, settings=changed).held_out_by(list(subsets.values()))

    rows = [
        {
            "views": name,
            "connected": summary(connected, study)["balanced_accuracy"],
            **paired(disconnected, connected, study),
        }
        for name, connected, disconnected in zip(
            subsets, under("connected"), under("disconnected"), strict=True
        )
    ]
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
    if not views:
        return False
    kept = experiment.study.samples.searchsorted(all_samples(views))
    splits = (split.among(kept) for split in experiment.study.splits())
    return any(len(split.train) and len(split.test) for split in splits)
