"""A test for a valley in the density of values along one direction.

Three neighbouring windows are counted: a flank, the valley and a flank. The statistic is the log
likelihood ratio against a valley as dense as the geometric mean of its flanks, which holds for
tails as heavy as Cauchy's. It is capped at twice the ratio against a valley as dense as the thinner
flank, so that a shoulder is no valley. The uniform distribution is the reference, as for the dip
test: among those with one mode, it comes nearest to having two.
"""

from functools import cache

import numpy as np
from scipy.special import xlogy

from omigraph.core.randomness import generator

DEPTH = 0.5  # A valley has less than this share of each flank's density.
WIDTHS = np.linspace(0, 1, 7)
TAIL, DECAY = 0.2, 1.25  # Past its top fifth, the statistic's tail falls as exp(-x / DECAY).


def valleys(ordered: np.ndarray, cuts: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    """For each sorted row, the statistic and the middle of the best valley that spans its cut.

    A cut counts the values to its left. It and each flank hold `least` values or more.
    """
    count, n = ordered.shape
    row, cut = np.arange(count).reshape(-1, 1, 1, 1), cuts.reshape(-1, 1, 1, 1)

    def ladder(low: int, high: np.ndarray) -> np.ndarray:
        return np.rint(low * (high / low) ** WIDTHS).astype(int)

    start = cut - ladder(1, cut - least + 1).swapaxes(1, 3)
    stop = cut - 1 + ladder(1, n - cut - least + 1).swapaxes(2, 3)
    inside, length = stop - start, ordered[row, stop] - ordered[row, start] + 1e-9

    def best_flank(counts: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
        lengths = lengths + 1e-9
        pooled = (counts + inside) / (lengths + length)
        ratio = counts * np.log(counts / lengths / pooled) + inside * np.log(
            inside / length / pooled
        )
        ratio *= inside / length < DEPTH * counts / lengths
        best = ratio.argmax(axis=3)[..., None]
        return [np.take_along_axis(part, best, 3) for part in (ratio, counts, lengths)]

    left = np.minimum(ladder(least - 1, cut), start)
    right = np.minimum(ladder(least - 1, n - cut), n - 1 - stop)
    by_left, left, before = best_flank(left, ordered[row, start] - ordered[row, start - left])
    by_right, right, after = best_flank(right, ordered[row, stop + right] - ordered[row, stop])
    # The fit moves d values from each flank inside: (inside + 2 d)^2 = r (left - d) (right - d).
    r = length**2 / (before * after)
    b, c = 4 * inside + r * (left + right), r * left * right - inside**2
    moved = 2 * c / (b + np.sqrt(np.maximum(b * b + 4 * (4 - r) * c, 0)))
    moved = np.clip(moved, 0, np.minimum(left, right) - 1e-9)
    fits = ((left, left - moved), (right, right - moved), (inside, inside + 2 * moved))
    geometric = sum(xlogy(seen, seen / fitted) for seen, fitted in fits)
    statistics = np.minimum(geometric, 2 * np.minimum(by_left, by_right)).reshape(count, -1)
    middles = (ordered[row, start] + length / 2).reshape(count, -1)
    return statistics.max(axis=1), middles[row.ravel(), statistics.argmax(axis=1)]


def valley_p(statistics: np.ndarray, n: int, least: int, draws: int) -> np.ndarray:
    """The chance of each statistic, or more, among n uniform values."""
    size = 2 ** int(np.ceil(np.log2(max(n, 4 * least))))
    return np.minimum(TAIL * np.exp((_tail_start(size, least, draws) - statistics) / DECAY), 1)


@cache
def _tail_start(n: int, least: int, draws: int) -> float:
    """What the share TAIL of uniform samples exceed."""
    ordered = np.sort(generator(0, "valley", n).random((draws, n)), axis=1)
    return float(np.quantile(valleys(ordered, np.full(draws, n // 2), least)[0], 1 - TAIL))
