"""A cohort: its views and its sample table, aligned by id."""

import warnings
from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.data.frames import array_frame, frame_view, text_ids
from omigraph.data.options import checked_options
from omigraph.data.view import View

ONLY_VIEW = "data"


class Dataset:
    """Views and a sample table. Its rows are the samples that have at least one view.

    Parameters
    ----------
    views : A dict of DataFrames with samples in rows, matched by index; a MuData or AnnData; one
        DataFrame or array, which becomes the view `data`; or a list of `View`.
    samples : A DataFrame indexed by sample: labels, outcomes, covariates. Unset, a MuData's `obs`.
    options : By view, the config's keys `kind`, `transform`, `top_variance`, `max_missing`,
        `min_call_rate`, `min_maf`, `regress_out`, `ancestry` and `weight`; and `features`, the
        names to use.

    Attributes
    ----------
    views : A DataFrame for each view, by name.
    samples : The sample table, with a row for each sample, in the order of their first appearance.
    ids : The samples' ids as text, in the same order.
    matrices : Each view as a `View`, sorted by name.
    options : Each view's options, by name.

    Examples
    --------
    >>> rna = pd.DataFrame({"TP53": [1.0, 2.0, 4.0]}, ["a", "b", "c"])
    >>> data = Dataset({"rna": rna, "protein": rna.iloc[1:]}, pd.DataFrame({"age": {"c": 61}}))
    >>> len(data), data[data.samples["age"] > 60].views["protein"].index.tolist()
    (3, ['c'])
    """

    def __init__(
        self,
        views: Any,
        samples: pd.DataFrame | None = None,
        options: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        options = options or {}
        if hasattr(views, "obs"):
            samples = views.obs if samples is None else samples
            modalities = getattr(views, "mod", {ONLY_VIEW: views})
            views = {name: modality.to_df() for name, modality in modalities.items()}
        if isinstance(views, list | tuple) and views and isinstance(views[0], View):
            views = {view.name: view for view in views}
        # An array's rows have no ids, so that labels can be matched to them only by position.
        self.has_ids = isinstance(views, Mapping | pd.DataFrame) and not sparse.issparse(views)
        if not self.has_ids or isinstance(views, pd.DataFrame):
            views = {ONLY_VIEW: views if self.has_ids else array_frame(views)}
        if not views:
            raise InputError("Give at least one view, as in {'expression': table}.")
        self.options = checked_options(options, [str(name) for name in views])
        matrices, indexes = [], []
        for name, view in views.items():
            kind = self.options[str(name)].get("kind", "continuous")
            read = isinstance(view, View)
            matrices.append(view if read else frame_view(str(name), view, kind))
            indexes.append(pd.Index(view.samples) if read else view.index)
        ids = np.concatenate([view.samples for view in matrices]).astype(str)
        first = ~pd.Index(ids).duplicated()
        self.matrices: list[View] = sorted(matrices, key=lambda view: view.name)
        self.ids: np.ndarray = ids[first]
        index = indexes[0].append(indexes[1:])[first]
        table = pd.DataFrame(index=index) if samples is None else self._aligned(samples)
        self.samples: pd.DataFrame = table.set_axis(index)

    @classmethod
    def of(cls, data: Any) -> "Dataset":
        """`data` if it is a Dataset, or else the Dataset of those views."""
        return data if isinstance(data, cls) else cls(data)

    @property
    def views(self) -> dict[str, pd.DataFrame]:
        """A DataFrame for each view, with the samples that have it in the dataset's order."""
        frames = {}
        for view in self.matrices:
            rows = pd.Index(view.samples).get_indexer(self.ids)
            frame, present = view.to_frame(), rows >= 0
            if (np.diff(rows[present]) < 0).any():
                frame = frame.iloc[rows[present]]
            frames[view.name] = frame.set_axis(self.samples.index[present], copy=False)
        return _ReadOnly(frames)

    @property
    def sheet(self) -> pd.DataFrame:
        """The sample table, indexed by `ids`."""
        return self.samples.set_axis(self.ids)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of samples, and of features in all views."""
        return len(self), sum(len(view.features) for view in self.matrices)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Any) -> "Dataset":
        """Some samples: by position, slice, mask or id. A Series as mask is matched by index."""
        if isinstance(rows, tuple) and rows[1:] == (...,):  # as scikit-learn writes it
            rows = rows[0]
        if isinstance(rows, pd.Series) and pd.api.types.is_bool_dtype(rows):
            rows = self.align(rows).eq(True).fillna(False).to_numpy(bool)
        if not isinstance(rows, slice):
            rows = np.atleast_1d(rows) if np.size(rows) else np.empty(0, int)
            if rows.dtype.kind in "OU":
                if unknown := sorted(set(rows.astype(str)) - set(self.ids)):
                    raise KeyError(f"No sample {listing(unknown)}. For a view, use `.views[name]`.")
                rows = pd.Index(self.ids).get_indexer(rows.astype(str))
        part = copy(self)
        part.ids = text_ids(pd.Index(self.ids[rows]), "The selection")
        part.samples = self.samples.iloc[rows]
        part.matrices = [view.only(part.ids) for view in self.matrices]
        return part

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """The views side by side, with NaN where a sample lacks one."""
        parts = [view.to_frame().reindex(self.ids).to_numpy(dtype) for view in self.matrices]
        return np.hstack(parts)

    def __repr__(self) -> str:
        lines = [f"Dataset of {len(self):,} samples"] + [
            f"  {view.name}: {len(view.samples):,} x {len(view.features):,}, {view.kind}"
            for view in self.matrices
        ]
        if len(self.samples.columns):
            lines.append(f"  sample table: {listing(self.samples.columns, 8)}")
        return "\n".join(lines)

    def with_views(self, views: list[View], options: Mapping[str, Mapping[str, Any]]) -> "Dataset":
        """The same rows and sample table, with other views of them."""
        changed = copy(self)
        changed.matrices = sorted(views, key=lambda view: view.name)
        changed.options = checked_options(options, [view.name for view in views])
        return changed

    def only_views(self, names: Collection[str]) -> "Dataset":
        """The same rows, with those of the views that it has."""
        views = [view for view in self.matrices if view.name in names]
        return self.with_views(views, {view.name: self.options[view.name] for view in views})

    def require_width(self, width: int | None, owner: str) -> None:
        """Refuse an array of another width than in training, for its columns have no names."""
        if not self.has_ids and width not in (None, self.shape[1]):
            raise InputError(
                f"X has {self.shape[1]} features, but {owner} is expecting {width} features as "
                "input. An array's columns are matched by position."
            )

    def align(self, column: Any, name: str = "y") -> pd.Series:
        """A value for each sample, indexed by `ids`, with NaN where there is none.

        `column` names a column of the sample table, or is a Series or dict by sample, or an array
        with an entry for each row.
        """
        if isinstance(column, str):
            if column not in self.samples:
                known = suggestion(column, map(str, self.samples.columns))
                raise InputError(f"The sample table has no column {column!r}. {known}")
            return self.sheet[column]
        column = pd.Series(column) if isinstance(column, Mapping) else column
        if isinstance(column, pd.Series) and self.has_ids:
            return self._aligned(column, name)
        if not isinstance(column, pd.Series):
            from sklearn.utils import column_or_1d  # slow to import

            mixed = isinstance(column, list)  # NumPy would turn NaN among text into "nan"
            column = pd.Series(column if mixed else column_or_1d(column, warn=True))
        if len(column) != len(self):
            raise InputError(
                f"{name} has {len(column):,} entries for {len(self):,} samples. Give one for each "
                "row, or a Series indexed by sample."
            )
        return column.set_axis(self.ids)

    def _aligned(self, table: Any, name: str = "The sample table") -> Any:
        table = table.set_axis(text_ids(table.index, name))
        shared = table.index.isin(self.ids)
        if len(table) and not shared.any():
            raise InputError(
                f"{name} is indexed by {listing(table.index, 3)}, and the views by "
                f"{listing(self.ids, 3)}. Index both by the same sample ids."
            )
        if table.ndim == 1 and len(table) == len(self) and not shared.all():
            warnings.warn(
                f"{name} has as many entries as there are samples, but other ids, such as "
                f"{listing(table.index[~shared], 3)}. scikit-learn splits by position: put it in "
                f"the dataset's order first, with {name}.reindex(data.samples.index).",
                stacklevel=3,
            )
        if table.ndim == 1 and table.dtype.kind in "iub" and shared.sum() < len(self):
            table = table.astype(object)  # whole numbers and truth values stay so beside NaN
        return table.reindex(self.ids)


class _ReadOnly(dict[str, pd.DataFrame]):
    """The views are made anew at each call, so a change to their dict would be lost."""

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise InputError(
            "A Dataset's views cannot be replaced. Make another: "
            "Dataset({**data.views, name: table}, data.samples, data.options)."
        )

    __setitem__ = __delitem__ = pop = popitem = update = clear = setdefault = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
