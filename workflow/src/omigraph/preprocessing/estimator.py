"""The base of every subtyper and classifier: from the user's input to prepared views."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY
from typing import Any

import numpy as np

from omigraph.core.estimator import Estimator
from omigraph.core.parallel import threads
from omigraph.core.settings import setting
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.preprocessor import Preprocessor


class MultiViewEstimator(Estimator):
    """Takes a `Dataset`, or whatever makes one, and prepares it as the workflow does."""

    _: KW_ONLY
    top_variance: int | None = setting(
        TOP_VARIANCE,
        "Keep this many most variable features per view; None for all.",
        minimum=0,
    )
    rescale: bool = setting(
        False, "Scale and adjust new samples by their own statistics, as for another site."
    )
    random_state: int | np.random.RandomState | None = setting(
        0, "The seed, as `seed` in the config.", minimum=0
    )
    n_jobs: int | None = setting(None, "Threads; None or -1 for every core. It changes no result.")

    @contextmanager
    def _fitting(self, X: Any) -> Iterator[tuple[Dataset, list[Prepared]]]:
        """Check the parameters, fit `preprocessor_`, and allow `n_jobs` threads within."""
        self._check_parameters()
        data = Dataset.of(X)
        preprocessor = Preprocessor(
            top_variance=self.top_variance, rescale=self.rescale, n_jobs=self.n_jobs
        )
        preprocessor.fit(data)
        with threads(self.n_jobs):
            yield data, preprocessor.views_
        self.preprocessor_, self.n_features_in_ = preprocessor, data.shape[1]

    @contextmanager
    def _predicting(self, X: Any) -> Iterator[Dataset]:
        """Check that new samples suit the fit, and allow `n_jobs` threads within."""
        self._require_fitted()
        data = Dataset.of(X)
        data.require_width(getattr(self, "n_features_in_", None), type(self).__name__)
        with threads(self.n_jobs):
            yield data

    def _seed(self) -> int:
        """`random_state` as a number. None or a RandomState gives another at each call."""
        state = self.random_state
        if state is None or isinstance(state, np.random.RandomState):
            return int((state or np.random).randint(2**31 - 1))
        return int(state)
