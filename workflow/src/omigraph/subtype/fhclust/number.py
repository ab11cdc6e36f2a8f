"""How many clusters: as many as stand apart or, on a continuum, as many as it has strong modes."""

from collections.abc import Mapping

import numpy as np

from omigraph.subtype.lloyd import centres, indicators

# In standard deviations. Halving one Gaussian cloud gives 2.7, and slicing a continuum 3 to 4.5.
APART, FAR_APART = 5, 9
DROP = 1.7
FINER = 2
LEAK = 2.5


def separation(points: np.ndarray, labels: np.ndarray) -> float:
    """The least distance between two clusters, in their spread along the line that joins them."""
    members = indicators(labels)
    members /= members.sum(axis=0)
    along = points @ centres(points, labels).T
    leads = along[np.arange(len(points)), labels][:, None] - along
    means = members.T @ leads
    spreads = np.sqrt(members.T @ np.square(leads - means[labels]))
    gaps = (means + means.T) / ((spreads + spreads.T) / 2 + 1e-6)
    return float(gaps[np.triu_indices(len(gaps), 1)].min())


def choose(separations: Mapping[int, float], values: np.ndarray, ks: range) -> tuple[int, str]:
    """The largest k that stands out, or else the `resolution` or more; and the reason in words."""

    def stands_out(k: int) -> bool:
        finer = max(separations.get(k + step, 0) for step in range(1, FINER + 1))
        return bool(separations[k] >= np.clip(DROP * finer, APART, FAR_APART))

    def leaks_little(k: int) -> bool:
        # One less the k-th eigenvalue bounds the share of the grades that k clusters cut.
        return bool(separations[k] >= APART and 1 - values[k] > LEAK * (1 - values[k - 1]))

    if k := max(filter(stands_out, ks), default=0) or max(filter(leaks_little, ks), default=0):
        return k, "This is the largest number of clusters that all stand apart."
    apart = (k for k in ks if separations[k] >= APART)
    return max([min(resolution(values), ks[-1]), *apart]), (
        "No number of clusters stands out, so it follows how many strong patterns the data has; "
        "a few more or fewer would also be defensible."
    )


def resolution(values: np.ndarray) -> int:
    """The mean of k, weighted by the drop after the k-th eigenvalue.

    Where no drop stands out, the largest falls at another k in each resample; their mean does not.
    """
    drops = -np.diff(values[1:16]) + 1e-9
    return round(float(np.average(np.arange(len(drops)) + 2, weights=drops)))
