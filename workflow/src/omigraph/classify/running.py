"""The one way in which rules, analyses and benchmarks set up a classifier by name."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from omigraph.classify.base import Learner
from omigraph.classify.estimator import Classifier
from omigraph.classify.methods import METHODS
from omigraph.classify.settings import ClassifySettings
from omigraph.preprocessing.prepared import Prepared


def estimator(method: str, settings: ClassifySettings, seed: int) -> Classifier:
    """The named method's estimator, with the config's settings as its parameters."""
    entry = METHODS[method]
    kind: type[Classifier] = getattr(import_module(entry.module), entry.estimator)
    return kind(**{key: getattr(settings, key) for key in entry.settings}, random_state=seed)


def build(
    method: str,
    views: Sequence[Prepared],
    settings: ClassifySettings,
    seed: int,
    graphs: Mapping[str, Any] | None = None,
) -> Learner[Any]:
    """The named method's learner, on the samples that it can use."""
    return estimator(method, settings, seed).learner(views, graphs)
