"""Views from what a notebook holds: DataFrames and arrays with samples in rows."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError, listing
from omigraph.data.view import MISSING_GENOTYPE, View, distinct


def text_ids(index: pd.Index, owner: str) -> np.ndarray:
    """The index as text, by which samples are matched."""
    ids = pd.Index([str(sample) for sample in index], dtype=object)
    if ids.has_duplicates:
        repeated = listing(ids[ids.duplicated()].unique())
        raise InputError(f"{owner} has more than one row for {repeated}. Keep one of each.")
    return ids.to_numpy(str)


def array_frame(array: Any) -> pd.DataFrame:
    """An array as a DataFrame, after scikit-learn's checks."""
    from sklearn.utils import check_array  # slow to import

    if isinstance(array, str | PathLike):
        raise InputError(f"{array} is a path. Read a config's dataset with omigraph.read_dataset.")
    try:
        floats = [np.float64, np.float32]
        return pd.DataFrame(check_array(array, dtype=floats, ensure_all_finite="allow-nan"))
    except ValueError as error:
        raise InputError(
            "Give a Dataset, a dict of DataFrames, a MuData, or one DataFrame or array, with "
            f"samples in rows. {error}"
        ) from None


def frame_view(name: str, frame: Any, kind: Any = "continuous") -> View:
    """The view of a DataFrame. Floats are not copied."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"View {name!r} is a {type(frame).__name__}. Give a DataFrame, whose index says which "
            "sample each row is."
        )
    samples = text_ids(frame.index, f"View {name!r}")
    written = frame.columns.to_flat_index().astype(str).to_numpy(str)
    features = distinct(written)
    repeats = {} if np.array_equal(written, features) else {"name": written}
    values = _numbers(name, frame)
    wrong, mend = np.isinf(values), "an infinite value"
    if kind == "similarity":
        wrong, mend = ~np.isfinite(values) | (values < 0), "a negative or missing similarity"
    elif kind in ("binary", "genotype"):
        allowed = (0, 1) if kind == "binary" else (0, 1, 2)
        wrong, mend = ~np.isin(values, allowed) & ~np.isnan(values), f"a value outside {allowed}"
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise InputError(
            f"View {name!r} has {mend} at sample {str(samples[row])!r}, feature "
            f"{str(features[column])!r}. Correct it; a missing measurement is NaN."
        )
    if kind == "genotype":
        values = np.nan_to_num(values, nan=MISSING_GENOTYPE).astype(np.int8)
    elif kind == "similarity":
        values = sparse.csr_array(values)
    return View(name, samples, features, values, kind, annotation=repeats)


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
