"""A kernel on the features that tell the classes apart, for classes that hang on a few."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from omigraph.classify.gssl.kernels import BLOCK_ROWS, Cohort, Points
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.core.parallel import blocks, thread_map

LINEAR_SHARE = 0.5
BLOCK_CELLS = 2**17


@dataclass(frozen=True)
class Markers:
    """For each view, some columns and their scales. The squares of all scales sum to 1."""

    columns: list[np.ndarray]
    scales: list[np.ndarray]

    @classmethod
    def none(cls, views: int) -> "Markers":
        return cls([np.empty(0, int)] * views, [np.empty(0, np.float32)] * views)

    def by_view(self, cohort: Cohort) -> list[np.ndarray]:
        """Each view's scaled markers. A view that a sample lacks is 0, the mean."""
        return [
            points.take(points.values.take(columns, axis=1)) * scales
            for points, columns, scales in zip(cohort, self.columns, self.scales, strict=True)
        ]

    def coordinates(self, cohort: Cohort) -> np.ndarray:
        return np.hstack(self.by_view(cohort))


def marker_kernel(a: np.ndarray, b: np.ndarray, products: np.ndarray | None = None) -> np.ndarray:
    """A Laplace kernel, a linear one and 1 for an intercept. `products` may stand in for a b'."""
    kernel = np.empty((len(a), len(b)), np.result_type(a, b))
    # The floor rounds off the kernel's peak, where a square root would magnify rounding errors.
    left, right = np.vecdot(a, a)[:, None], np.vecdot(b, b) + 0.01

    def fill(rows: slice) -> None:
        linear, out = a[rows] @ b.T if products is None else products[rows], kernel[rows]
        np.multiply(linear, -2, out=out)
        out += left[rows]
        out += right
        np.exp(np.negative(np.sqrt(out, out=out), out=out), out=out)
        out += LINEAR_SHARE * linear
        out += 1

    thread_map(fill, blocks(len(a), BLOCK_ROWS))
    return kernel


def choose_markers(
    cohort: Cohort,
    labellings: Sequence[np.ndarray],
    classes: int,
    view_weights: np.ndarray,
    parameters: GSSLParameters,
) -> list[Markers]:
    """For each labelling, the features with most variance between classes, in weighty views."""
    members = np.array(labellings)[:, None] == np.arange(classes)[:, None]
    merits = [
        float(weight) * (explained(points, members) + 1e-6) ** parameters.marker_power
        for points, weight in zip(cohort, view_weights, strict=True)
    ]
    return [
        _best([merit[number] for merit in merits], parameters.markers)
        for number in range(len(labellings))
    ]


def explained(points: Points, members: np.ndarray) -> np.ndarray:
    """The share of each feature's variance that lies between classes, less the share by chance.

    `members` is labellings by classes by samples; one pass over the values serves them all.
    """
    used = np.flatnonzero(points.present & members.any(axis=(0, 1)))
    indicators = members[:, :, used].astype(np.float32)
    rows, labelled = points.rows[used], indicators.sum(axis=1)
    sizes = indicators.sum(axis=2, keepdims=True)
    total = np.maximum(sizes.sum(axis=1), 1)
    chance = (np.count_nonzero(sizes, axis=1) - 1) / np.maximum(total - 1, 1)

    def shares(columns: slice) -> np.ndarray:
        values = points.values[rows, columns]
        sums = np.tensordot(indicators, values, 1)
        grand = sums.sum(axis=1) ** 2 / total
        between = (sums**2 / np.maximum(sizes, 1)).sum(axis=1) - grand
        # The values are z-scores, so the 0.01 matters only to a feature that is constant here.
        return np.asarray(between / (labelled @ values**2 - grand + 0.01 * total))

    spans = blocks(points.values.shape[1], max(BLOCK_CELLS // max(len(rows), 1), 64))
    return np.maximum(np.hstack(thread_map(shares, spans)) - abs(chance).astype(np.float32), 0)


def _best(merits: Sequence[np.ndarray], count: int) -> Markers:
    """Features that tie for the last place all go, so that their names decide nothing."""
    pooled = np.concatenate(merits)
    bar = np.partition(pooled, -count - 1)[-count - 1] if len(pooled) > count else 0
    total = pooled[pooled > bar].sum()
    columns = [np.flatnonzero(merit > bar) for merit in merits]
    scales = [np.sqrt(merit[merit > bar] / total).astype(np.float32) for merit in merits]
    return Markers(columns, scales)
