"""An SVM on the network of Similarity Network Fusion, reconstructed from its description."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omigraph.classify.base import Fit
from omigraph.classify.kernel_machine import tuned_svm
from omigraph.classify.published.base import Published, PublishedLearner
from omigraph.core.errors import InputError, listing
from omigraph.graphs.snf import affinity, fuse, neighbour_count
from omigraph.preprocessing.prepared import Prepared, complete_views


class _FusedSVM(PublishedLearner):
    def __init__(
        self, views: Sequence[Prepared], parameters: Published, seed: int, graphs: Any = None
    ) -> None:
        complete = complete_views(views)
        if not len(complete[0].samples):
            raise InputError(
                "snf_svm needs samples with every view, but none has all of "
                f"{listing(view.name for view in views)}. Use gssl, which takes partial "
                "cohorts, or drop a view."
            )
        super().__init__(complete, parameters, seed)

    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        neighbours = neighbour_count(len(y) / 10, len(y))
        affinities = [affinity(own.astype(np.float32), neighbours) for own in distances]
        kernel = fuse(affinities, neighbours).astype(float)
        np.fill_diagonal(kernel, 0)
        np.fill_diagonal(kernel, kernel.max(axis=1))
        kernel /= kernel.diagonal().mean()
        return tuned_svm(
            [lambda rows, columns: kernel[np.ix_(rows, columns)]], y, classes, self.seed, "balanced"
        )


class SNFSVM(Published):
    """A class-balanced SVM whose kernel is the fused network of the samples with every view.

    Fusion leaves half of each row on the diagonal, which would let the largest class take every
    sample. So a sample's similarity to itself is cut to that of its closest neighbour.
    """

    _learner = _FusedSVM
