"""The label-free kernels: for each view a linear, a radial and two graph kernels.

Each is scaled so that it varies by about 1 between samples, and is 0 where a sample lacks the view.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from omigraph.classify.base import compact
from omigraph.core.parallel import blocks, matmul, thread_map

KINDS = ("linear", "radial", "fine graph", "broad graph")
RADIAL_SCALE = 1.6
BLOCK_ROWS = 256
# Products are kept unless they would take this many times the memory of the values.
NARROW = 4


@dataclass(frozen=True)
class Points:
    """Some samples as one view sees them.

    `rows` gives each sample's row of `values` and of the graph `positions`, or -1 if it has none.
    The kernels read `reduced`: the values, or fewer columns with the same mean products. `squares`
    holds each row's mean square, and `products` its mean products with the rows `landmarks` of the
    points that were given to `towards`.
    """

    rows: np.ndarray
    values: np.ndarray
    positions: np.ndarray
    reduced: np.ndarray
    squares: np.ndarray
    landmarks: np.ndarray | None = None
    products: np.ndarray | None = None

    @classmethod
    def of(
        cls, samples: np.ndarray, own: np.ndarray, values: np.ndarray, positions: np.ndarray
    ) -> "Points":
        """For `samples`, from arrays with a row for each of the sorted ids in `own`."""
        rows = np.where(np.isin(samples, own), np.searchsorted(own, samples), -1)
        return cls(rows, values, positions, values, np.vecdot(values, values) / values.shape[1])

    @property
    def present(self) -> np.ndarray:
        return self.rows >= 0

    def compacted(self) -> "Points":
        """Cheaper in each fit if features far outnumber samples, but of no use with new samples."""
        reduced = compact(self.values)
        if reduced is self.values:
            return self
        return replace(self, reduced=reduced * (reduced.shape[1] / self.values.shape[1]) ** 0.5)

    def towards(self, other: "Points") -> "Points":
        """With the products kept that any kernel towards some of `other` needs, if that pays."""
        landmarks = np.unique(other.rows[other.present])
        if self.products is not None or not 0 < len(landmarks) <= NARROW * self.reduced.shape[1]:
            return self
        products = matmul(self.reduced, replace(other, rows=landmarks).take(other.reduced).T)
        products /= self.reduced.shape[1]
        return replace(self, landmarks=landmarks, products=products)

    def linear(self, other: "Points") -> np.ndarray:
        """The mean products of the two sets' values."""
        if self.products is None or self.landmarks is None:
            return self.take(self.reduced) @ (other.take(other.reduced) / self.reduced.shape[1]).T
        linear = self.take(self.products).take(self.landmarks.searchsorted(other.rows), axis=1)
        linear[:, ~other.present] = 0
        return linear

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
    yield (linear := left.linear(right))
    halves = [
        np.append(points.squares / 2, np.float32(np.inf))[points.rows] for points in (left, right)
    ]
    radial = linear - halves[0][:, None]
    radial -= halves[1] - np.log(RADIAL_SCALE).item()
    yield np.exp(radial, out=radial)
    a, b = left.take(left.positions), right.take(right.positions)
    for scale in blocks(a.shape[1], a.shape[1] // 2):
        yield a[:, scale] @ b[:, scale].T


def view_kernel(left: Points, right: Points, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of one view's kernels."""
    total = np.zeros((len(left.rows), len(right.rows)), np.float32)
    for weight, kernel in zip(weights.tolist(), view_kernels(left, right), strict=True):
        total += weight * kernel
    return total


def gains(cohort: Cohort, weights: np.ndarray) -> np.ndarray:
    """The factors that give a sample with few views the prior variance of one with all."""
    shares = weights.sum(axis=1) / weights.sum()
    held = shares @ np.array([points.present for points in cohort])
    return (np.maximum(held, 0.05) ** -0.5).astype(np.float32)


def fused_kernel(cohort: Cohort, basis: Cohort, weights: np.ndarray) -> np.ndarray:
    """The weighted sum over views and KINDS, plus 1 for an intercept."""
    cohort = [left.towards(right) for left, right in zip(cohort, basis, strict=True)]
    factors = gains(cohort, weights), gains(basis, weights)
    kernel = np.zeros((len(factors[0]), len(factors[1])), np.float32)

    def fill(rows: slice) -> None:
        for left, right, own in zip(subset(cohort, rows), basis, weights, strict=True):
            kernel[rows] += view_kernel(left, right, own)
        kernel[rows] *= factors[0][rows, None]
        kernel[rows] *= factors[1]
        kernel[rows] += 1

    thread_map(fill, blocks(len(kernel), BLOCK_ROWS))
    return kernel
