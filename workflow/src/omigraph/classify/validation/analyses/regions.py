"""Which groups of features, such as brain regions or pathways, carry the classes.

In each fold, every region is scored alone by cross-validation within the training samples. The
best become views of their own, and are scored on the fold's test samples, which the choice never
saw. As in the GSSL paper, a region keeps all of its features.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from omigraph.classify.splits import Split, cross_validation
from omigraph.classify.validation.folds import Experiment, Fold, fold_results, joined
from omigraph.classify.validation.uncertainty import paired, summary
from omigraph.core.errors import InputError
from omigraph.core.parallel import progress

INNER_FOLDS = 5
BEST, WITH_OTHERS = "best regions", "best regions and the other views"


def regions(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The regions' inner scores, and the held-out scores of the models that use the best."""
    study, splits = experiment.study, experiment.study.splits()
    found = [(view, name) for view in experiment.views for name in view.groups]
    if not found:
        raise InputError(
            "The `regions` analysis needs groups of features, but no view has any. Give a view "
            "its groups or an atlas, or remove `regions` from `classify.analyses`."
        )
    # No view's name can hold a colon.
    names = [f"{view.name}: {name}" for view, name in found]
    selection = experiment.settings.selection
    selection = replace(selection, skip=(*selection.skip, *names))
    unselected = replace(experiment, settings=replace(experiment.settings, selection=selection))

    best, inner = [], []
    folds: dict[str, list[Fold]] = {BEST: [], WITH_OTHERS: []}
    for batch in [[split] for split in splits] if experiment.adjusts else [splits]:
        views = {view.name: view for view in study.adjusted(experiment.views, batch[0].train)}
        parts = [partial(views[v.name].columns, v.groups[r], f"{v.name}: {r}") for v, r in found]
        others = [view for view in views.values() if not view.groups]
        rated = (_inner_scores(replace(unselected, views=[part()]), batch) for part in parts)
        by_split = np.transpose(list(progress(rated, len(parts), "regions")))
        for split, own in zip(batch, by_split, strict=True):
            inner.append(own)
            best.append(
                np.argsort(-own.round(9), kind="stable")[: experiment.settings.best_regions]
            )
            chosen = [parts[number]() for number in best[-1]]
            folds[BEST] += replace(unselected, views=chosen).run([split])[0]
            if others:
                both = replace(unselected, views=[*chosen, *others]).learner
                folds[WITH_OTHERS] += fold_results(both, study, [split])
    models = {"all views": experiment.held_out()}
    models |= {name: joined(own) for name, own in folds.items() if own or name == BEST}
    table = pd.DataFrame(
        {
            "view": [view.name for view, _ in found],
            "region": [name for _, name in found],
            "features": [len(view.groups[name]) for view, name in found],
            "balanced_accuracy": np.mean(inner, axis=0),
            "selection_frequency": np.bincount(np.ravel(best), minlength=len(found)) / len(splits),
        }
    )
    return {
        "regions": table.sort_values("balanced_accuracy", ascending=False, kind="stable"),
        "region_models": pd.DataFrame(
            {"model": name, **paired(held, models["all views"], study)}
            for name, held in models.items()
        ),
    }


def _inner_scores(region: Experiment, splits: list[Split]) -> list[float]:
    """The region's score by cross-validation within each split's training samples."""
    study = region.study
    inner = (
        cross_validation(split.labelling(study.y), INNER_FOLDS, [0], study.seed, study.groups)
        for split in splits
    )
    return [summary(region.held_out(own), study)["balanced_accuracy"] for own in inner]
