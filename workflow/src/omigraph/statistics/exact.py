"""Fisher's exact test and the false discovery rate, for many tests at once."""

import numpy as np
from scipy.special import gammaln


def fisher(
    count: np.ndarray, size: np.ndarray, total: np.ndarray, n: np.ndarray | int
) -> np.ndarray:
    """The two-sided p that a group of `size` among `n` samples holds `count` of `total` cases.

    As in R, it sums all tables that are no likelier. Tests with equal margins share their work.
    """
    shape = np.broadcast(count, size, total, n).shape
    counts, *margins = (
        np.broadcast_to(a, shape).ravel().astype(int) for a in (count, size, total, n)
    )
    p = np.ones(len(counts))
    if not len(p):
        return p.reshape(shape)
    log_factorial, order = gammaln(np.arange(margins[2].max() + 1) + 1), np.lexsort(margins)
    starts = np.flatnonzero(np.diff(np.array(margins)[:, order]).any(axis=0)) + 1
    for tests in np.split(order, starts):
        drawn, cases, everyone = (margin[tests[0]] for margin in margins)
        x = np.arange(max(drawn + cases - everyone, 0), min(drawn, cases) + 1)
        logs = -log_factorial[[x, drawn - x, cases - x, everyone - drawn - cases + x]].sum(axis=0)
        chance = np.exp(logs - logs.max())
        ordered = np.sort(chance)
        tails, own = ordered.cumsum(), chance[counts[tests] - x[0]]
        p[tests] = tails[ordered.searchsorted(own * (1 + 1e-7), "right") - 1] / tails[-1]
    return p.reshape(shape)


def odds_ratio(
    count: np.ndarray, size: np.ndarray, others: np.ndarray, rest: np.ndarray
) -> np.ndarray:
    """Of `count` in `size` against `others` in `rest`. With an empty cell, each cell gains 0.5."""
    cells = np.array(np.broadcast_arrays(count, size - count, others, rest - others), float)
    a, b, c, d = cells + 0.5 * (cells < 1e-6).any(axis=0)
    return np.asarray(a * d / (b * c))


def false_discovery_rate(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q over the whole array. NaN is no test, and stays."""
    from scipy.stats import false_discovery_control  # slow to import

    q = np.array(p, float)
    tested = ~np.isnan(q)
    q[tested] = false_discovery_control(q[tested])
    return q
