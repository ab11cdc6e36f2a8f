"""What a training cohort and a second cohort have in common."""

from typing import Any

import numpy as np

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.data.dataset import Dataset
from omigraph.data.view import View
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.preprocessing.new_samples import matched
from omigraph.preprocessing.scaling import Source

ENOUGH_FEATURES = 50


def shared_features(training: Any, new: Any, min_overlap: float = MIN_OVERLAP) -> Dataset:
    """The `training` cohort with only the views and features that the `new` one has too.

    A model that is trained on it need not impute. Of `new`, only the features' identities and
    gaps are read. A view is refused if it shares under `min_overlap` of the smaller cohort's
    features, and under ENOUGH_FEATURES.
    """
    training, new = Dataset.of(training), Dataset.of(new)
    known = {view.name: view for view in training.matrices}
    views, options = [], {}
    for other in new.matrices:
        if other.name not in known:
            raise InputError(
                f"{other.place}: training has no such view. {suggestion(other.name, known)}"
            )
        view, own = known[other.name], dict(training.options[other.name])
        shared = shared_columns(view, other, min_overlap)
        transform = own.get("transform")
        alike = new.options[view.name].get("transform") in (None, transform)
        if len(shared) < len(view.features) and alike:
            view = view.columns(shared)
        elif len(shared) < len(view.features):
            # A sample's depth is better known from all features, if the new cohort needs none.
            own["features"] = view.features[shared]
        views.append(view)
        options[view.name] = own
    shared_views = training.with_views(views, options)
    return shared_views[np.isin(training.ids, np.concatenate([view.samples for view in views]))]


def shared_columns(view: View, other: View, min_overlap: float = MIN_OVERLAP) -> np.ndarray:
    """The positions of the view's features that `other` has measured."""
    if "similarity" in (view.kind, other.kind):
        return np.arange(len(view.features))
    other, pairs = matched(other, view.features, view.annotation, view.kind)
    shared = np.unique(pairs["feature"])
    if len(shared):
        source = Source(other.values, np.arange(len(other.samples)), pairs["column"].to_numpy())
        gaps = source.by_feature(lambda block: np.isnan(block).mean(axis=0))
        # Failed samples raise every feature's gaps alike.
        shared = np.unique(pairs["feature"][(gaps <= gaps.min() + MAX_MISSING) & (gaps < 1)])
    least = min(min_overlap * min(len(view.features), len(other.features)), ENOUGH_FEATURES)
    if len(shared) < max(least, 1):
        raise InputError(
            f"{other.place} shares {len(shared):,} measured features with the training cohort. Its "
            f"own are named {listing(other.features, 3)}, and those of training "
            f"{listing(view.features, 3)}. If those are samples, set `samples_in`. Otherwise name "
            "them alike, give their symbols in `annotation`, or leave the view out."
        )
    return shared
