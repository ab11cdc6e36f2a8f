"""Lukasiewicz similarity between rows of fuzzy memberships.

S(x, y) is the mean over features of (1 - |x^p - y^p|)^(1/p). For p = 1 it is one less the mean
absolute difference.
"""

import numpy as np

from omigraph.core.compiled import kernel
from omigraph.core.parallel import blocks, thread_map

BLOCK = 64


def lukasiewicz(a: np.ndarray, b: np.ndarray | None = None, exponent: float = 1) -> np.ndarray:
    """The float32 similarity of each row of `a` to each of `b` (or `a`)."""
    if exponent == 1:
        distances = mean_absolute_difference(a, b)
        return np.subtract(1, distances, out=distances)
    left, right = (part.astype(np.float32) ** exponent for part in (a, a if b is None else b))
    root = np.float32(1 / exponent)
    return np.array(thread_map(lambda row: ((1 - np.abs(right - row)) ** root).mean(axis=1), left))


def mean_absolute_difference(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """The float32 mean of |x - y| for each row x of `a` and y of `b` (or `a`)."""
    left = np.ascontiguousarray(a, np.float32)
    right = left if b is None else np.ascontiguousarray(b, np.float32)
    sums = np.empty((len(left), len(right)), np.float32)
    thread_map(
        lambda rows: _fill_rows(left, right, rows.start, rows.stop, b is None, sums),
        blocks(len(left), BLOCK),
    )
    return np.divide(sums, a.shape[1], out=sums)


@kernel(fastmath=True)
def _fill_rows(
    a: np.ndarray, b: np.ndarray, start: int, stop: int, symmetric: bool, out: np.ndarray
) -> None:
    """Two rows of `a` meet four of `b` at a time, so that each value loaded serves several sums."""
    for j in range(start if symmetric else 0, len(b), 4):
        j1, j2, j3 = min(j + 1, len(b) - 1), min(j + 2, len(b) - 1), min(j + 3, len(b) - 1)
        for i in range(start, stop, 2):
            i1 = min(i + 1, stop - 1)
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = np.float32(0)
            for f in range(a.shape[1]):
                x, y, b0, b1, b2, b3 = a[i, f], a[i1, f], b[j, f], b[j1, f], b[j2, f], b[j3, f]
                s0, s1 = s0 + abs(x - b0), s1 + abs(x - b1)
                s2, s3 = s2 + abs(x - b2), s3 + abs(x - b3)
                t0, t1 = t0 + abs(y - b0), t1 + abs(y - b1)
                t2, t3 = t2 + abs(y - b2), t3 + abs(y - b3)
            for column, first, second in ((j, s0, t0), (j1, s1, t1), (j2, s2, t2), (j3, s3, t3)):
                out[i, column], out[i1, column] = first, second
                if symmetric:
                    out[column, i], out[column, i1] = first, second
