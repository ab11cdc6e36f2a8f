"""Moments and z-scores of chosen rows and columns, a cache-sized block at a time."""

import numpy as np

from omigraph.core.parallel import blocks, thread_map
from omigraph.data.view import MISSING_GENOTYPE

BLOCK_CELLS = 2**17


def gather(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A float64 copy of those rows and columns, with NaN for missing genotypes."""
    part = values[:, columns].T.take(rows, axis=1)
    block = part.astype(float, copy=False)
    if values.dtype == np.int8:
        block[part == MISSING_GENOTYPE] = np.nan
    return block.T


def centre_block(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centre the columns in place. Returns their means and standard deviations, 0 if constant."""
    mean, count, filled = block.mean(axis=0), len(block), block
    if np.isnan(mean).any():
        seen = ~np.isnan(block)
        count = np.maximum(seen.sum(axis=0), 1)
        mean = np.where(seen, block, 0).sum(axis=0) / count
        filled = np.where(seen, block - mean, 0)
    block -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", filled, filled) / count)
    return mean, np.where(spread > 1e-12 * np.abs(mean), spread, 0)


def spreads(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The standard deviations of those columns over those rows."""
    return np.concatenate(
        thread_map(
            lambda span: centre_block(gather(values, rows, columns[span]))[1],
            _spans(rows, columns),
        )
    )


def z_scores(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """float32 z-scores, means and standard deviations. NaN stays, and a constant becomes 0."""
    scores = np.empty((len(rows), len(columns)), np.float32) if out is None else out
    centre, scale = np.empty(len(columns)), np.empty(len(columns))

    def fill(span: slice) -> None:
        block = gather(values, rows, columns[span])
        centre[span], scale[span] = centre_block(block)
        block /= np.where(scale[span] > 0, scale[span], np.inf)
        scores[:, span] = block

    thread_map(fill, _spans(rows, columns))
    return scores, centre, scale


def _spans(rows: np.ndarray, columns: np.ndarray) -> list[slice]:
    return blocks(len(columns), max(BLOCK_CELLS // len(rows), 32))
