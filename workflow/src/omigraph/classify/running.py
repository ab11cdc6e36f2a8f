"""The one way in which rules, analyses and benchmarks set up a classifier by name."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from omigraph.classify.base import Classifier
from omigraph.classify.methods import METHODS
from omigraph.core.errors import InputError, listing
from omigraph.preprocessing.prepared import Prepared, complete_views


def build(
    method: str,
    views: Sequence[Prepared],
    settings: Mapping[str, Any],
    seed: int,
    graphs: Mapping[str, Any] | None = None,
) -> Classifier:
    """The named classifier on the samples that it can use; `settings` may lack any key."""
    entry = METHODS[method]
    usable = sorted(views, key=lambda view: view.name)
    if not entry.partial:
        usable = complete_views(usable)
        if not len(usable[0].samples):
            raise InputError(
                f"{method} needs samples with every view, but none has all of "
                f"{listing(view.name for view in usable)}. Use gssl, which takes partial "
                "cohorts, or drop a view."
            )
    stored = {"graphs": graphs} if entry.graphs else {}
    classifier: type[Classifier] = getattr(import_module(entry.module), entry.name)
    return classifier(usable, settings, seed, **stored)
