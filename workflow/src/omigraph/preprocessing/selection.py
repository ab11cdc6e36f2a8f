"""Features that differ between classes: one-way ANOVA, which for two classes is Student's t-test.

A labelling has a class number for each row, or a negative number where the test may not look.
The sums of many labellings are two matrix products, so all folds share a pass over the data.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import fdtri

from omigraph.core.parallel import blocks, thread_map

P_VALUE = 0.05
BLOCK_CELLS = 2**20
# Sums of float32 z-scores cannot tell a smaller share of a feature's squares from none.
RESOLUTION = 1e-5


def degrees_of_freedom(y: np.ndarray) -> tuple[int, int]:
    """Between and within classes."""
    classes = len(np.unique(y[y >= 0]))
    return classes - 1, int(np.count_nonzero(y >= 0)) - classes


def f_statistics(values: np.ndarray, labellings: Sequence[np.ndarray]) -> np.ndarray:
    """F of each z-scored column under each labelling; 0 if it is constant or cannot be tested."""
    ys = np.stack(labellings)
    members = (ys[:, None] == np.arange(max(ys.max() + 1, 1))[:, None]).astype(np.float32)
    labelled, sizes = members.sum(axis=1), members.sum(axis=2, keepdims=True)
    counts = np.maximum(sizes.sum(axis=1), 1)
    freedom = np.array([degrees_of_freedom(y) for y in ys], np.float32)
    ratio = np.where(freedom[:, :1] > 0, freedom[:, 1:] / np.maximum(freedom[:, :1], 1), 0)
    statistics = np.empty((len(ys), values.shape[1]), np.float32)

    def fill(span: slice) -> None:
        block = values[:, span]
        sums = (members.reshape(-1, len(block)) @ block).reshape(*members.shape[:2], -1)
        squares = labelled @ np.square(block)
        mean = sums.sum(axis=1) / counts
        sums -= sizes * mean[:, None]
        between = (np.square(sums) / np.maximum(sizes, 1)).sum(axis=1)
        total, floor = squares - counts * mean**2, RESOLUTION * squares + np.float32(1e-30)
        statistics[:, span] = (total > floor) * ratio * between / np.maximum(total - between, floor)

    thread_map(fill, blocks(values.shape[1], max(BLOCK_CELLS // len(values), 64)))
    return statistics


def strongest(statistics: np.ndarray, count: int) -> np.ndarray:
    """The columns with the largest statistics, largest first. Ties go to the first column."""
    count = min(count, len(statistics))
    candidates = np.flatnonzero(statistics >= np.partition(statistics, -count)[-count])
    return candidates[np.argsort(-statistics[candidates], kind="stable")[:count]]


def selected_columns(
    values: np.ndarray,
    labellings: Sequence[np.ndarray],
    p_value: float = P_VALUE,
    top: int | None = None,
) -> list[np.ndarray]:
    """For each labelling, the ascending columns with p below `p_value`, or the `top` best.

    If none passes, the best one stays. If the labels allow no test, all do.
    """
    everything = np.arange(values.shape[1])
    if p_value >= 1 and not top:
        return [everything] * len(labellings)

    def choose(statistics: np.ndarray, y: np.ndarray) -> np.ndarray:
        if not statistics.any():
            return everything
        if top:
            return np.sort(strongest(statistics, top))
        passed = np.flatnonzero(statistics > fdtri(*degrees_of_freedom(y), 1 - p_value))
        return passed if len(passed) else strongest(statistics, 1)

    return list(map(choose, f_statistics(values, labellings), labellings))
