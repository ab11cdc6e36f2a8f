"""The estimators' input: a dict of DataFrames with samples in rows, or a MuData."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.data.view import View, distinct
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared, all_samples


def as_views(views: Any) -> tuple[list[View], pd.Series]:
    """The views sorted by name, and the user's index values by text id, in the user's order."""
    if hasattr(views, "mod"):
        views = {name: modality.to_df() for name, modality in views.mod.items()}
    if not isinstance(views, Mapping) or not views:
        raise InputError(
            "Give the views as a dict of DataFrames with samples in rows, such as "
            "{'expression': table}, or as a MuData."
        )
    converted = [_as_view(str(name), frame) for name, frame in views.items()]
    first, *others = (frame.index for frame in views.values())
    index = first.append(others)
    ids = pd.Series(index, index=np.concatenate([view.samples for view in converted]))
    return sorted(converted, key=lambda view: view.name), ids[~ids.index.duplicated()]


def prepare_frames(
    views: Any, top_variance: int | None = TOP_VARIANCE
) -> tuple[list[Prepared], pd.Series]:
    """Prepared views, and `as_views`' ids for the samples that at least one of them keeps."""
    converted, ids = as_views(views)
    _require_overlap(converted)
    options = {"transform": "none", "top_variance": top_variance}
    prepared = [prepare(view, options) for view in converted]
    kept = ids.index.isin(all_samples(prepared))
    if not kept.all():
        lost = listing(ids.index[~kept])
        warnings.warn(f"Left out, for too many missing values in every view: {lost}", stacklevel=3)
    return prepared, ids[kept]


def _as_view(name: str, frame: Any) -> View:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"View {name!r} is a {type(frame).__name__}. Give a DataFrame, whose index says which "
            "sample each row is."
        )
    samples = pd.Index([str(sample) for sample in frame.index])
    if samples.has_duplicates:
        repeated = listing(samples[samples.duplicated()].unique())
        raise InputError(f"View {name!r} has more than one row for {repeated}. Keep one of each.")
    features = distinct(frame.columns.to_flat_index().astype(str).to_numpy())
    values = _numbers(name, frame)
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"View {name!r} has an infinite value at sample {samples[row]!r}, feature "
            f"{str(features[column])!r}. Replace it with NaN if it is missing."
        )
    return View(name, samples.to_numpy(str), features, values)


def _numbers(name: str, frame: pd.DataFrame) -> np.ndarray:
    if set(frame.dtypes) <= {np.dtype(np.float32), np.dtype(np.float64)}:
        return frame.to_numpy()
    try:
        return frame.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        text = frame.apply(pd.to_numeric, errors="coerce").isna() & frame.notna()
        row, column = np.unravel_index(text.to_numpy().argmax(), text.shape)
        raise InputError(
            f"View {name!r} has {frame.iat[row, column]!r} at sample {str(frame.index[row])!r}, "
            f"feature {str(frame.columns[column])!r}, where a number should be. Use NaN for a "
            "missing value, and pandas.get_dummies for categories."
        ) from None


def _require_overlap(views: list[View]) -> None:
    for view in views if len(views) > 1 else []:
        others = np.concatenate([other.samples for other in views if other is not view])
        if not np.isin(view.samples, others).any():
            raise InputError(
                f"View {view.name!r} shares no sample with the others: it has "
                f"{listing(view.samples, 3)}, and they have {listing(others, 3)}. Samples belong "
                "in rows, under the same index values in each view."
            )
