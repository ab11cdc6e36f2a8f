"""How far two partitions agree beyond chance, without the start-up time of scikit-learn."""

import numpy as np
from scipy.special import gammaln, xlogy


def contingency(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Counts, with a row for each sorted value of `first` and a column for each of `second`."""
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (first, second))
    width = columns.max() + 1
    counts = np.bincount(rows * width + columns, minlength=(rows.max() + 1) * width)
    return counts.reshape(-1, width)


def adjusted_rand(first: np.ndarray, second: np.ndarray) -> float:
    """Hubert and Arabie's adjusted Rand index (ARI)."""
    table = contingency(first, second).astype(float)
    both, in_first, in_second, total = (
        np.sum(counts * (counts - 1))
        for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    expected = in_first * in_second / max(total, 1)
    return _adjusted(both, expected, (in_first + in_second) / 2)


def adjusted_mutual_information(first: np.ndarray, second: np.ndarray) -> float:
    """Vinh, Epps and Bailey's AMI, normalised by the arithmetic mean of the entropies."""
    table = contingency(first, second)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    entropies = _entropy(rows) + _entropy(columns)
    expected = sum(_expected_information(a, b, len(first)) for a in rows for b in columns)
    return _adjusted(entropies - _entropy(table), expected, entropies / 2)


def _adjusted(observed: float, expected: float, best: float) -> float:
    return float((observed - expected) / (best - expected)) if best - expected > 1e-12 else 1.0


def _entropy(counts: np.ndarray) -> float:
    shares = counts / counts.sum()
    return float(-xlogy(shares, shares).sum())


def _expected_information(a: int, b: int, n: int) -> float:
    """One cell's mean share of the mutual information; its count is hypergeometric."""
    count = np.arange(max(1, a + b - n), min(a, b) + 1)
    log_chance = _log_choose(a, count) + _log_choose(n - a, b - count) - _log_choose(n, b)
    return float(np.sum(count / n * np.log(n * count / (a * b)) * np.exp(log_chance)))


def _log_choose(n: int, k: np.ndarray | int) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
