"""The label-free kernels: for each view a linear, a radial and two graph kernels.

Each is scaled so that it varies by about 1 between samples, and is 0 where a sample lacks the view.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from omigraph.classify.base import compact
from omigraph.core.parallel import blocks, thread_map

KINDS = ("linear", "radial", "fine graph", "broad graph")
RADIAL_SCALE = 1.6
BLOCK_ROWS = 512


@dataclass(frozen=True)
class Points:
    """Some samples as one view sees them.

    `rows` gives each sample's row of `values` and of the graph `positions`, or -1 if it has none.
    The kernels read `reduced`: the values, or fewer columns with the same mean products.
    """

    rows: np.ndarray
    values: np.ndarray
    positions: np.ndarray
    reduced: np.ndarray

    @classmethod
    def of(
        cls, samples: np.ndarray, own: np.ndarray, values: np.ndarray, positions: np.ndarray
    ) -> "Points":
        """For `samples`, from arrays with a row for each of the sorted ids in `own`."""
        rows = np.where(np.isin(samples, own), np.searchsorted(own, samples), -1)
        return cls(rows, values, positions, values)

    @property
    def present(self) -> np.ndarray:
        return self.rows >= 0

    def compacted(self) -> "Points":
        """Cheaper in each fit if features far outnumber samples, but of no use with new samples."""
        reduced = compact(self.values)
        if reduced is self.values:
            return self
        return replace(self, reduced=reduced * (reduced.shape[1] / self.values.shape[1]) ** 0.5)

    def gathered(self) -> "Points":
        """For kernels only: a row for each sample in their order, of zeros if it has none."""
        reduced, positions = self.take(self.reduced), self.take(self.positions)
        rows = np.where(self.present, np.arange(len(self.rows)), -1)
        return Points(rows, reduced, positions, reduced)

    def take(self, array: np.ndarray) -> np.ndarray:
        """`array`, which has a row for each row of `values`, with a row for each sample."""
        if np.array_equal(self.rows, np.arange(len(array))):
            return array
        if not len(array):
            return np.zeros((len(self.rows), array.shape[1]), array.dtype)
        taken = array[self.rows]
        taken[~self.present] = 0
        return taken


Cohort = Sequence[Points]


def subset(cohort: Cohort, which: np.ndarray | slice) -> list[Points]:
    """Some of the samples. No values are copied."""
    return [replace(points, rows=points.rows[which]) for points in cohort]


def view_kernels(left: Points, right: Points) -> Iterator[np.ndarray]:
    """One view's kernels between two sets of samples, in the order of KINDS."""
    a, b = left.take(left.reduced), right.take(right.reduced)
    linear = a @ b.T
    linear /= a.shape[1]
    yield linear
    halves = [
        np.where(points.present, np.einsum("ij,ij->i", x, x) / (2 * x.shape[1]), np.inf)
        for points, x in ((left, a), (right, b))
    ]
    radial = linear - halves[0][:, None]
    radial -= halves[1] - np.log(RADIAL_SCALE).item()
    yield np.exp(radial, out=radial)
    a, b = left.take(left.positions), right.take(right.positions)
    for scale in blocks(a.shape[1], a.shape[1] // 2):
        yield a[:, scale] @ b[:, scale].T


def view_kernel(left: Points, right: Points, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of one view's kernels."""
    parts = zip(weights.astype(np.float32), view_kernels(left, right), strict=True)
    return np.asarray(sum(weight * kernel for weight, kernel in parts))


def gains(cohort: Cohort, weights: np.ndarray) -> np.ndarray:
    """The factors that give a sample with few views the prior variance of one with all."""
    shares = weights.sum(axis=1) / weights.sum()
    held = shares @ np.array([points.present for points in cohort])
    return (np.maximum(held, 0.05) ** -0.5).astype(np.float32)


def fused_kernel(cohort: Cohort, basis: Cohort, weights: np.ndarray) -> np.ndarray:
    """The weighted sum over views and KINDS, plus 1 for an intercept."""
    basis = [points.gathered() for points in basis]
    factors = gains(cohort, weights), gains(basis, weights)
    kernel = np.zeros((len(factors[0]), len(factors[1])), np.float32)

    def fill(rows: slice) -> None:
        for left, right, own in zip(subset(cohort, rows), basis, weights, strict=True):
            kernel[rows] += view_kernel(left, right, own)
        kernel[rows] = kernel[rows] * factors[0][rows, None] * factors[1] + 1

    thread_map(fill, blocks(len(kernel), BLOCK_ROWS))
    return kernel
