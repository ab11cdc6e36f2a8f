"""Subtyping with scikit-learn's conventions. The workflow's rules give the same answers.

>>> from omigraph import FHClust
>>> from omigraph.simulate import cohort
>>> model = FHClust().fit(cohort(subtypes=4).views)
>>> model.n_clusters_
4
"""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state

from omigraph.core.errors import InputError
from omigraph.core.parallel import threads
from omigraph.graphs.snf import ROUNDS
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.frames import prepare_frames
from omigraph.subtype.base import MAX_K
from omigraph.subtype.running import run

# The least value of each parameter, and whether it may be None.
_WHOLE_NUMBERS = {
    "n_clusters": (2, True),
    "max_clusters": (2, False),
    "n_neighbors": (2, True),
    "n_rounds": (1, False),
    "top_variance": (1, True),
}
_CONFIG_KEYS = {"max_clusters": "max_k", "n_neighbors": "neighbours", "n_rounds": "snf_rounds"}


class _Subtyper(ClusterMixin, BaseEstimator):
    """Checks the input and runs the method that a subclass names."""

    _method: ClassVar[str]

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = MAX_K,
        top_variance: int | None = TOP_VARIANCE,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.top_variance = top_variance
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, views: Any, y: None = None) -> Self:
        """Cluster a dict of DataFrames with samples in rows, or a MuData. `y` is never read."""
        given = self._checked_parameters()
        settings = {key: given[name] for name, key in _CONFIG_KEYS.items() if name in given}
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        with threads(self.n_jobs):
            prepared, ids = prepare_frames(views, self.top_variance)
            found = run(self._method, prepared, self.n_clusters, settings, int(seed))
        ids = ids[ids.index.isin(found.samples)]
        rows, index = np.searchsorted(found.samples, ids.index.to_numpy(str)), pd.Index(ids)
        self.labels_ = pd.Series(found.labels[rows], index, name="cluster")
        self.n_clusters_ = found.k
        self.criterion_ = pd.Series(found.criterion, dtype=float, name=found.criterion_name)
        if found.memberships is not None:
            clusters = pd.RangeIndex(1, found.k + 1, name="cluster")
            self.memberships_ = pd.DataFrame(found.memberships[rows], index, clusters)
        return self

    def _checked_parameters(self) -> dict[str, Any]:
        given: dict[str, Any] = self.get_params()
        for name in sorted(given.keys() & _WHOLE_NUMBERS.keys()):
            value, (least, optional) = given[name], _WHOLE_NUMBERS[name]
            allowed = isinstance(value, int | np.integer) and value >= least
            if not (allowed or (optional and value is None)):
                raise InputError(
                    f"{type(self).__name__}: {name} is {value!r}. Give a whole number of at least "
                    f"{least}{', or None' if optional else ''}."
                )
        return given


class FHClust(_Subtyper):
    """Fuzzy hierarchical clustering of every sample that has at least one view.

    Parameters
    ----------
    n_clusters : The number of subtypes. None chooses it, up to `max_clusters`.
    top_variance : How many of each view's most variable features are used; None for all.
    random_state : The seed, as `seed` in the workflow's config.
    n_jobs : The number of threads; None or -1 for every core. It changes no result.

    Attributes
    ----------
    labels_ : Series by sample: clusters 1..k, largest first.
    memberships_ : DataFrame by sample, with a column per cluster. Each row sums to 1.
    n_clusters_ : The number of clusters.
    criterion_ : Series by k: the value by which each k was judged.
    """

    _method = "fhclust"


class NEMO(_Subtyper):
    """NEMO (Rappoport and Shamir 2019), for every sample that has at least one view.

    `n_neighbors` of None means a sixth of the samples. All else is as in `FHClust`, but there are
    no `memberships_`.
    """

    _method = "nemo"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = MAX_K,
        n_neighbors: int | None = None,
        top_variance: int | None = TOP_VARIANCE,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.n_neighbors = n_neighbors
        self.top_variance = top_variance
        self.random_state = random_state
        self.n_jobs = n_jobs


class SNF(_Subtyper):
    """Similarity network fusion (Wang et al. 2014). `labels_` holds the samples with every view.

    `n_neighbors` of None means a tenth of the samples, and `n_rounds` counts the rounds of fusion.
    All else is as in `FHClust`, but there are no `memberships_`.
    """

    _method = "snf"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = MAX_K,
        n_neighbors: int | None = None,
        n_rounds: int = ROUNDS,
        top_variance: int | None = TOP_VARIANCE,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.n_neighbors = n_neighbors
        self.n_rounds = n_rounds
        self.top_variance = top_variance
        self.random_state = random_state
        self.n_jobs = n_jobs
