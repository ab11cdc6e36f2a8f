"""An SVM on the network of Similarity Network Fusion, reconstructed from its description."""

import numpy as np

from omigraph.classify.base import Fit
from omigraph.classify.kernel_machine import tuned_svm
from omigraph.classify.published.base import Published
from omigraph.graphs.snf import affinity, fuse, neighbour_count


class FusedSVM(Published):
    """The kernel is the fused network of all samples.

    Fusion leaves half of each row on the diagonal, which would let the largest class take every
    sample. So a sample's similarity to itself is cut to that of its closest neighbour.
    """

    def decide(self, distances: list[np.ndarray], y: np.ndarray, classes: int) -> Fit:
        neighbours = neighbour_count(len(y) / 10, len(y))
        affinities = [affinity(own.astype(np.float32), neighbours) for own in distances]
        kernel = fuse(affinities, neighbours).astype(float)
        np.fill_diagonal(kernel, 0)
        np.fill_diagonal(kernel, kernel.max(axis=1))
        kernel /= kernel.diagonal().mean()
        return tuned_svm(
            [lambda rows, columns: kernel[np.ix_(rows, columns)]], y, classes, self.seed
        )
