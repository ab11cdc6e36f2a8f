"""One preparation for training samples and for new ones."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.core.estimator import Estimator
from omigraph.core.parallel import threads
from omigraph.core.settings import setting
from omigraph.data.dataset import Dataset
from omigraph.data.view import View
from omigraph.preprocessing.defaults import MIN_OVERLAP, TOP_VARIANCE
from omigraph.preprocessing.new_samples import NewSamples, prepare_like
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared, all_samples


class Preprocessor(Estimator):
    """Filter, transform, adjust, impute and scale each view. No label is read.

    Every estimator does this itself, so it is needed only to look at the z-scores or to pass them
    to another library. A view's own options in the `Dataset` come before these parameters.

    Attributes
    ----------
    views_ : The training samples' views as `Prepared`, sorted by name.

    Examples
    --------
    >>> counts = np.random.default_rng(0).poisson(50, (30, 100))
    >>> Preprocessor("log_cpm", top_variance=20).fit(counts[:25]).transform(counts[25:]).shape
    (5, 20)
    """

    transforms: str | dict[str, str] | None = setting(None, "One for all views, or by view.")
    _: KW_ONLY
    top_variance: int | None = setting(
        TOP_VARIANCE,
        "Keep this many most variable features per view; None for all.",
        minimum=0,
    )
    regress_out: tuple[str, ...] = setting((), "Columns of the sample table to adjust for.")
    rescale: bool = setting(False, "Standardise new samples by their own statistics.")
    min_overlap: float = setting(
        MIN_OVERLAP,
        "The least share of features in a new sample.",
        minimum=0,
        maximum=1,
    )
    n_jobs: int | None = setting(None, "Threads; None or -1 for every core. It changes no result.")

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each step from a `Dataset`, or from whatever makes one."""
        self._check_parameters()
        data = Dataset.of(X)
        _require_overlap(data.matrices)
        for name in self.transforms if isinstance(self.transforms, dict) else ():
            if name not in data.options:
                raise InputError(f"There is no view {name!r}. {suggestion(name, data.options)}")
        with threads(self.n_jobs):
            self.views_ = [self._fitted(view, data) for view in data.matrices if len(view.samples)]
        self.n_features_in_ = data.shape[1]
        if len(lost := np.setdiff1d(data.ids, all_samples(self.views_))):
            warnings.warn(
                f"Left out, for too many missing values in every view: {listing(lost)}",
                stacklevel=2,
            )
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """The training samples' z-scores, as `transform` lays them out."""
        data = Dataset.of(X)
        return _laid_out(self.fit(data).views_, data, X)

    def transform(self, X: Any) -> Any:
        """New samples' z-scores: a `Dataset` with the same rows, or an array for an array."""
        data = Dataset.of(X)
        return _laid_out(self.prepare(data), data, X)

    def prepare(self, X: Any) -> list[NewSamples]:
        """New samples' views, on the features and scale of `views_`."""
        self._require_fitted()
        data = Dataset.of(X)
        data.require_width(self.n_features_in_, "Preprocessor")
        with threads(self.n_jobs):
            return prepare_like(data, self.views_, None, self.rescale, self.min_overlap)

    def _fitted(self, view: View, data: Dataset) -> Prepared:
        by_view = isinstance(self.transforms, dict)
        options = {
            "transform": self.transforms.get(view.name) if by_view else self.transforms,  # type: ignore[union-attr]
            "top_variance": None if view.kind == "genotype" else self.top_variance,
            "regress_out": self.regress_out,
            **data.options[view.name],
        }
        columns = {name: data.align(name) for name in options["regress_out"]}
        return prepare(view, options, pd.DataFrame(columns))


def _laid_out(prepared: Sequence[Prepared], data: Dataset, given: Any) -> Any:
    views = [View(view.name, view.samples, view.features, view.values) for view in prepared]
    done = {"transform": "none", "top_variance": None}
    scores = data.with_views(views, {view.name: done for view in views})
    return scores if data.has_ids or given is data else np.asarray(scores)


def _require_overlap(views: list[View]) -> None:
    views = [view for view in views if len(view.samples)]
    for view in views if len(views) > 1 else []:
        others = np.concatenate([other.samples for other in views if other is not view])
        if not np.isin(view.samples, others).any():
            raise InputError(
                f"View {view.name!r} shares no sample with the others: it has "
                f"{listing(view.samples, 3)}, and they have {listing(others, 3)}. Samples belong "
                "in rows, under the same index values in each view."
            )
