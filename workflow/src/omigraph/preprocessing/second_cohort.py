"""What a training cohort and a second cohort have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.core.randomness import subsample
from omigraph.data.dataset import Dataset
from omigraph.data.view import View
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.preprocessing.new_samples import NewSamples, matched
from omigraph.preprocessing.scaling import Source, centre_block
from omigraph.reading.annotations import outcome_columns

ENOUGH_FEATURES = 50
SCALE_FEATURES = 2000
OVERLAP_COLUMNS = [
    "view", "features_training", "features", "shared", "flipped", "transform_training", "transform",
    "centre_training", "centre", "spread_training", "spread", "rescaled", "imputed", "other_units",
    "shared_ids",
]  # fmt: skip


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


def overlap_table(training: Dataset, new: Dataset, prepared: Sequence[NewSamples]) -> pd.DataFrame:
    """For each `prepared` view of the new cohort, what it shares with training, and both scales.

    `centre` and `spread` are the medians over the shared features, after the cohort's transform.
    """
    rows = []
    views, others = ({view.name: view for view in data.matrices} for data in (training, new))
    for done in prepared:
        view, other = views[done.name], others[done.name]
        transform = training.options[view.name].get("transform") or "none"
        own = new.options[view.name].get("transform") or transform
        row = {"view": view.name, "transform_training": transform, "transform": own}
        row |= {"features_training": len(view.features), "features": len(other.features)}
        row |= {"rescaled": done.rescaled, "shared_ids": np.isin(other.samples, view.samples).sum()}
        if view.kind != "similarity":
            other, pairs = matched(other, view.features, view.annotation, view.kind)
            pairs = pairs.drop_duplicates("feature")
            row |= {"shared": len(pairs), "flipped": pairs["flipped"].sum()}
            some = pairs.iloc[subsample(len(pairs), SCALE_FEATURES)]
            row["centre_training"], row["spread_training"] = _scale(
                view, some["feature"], transform
            )
            row["centre"], row["spread"] = _scale(other, some["column"], own)
        rows.append(row | {"imputed": done.imputed.mean(), "other_units": done.other_units.sum()})
    return pd.DataFrame(rows, columns=OVERLAP_COLUMNS)


def _scale(view: View, columns: pd.Series, transform: str) -> tuple[float, float]:
    source = replace(Source.whole(view.values).logged(transform), columns=columns.to_numpy())
    centre, spread = np.median(source.by_feature(lambda x: np.array(centre_block(x))), axis=1)
    return centre, spread


def column_table(
    sheet: pd.DataFrame, columns: Mapping[str, list[str]], required: Sequence[str]
) -> pd.DataFrame:
    """Whether the new cohort's sheet has the `columns` of each role. It must, if `required`."""
    rows = []
    for role, names in columns.items():
        for name in names:
            present = (outcome_columns(role)[0] if role == "survival" else name) in sheet
            if role in required and not present:
                raise InputError(
                    f"Config, new_samples.{role}: its sample table lacks a column that is named "
                    f"there, for {name!r}. {suggestion(name, sheet.columns, 'Check the names.')}"
                )
            rows.append((role, name, present))
    return pd.DataFrame(rows, columns=["role", "variable", "present"])


def overview(name: str, overlap: pd.DataFrame, columns: pd.DataFrame) -> str:
    """The two tables in sentences, for the terminal."""
    scaled = "by its own statistics" if overlap["rescaled"].any() else "as its training cohort"
    lines = [f"{name} is scaled {scaled}"]
    for row in overlap.dropna(subset="shared").itertuples():
        flipped = f", {row.flipped:,.0f} by the other allele" if row.flipped else ""
        lines += [
            f"{row.view}: {row.shared:,.0f} features are shared{flipped} (training has "
            f"{row.features_training:,}, this cohort {row.features:,}); {row.imputed:.0%} imputed",
            f"  a typical feature is {row.centre:.3g} +/- {row.spread:.3g} ({row.transform}); in "
            f"training, {row.centre_training:.3g} +/- {row.spread_training:.3g} "
            f"({row.transform_training})",
        ]
        if row.other_units:
            lines.append(
                f"  {row.other_units:,} samples seem to have other units, so their calls are not "
                "to be trusted. Give the view its own `transform`, or set `rescale: true`."
            )
    if repeated := overlap["shared_ids"].max():
        lines.append(f"{repeated:,} sample ids are in both cohorts: those are no independent test.")
    for role, names in columns[~columns["present"]].groupby("role")["variable"]:
        lines.append(f"It lacks {listing(names)} ({role}), so there is no test of that.")
    return "\n".join([*lines, ""])
