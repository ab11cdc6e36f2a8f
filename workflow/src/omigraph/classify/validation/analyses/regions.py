"""Which groups of features, such as brain regions or pathways, carry the classes.

In each fold, every region is scored alone by cross-validation within the training samples. The
best become views of their own, and are scored on the fold's test samples, which the choice never
saw. As in the GSSL paper, a region keeps all of its features.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.classify.splits import cross_validation
from omigraph.classify.validation.folds import Experiment, fold_results, held_out, joined
from omigraph.classify.validation.uncertainty import paired, summary
from omigraph.core.errors import InputError
from omigraph.core.parallel import progress
from omigraph.preprocessing.prepared import Prepared

INNER_FOLDS = 5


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

    def as_view(number: int) -> Prepared:
        view, name = found[number]
        return view.columns(view.groups[name], names[number])

    def inner_scores(number: int) -> list[float]:
        classifier = replace(unselected, views=[as_view(number)]).classifier()
        inner = (
            cross_validation(s.labelling(study.y), INNER_FOLDS, [0], study.seed, study.groups)
            for s in splits
        )
        return [summary(held_out(classifier, study, s), study)["balanced_accuracy"] for s in inner]

    scores = np.array(list(progress(map(inner_scores, range(len(found))), len(found), "regions")))
    best = np.argsort(-scores.round(9), axis=0, kind="stable")[: experiment.settings.best_regions]

    def nested(others: list[Prepared]) -> pd.DataFrame:
        folds = []
        for split, chosen in zip(splits, best.T, strict=True):
            classifier = replace(unselected, views=[*map(as_view, chosen), *others]).classifier()
            folds += fold_results(classifier, study, [split])
        return joined(folds)

    models = {"all views": experiment.held_out(), "best regions": nested([])}
    if others := [view for view in experiment.views if not view.groups]:
        models["best regions and the other views"] = nested(others)
    table = pd.DataFrame(
        {
            "view": [view.name for view, _ in found],
            "region": [name for _, name in found],
            "features": [len(view.groups[name]) for view, name in found],
            "balanced_accuracy": scores.mean(axis=1),
            "selection_frequency": np.bincount(best.ravel(), minlength=len(found)) / len(splits),
        }
    )
    return {
        "regions": table.sort_values("balanced_accuracy", ascending=False, kind="stable"),
        "region_models": pd.DataFrame(
            {"model": name, **paired(held, models["all views"], study)}
            for name, held in models.items()
        ),
    }
