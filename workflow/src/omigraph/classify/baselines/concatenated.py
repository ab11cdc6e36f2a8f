"""The input that the baselines share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omigraph.classify.base import Learner, compact
from omigraph.preprocessing.prepared import Prepared


class Concatenated(Learner[Any]):
    """`values` holds the views' `width` features side by side. A missing view is 0, the mean.

    A method that reads `only_products` of samples gets a wide view in fewer columns.
    """

    only_products = False

    def __init__(
        self, views: Sequence[Prepared], parameters: Any, seed: int, graphs: Any = None
    ) -> None:
        super().__init__(views, parameters, seed)
        self.width = sum(len(view.features) for view in views)
        parts = [compact(view.values) if self.only_products else view.values for view in views]
        self.values = parts[0]
        if len(parts) > 1:
            ends = np.cumsum([part.shape[1] for part in parts])
            self.values = np.zeros((len(self.samples), ends[-1]), np.float32)
            for view, part, end in zip(views, parts, ends, strict=True):
                self.values[self.samples.searchsorted(view.samples), end - part.shape[1] : end] = (
                    part
                )
