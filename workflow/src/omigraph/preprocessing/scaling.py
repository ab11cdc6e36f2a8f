"""Transformed values and their z-scores, a cache-sized block of features at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from omigraph.core.parallel import blocks, thread_map, thread_stream
from omigraph.data.view import MISSING_GENOTYPE
from omigraph.preprocessing import transforms

BLOCK_CELLS = 2**17


@dataclass(frozen=True)
class Source:
    """Some rows and columns of a matrix under a transform. They are never copied whole.

    `offset` is the transform's pseudocount, `totals` what it takes from each sample as a whole, and
    `reference` the sorted columns among which `rank_normal` ranks.
    """

    values: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    transform: str = "none"
    offset: float = 0.0
    totals: np.ndarray | None = None
    reference: np.ndarray | None = None

    @classmethod
    def whole(cls, values: np.ndarray) -> "Source":
        return cls(values, np.arange(len(values)), np.arange(values.shape[1]))

    def block(self, span: slice) -> np.ndarray:
        """A float64 copy of some of the columns, transformed, with NaN for missing."""
        part = self.values[:, self.columns[span]].T.take(self.rows, axis=1).T
        block = part.astype(float, copy=False)
        if self.values.dtype == np.int8:
            block[part == MISSING_GENOTYPE] = np.nan
        if self.reference is not None:
            return transforms.rank_normal(block, self.reference[:, span])
        return transforms.log_transform(block, self.transform, self.offset, self.totals)

    def spans(self) -> list[slice]:
        return blocks(len(self.columns), max(BLOCK_CELLS // max(len(self.rows), 1), 32))

    def map(self, function: Callable[[np.ndarray], Any]) -> Iterator[Any]:
        """`function` of each block."""
        return thread_stream(lambda span: function(self.block(span)), self.spans())

    def by_feature(self, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A result with an entry, or a column, for each feature."""
        return np.concatenate(list(self.map(function)), axis=-1)

    def observed(self) -> np.ndarray:
        """How many of the features each sample has."""
        return np.asarray(sum(self.map(lambda block: (~np.isnan(block)).sum(axis=1))))

    def logged(self, transform: str, offset: float | None = None) -> "Source":
        """Under a log transform, whose totals are over all of these columns.

        Without an `offset`, it is learned from these samples.
        """
        totals: Any = None
        if transform == "log_cpm":
            totals = sum(self.map(lambda block: np.nansum(block, axis=1, keepdims=True)))
            offset = offset or transforms.PRIOR_COUNT * 1e6 / float(np.median(totals))
        elif transform == "clr":
            least = offset or min(self.map(lambda x: x.min(where=x > 0, initial=np.inf))) / 2
            logs = self.map(lambda block: np.nansum(np.log(np.maximum(block, least)), axis=1))
            totals, offset = (sum(logs) / np.maximum(self.observed(), 1))[:, None], float(least)
        return replace(self, transform=transform, offset=offset or 0.0, totals=totals)

    def expressed(self) -> np.ndarray:
        """Under `log_cpm`, a mask of the features with enough counts in enough samples."""
        assert self.totals is not None
        least = transforms.MIN_COUNT * self.totals / np.median(self.totals)
        shares = replace(self, transform="none").by_feature(lambda x: (x >= least).mean(axis=0))
        return shares >= transforms.MIN_EXPRESSED

    def ranked(self) -> "Source":
        """Under `rank_normal`, among these samples."""
        exact = np.promote_types(self.values.dtype, np.float32)
        reference = self.by_feature(lambda block: np.sort(block, axis=0).astype(exact))
        return replace(self, transform="rank_normal", reference=reference)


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


def z_scores(
    source: Source,
    moments: tuple[np.ndarray, np.ndarray] | None = None,
    out: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """float32 z-scores, means and standard deviations: the source's own, or the `moments` given.

    NaN stays, and a constant becomes 0.
    """
    shape = len(source.rows), len(source.columns)
    scores = np.empty(shape, np.float32) if out is None else out
    centre, scale = moments or (np.empty(shape[1]), np.empty(shape[1]))

    def fill(span: slice) -> None:
        block = source.block(span)
        if moments:
            block -= centre[span]
        else:
            centre[span], scale[span] = centre_block(block)
        block /= np.where(scale[span] > 0, scale[span], np.inf)
        scores[:, span] = block

    thread_map(fill, source.spans())
    return scores, centre, scale
