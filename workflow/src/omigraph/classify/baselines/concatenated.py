"""The input that the baselines share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omigraph.classify.base import Classifier
from omigraph.preprocessing.prepared import Prepared


class Concatenated(Classifier):
    """`values` holds the views side by side. A view that a sample lacks is 0, the mean."""

    def __init__(self, views: Sequence[Prepared], settings: Mapping[str, Any], seed: int) -> None:
        super().__init__(views, settings, seed)
        ends = np.cumsum([len(view.features) for view in views])
        self.values = np.zeros((len(self.samples), ends[-1]), np.float32)
        for view, end in zip(views, ends, strict=True):
            rows = np.searchsorted(self.samples, view.samples)
            self.values[rows, end - len(view.features) : end] = view.values
