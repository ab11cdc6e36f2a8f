"""An experiment from the files that earlier stages stored."""

from collections.abc import Mapping
from typing import Any

from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import load_study
from omigraph.core.settings import from_config
from omigraph.graphs.neighbours import load_graphs
from omigraph.preprocessing.prepared import all_samples, load_views


def load_experiment(method: str, files: Mapping[str, Any], params: Mapping[str, Any]) -> Experiment:
    """`files` has the `views`, their `graphs` and the `sheet`; `params`, `design` and `settings`.

    A view with groups of features is taken from `whole`, if given, so that no variance filter has
    thinned its groups.
    """
    views, graphs = load_views(files["views"]), load_graphs(files["graphs"])
    for position, whole in enumerate(load_views(files.get("whole") or [])):
        if whole.groups:
            views[position] = whole
            graphs.pop(whole.name, None)
    study = load_study(files["sheet"], params["design"], all_samples(views))
    return Experiment(
        method, views, from_config(ClassifySettings, params["settings"]), study, graphs
    )
