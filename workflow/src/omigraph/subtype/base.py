"""The base of every subtyping method."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError
from omigraph.core.settings import setting
from omigraph.preprocessing.duplicates import find_duplicates
from omigraph.preprocessing.estimator import MultiViewEstimator
from omigraph.preprocessing.prepared import Prepared, all_samples, complete_views
from omigraph.subtype.clustering import Clustering
from omigraph.subtype.published.gini import gini_filter
from omigraph.subtype.settings import SubtypeSettings

FEWEST_SAMPLES = 4


class Subtyper(MultiViewEstimator):
    """Finds subtypes without outcomes. A method overrides `_cluster`.

    Attributes
    ----------
    labels_ : Series by sample: clusters 1..k, largest first. For an array, an array of 0..k-1.
    n_clusters_ : The number of clusters.
    criterion_ : Series by k: the value by which each k was judged.
    memberships_ : For a fuzzy method, a DataFrame with a column per cluster. Each row sums to 1.
    """

    _role = "clusterer"
    _partial: ClassVar[bool] = False  # whether it uses samples that lack some views

    n_clusters: int | None = setting(None, "The number of subtypes; None to choose it.", minimum=2)
    _: KW_ONLY
    max_clusters: int = setting(SubtypeSettings.max_k, "The most that it may choose.", minimum=2)
    gini_filter: bool = setting(
        False, "First drop the features that an unsupervised random forest never uses."
    )

    def _cluster(self, views: Sequence[Prepared], seed: int) -> Clustering:
        """Partition the samples of the views of a `Fit`, into `n_clusters` if that is set."""
        raise NotImplementedError

    def fit(self, X: Any, y: None = None) -> Self:
        """Cluster a `Dataset`, or whatever makes one. `y` is never read."""
        with self._fitting(X) as (data, views):
            fit = self.start(views)
            found = fit.clustering
        used = np.isin(data.ids, found.samples)
        rows, index = np.searchsorted(found.samples, data.ids[used]), data.samples.index[used]
        labels = pd.Series(found.labels[rows], data.ids[used], name="cluster")
        self._assigner = _Assigner(views, labels, self._seed())
        self._first = int(data.has_ids)
        self.labels_ = labels.set_axis(index)
        if not data.has_ids:
            self.labels_ = labels.reindex(data.ids, fill_value=0).to_numpy() - 1
        self.n_clusters_ = found.k
        self.criterion_ = pd.Series(found.criterion, dtype=float, name=found.criterion_name)
        if found.memberships is not None:
            clusters = pd.RangeIndex(found.k, name="cluster") + self._first
            self.memberships_ = pd.DataFrame(found.memberships[rows], index, clusters)
        self._keep(fit, rows, index)
        return self

    def _keep(self, fit: "Fit", rows: np.ndarray, index: pd.Index) -> None:
        """Set further attributes. The clustering's `rows` are the user's samples in `index`."""

    def fit_predict(self, X: Any, y: None = None) -> pd.Series | np.ndarray:
        """`labels_`, after `fit`."""
        return self.fit(X).labels_

    def predict(self, X: Any) -> pd.Series | np.ndarray:
        """The subtypes of new samples, by a GSSL classifier that learns `labels_` on first use.

        The workflow assigns `new_samples` in the same way. A sample with no usable view gets one
        less than the first cluster's number.
        """
        with self._predicting(X) as data:
            unused = {view.name for view in self._assigner.views if view.weight == 0}
            used = data.only_views(data.options.keys() - unused)
            table = self._assigner.model.predict(used, rescale=self.rescale).set_index("sample")
        numbers = table["predicted"].astype(float).reindex(data.ids).fillna(0).to_numpy(int)
        labels = pd.Series(numbers - 1 + self._first, data.samples.index, name="cluster")
        return labels if data.has_ids else labels.to_numpy()

    def cluster(self, views: Sequence[Prepared]) -> Clustering:
        """The clusters of views that are prepared already."""
        return self.start(views).clustering

    def start(self, views: Sequence[Prepared]) -> "Fit":
        """The views that have a say, by name, cut to the samples and features that it uses."""
        views = sorted((view for view in views if view.weight != 0), key=lambda view: view.name)
        if not views:
            raise InputError("Every view has `weight: 0`, so none is left to make subtypes from.")
        views = views if self._partial else complete_views(views)
        samples = all_samples(views)
        self._check_size(len(samples))
        copies, originals = find_duplicates(views), pd.Series(samples, samples)
        originals[copies["sample"]] = copies["duplicate_of"].to_numpy()
        self._check_size(originals.nunique())
        kept = (view.only(originals.to_numpy(str)) for view in views)
        views = [view for view in kept if len(view.samples)]
        if self.gini_filter:
            views = [gini_filter(view, self._seed()) for view in views]
        return Fit(self._with(random_state=self._seed()), views, originals)

    def partition(self, views: Sequence[Prepared]) -> Clustering:
        """Clusters 1..k, largest first, of the views of a `Fit`, or a part of them."""
        return self._cluster(views, self._seed()).numbered()

    def _with(self, **changed: Any) -> Self:
        """The same method, unfitted, with some other parameters."""
        return type(self)(**self.get_params(deep=False) | changed)

    def _candidates(self, samples: int) -> range:
        """The k that it may choose from: each leaves two samples per cluster on average."""
        return range(2, max(2, min(self.max_clusters, samples // 2)) + 1)

    def _check_size(self, samples: int) -> None:
        name, k = type(self).__name__, self.n_clusters
        which = "samples" if self._partial else "samples with every view"
        if samples < FEWEST_SAMPLES:
            raise InputError(
                f"{name} needs at least {FEWEST_SAMPLES} {which}, but there are {samples}. "
                "Check that the views share their sample ids, or add samples."
            )
        if k is not None and not 2 <= k <= samples:
            raise InputError(
                f"{name} cannot make {k} clusters of {samples} {which}. Set subtype.k "
                f"(n_clusters in Python) between 2 and {samples}, or let it be chosen."
            )


@dataclass
class Fit:
    """A method, and its `views` of a cohort. Resamples and single views start from here.

    Duplicates would make clusters of their own, so the views hold one of each set, which
    `originals` names for every sample.
    """

    method: Subtyper
    views: list[Prepared]
    originals: pd.Series

    @cached_property
    def clustering(self) -> Clustering:
        """The clusters of every sample."""
        return self.method.partition(self.views).with_copies(self.originals)


@dataclass
class _Assigner:
    """The classifier of a fit's clusters. It costs more than the fit, so it waits to be needed."""

    views: Sequence[Prepared]
    labels: pd.Series
    seed: int

    @cached_property
    def model(self) -> Any:
        from omigraph.classify.model import Model

        return Model.of_labels([v for v in self.views if v.weight != 0], self.labels, self.seed)
