"""k-nearest-neighbour imputation."""

import numpy as np
from scipy import sparse

from omigraph.core.compiled import kernel
from omigraph.core.parallel import blocks, thread_map
from omigraph.core.randomness import subsample

NEIGHBOURS = 10
MAX_DONORS = 2000


def impute(values: np.ndarray, donors: np.ndarray | None = None) -> None:
    """Fill each NaN, in place, with the mean over the nearest donors that have the feature.

    The values are float32 z-scores. Distance is the mean squared difference over the features
    that two samples share. Donors are the samples themselves unless given, and MAX_DONORS of them
    at most, so that the cost grows linearly.
    """
    donors = values if donors is None else donors
    chosen = subsample(len(donors), MAX_DONORS)
    spans = blocks(values.shape[1], 4096)
    receivers = np.flatnonzero(np.isnan(values.sum(axis=1)))
    batches = [receivers[rows] for rows in blocks(len(receivers), 2048)]
    # Nothing is filled until every order is known, so that no guess reaches another.
    orders = [_nearest_first(values, rows, donors, chosen, spans) for rows in batches]

    def fill(span: slice) -> None:
        pool = np.ascontiguousarray(donors[chosen, span])
        for rows, order in zip(batches, orders, strict=True):
            _fill(values, rows, span.start, pool, order)

    thread_map(fill, spans)


def _nearest_first(
    values: np.ndarray, rows: np.ndarray, donors: np.ndarray, chosen: np.ndarray, spans: list[slice]
) -> np.ndarray:
    """For each row, the donors from near to far; -1 for those that share no feature with it."""

    def sums(span: slice) -> np.ndarray:
        left, left_gaps = _zero_filled(values[rows, span])
        same = donors is values and np.array_equal(rows, chosen)
        right, right_gaps = (left, left_gaps) if same else _zero_filled(donors[chosen, span])
        # Sums over all features, less the few terms at which the other sample has a gap.
        left_unshared = _unshared(left, right_gaps)
        right_unshared = left_unshared if same else _unshared(right, left_gaps)
        squares = left_unshared + right_unshared.T - 2 * (left @ right.T)
        absent = left_gaps.sum(axis=1)[:, None] + right_gaps.sum(axis=1)
        shared = left.shape[1] - absent + (left_gaps @ right_gaps.T).toarray()
        return np.stack([squares, shared])

    total = np.zeros((2, len(rows), len(chosen)))
    for group in blocks(len(spans), 8):
        total += sum(thread_map(sums, spans[group]))
    squares, shared = total
    distances = np.where(shared > 0, squares / np.maximum(shared, 1), np.inf)
    order = np.argsort(distances, axis=1, kind="stable")
    return np.where(np.take_along_axis(shared, order, axis=1) > 0, order, -1).astype(np.int16)


def _zero_filled(block: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    rows, columns = np.divmod(np.flatnonzero(np.isnan(block)), block.shape[1])
    block[rows, columns] = 0
    return block, sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), block.shape)


def _unshared(block: np.ndarray, gaps: sparse.csr_array) -> np.ndarray:
    """Each row's sum of squares over the features that each row of `gaps` has."""
    squares = np.square(block.T, order="C")
    return (squares.sum(axis=0) - gaps @ squares).T


@kernel()
def _fill(
    values: np.ndarray, rows: np.ndarray, start: int, pool: np.ndarray, order: np.ndarray
) -> None:
    for position in range(len(rows)):
        row = values[rows[position]]
        for column in range(pool.shape[1]):
            if not np.isnan(row[start + column]):
                continue
            total, count = 0.0, 0
            for donor in order[position]:
                if donor < 0 or count == NEIGHBOURS:
                    break
                if not np.isnan(pool[donor, column]):
                    total += pool[donor, column]
                    count += 1
            row[start + column] = total / max(count, 1)
