"""Each group against all other samples, in every column of a matrix, a block at a time.

The test is the score test of a linear model of the mid-ranks. Without covariates that is Wilcoxon's
rank-sum test, and on allele counts in place of ranks, Armitage's trend test. Missing values are
left out, never imputed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.special import ndtr

from omigraph.core.compiled import kernel
from omigraph.preprocessing.covariates import describe, design
from omigraph.preprocessing.scaling import Source
from omigraph.statistics.exact import false_discovery_rate, fisher

Test = Literal["wilcoxon", "trend", "fisher"]

FEWEST_EXPECTED = 5  # Cochran's rule for the normal approximation to a count.
_FILLING_STEPS = 6


@dataclass(frozen=True)
class Contrast:
    """A row for each of the sorted `groups` and a column per feature; NaN where nothing compares.

    `size`, `rest` and the two means are as observed. `difference`, `effect` (Cohen's d), `mean`
    (the group's mean z-score), `z` and `p` are adjusted for the covariates.
    """

    groups: np.ndarray
    size: np.ndarray
    rest: np.ndarray
    mean_in: np.ndarray
    mean_rest: np.ndarray
    difference: np.ndarray
    effect: np.ndarray
    mean: np.ndarray
    z: np.ndarray
    p: np.ndarray

    @cached_property
    def fdr(self) -> np.ndarray:
        """Over all groups and features."""
        return false_discovery_rate(self.p)


def against_rest(
    source: Source, groups: pd.Series, covariates: pd.DataFrame, test: Test = "wilcoxon"
) -> Contrast:
    """`groups` has an entry for each of the source's rows, and is indexed as `covariates` is."""
    codes, names = pd.factorize(groups, sort=True)
    members = (np.arange(len(names))[:, None] == codes).astype(float)
    basis = np.empty((len(groups), 0))
    if len(covariates.columns):
        matrix = design(covariates, describe(covariates.reindex(groups.index)), groups.index)
        basis = orth(matrix - matrix.mean(axis=0), 1e-8)
    centred = members - members.mean(axis=1, keepdims=True)
    # The share of a group's indicator that the covariates do not explain.
    tolerance = 1 - ((centred @ basis) ** 2).sum(axis=1) / (centred**2).sum(axis=1)
    tolerance = np.where(tolerance > 1e-8, tolerance, np.nan)[:, None]

    def compare(block: np.ndarray) -> np.ndarray:
        seen = ~np.isnan(block)
        complete = seen.all()
        size = np.outer(members.sum(axis=1), seen[0]) if complete else members @ seen
        n, filled = size.sum(axis=0), block if complete else np.where(seen, block, 0)
        sums, spare = members @ filled, n - 1 - basis.shape[1]
        weight = np.where((size > 0) & (size < n), size * (n - size) / n * tolerance, np.nan)

        def moments(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            residuals = _residuals(centred if complete else centred * seen, seen, basis)
            return members @ residuals, np.einsum("ij,ij->j", residuals, residuals)

        excess, squares = moments(filled - sums.sum(axis=0) / n)
        ranks, commonest, tied = mid_ranks(block)
        squares = np.where((tied < n) & (spare > 1) & (squares > 0), squares, np.nan)
        within = np.maximum(squares - excess**2 / weight, 1e-6 * squares) / (spare - 1)
        score, spread = moments(ranks) if test == "wilcoxon" else (excess, squares)
        z = np.where(np.isnan(squares), np.nan, score / np.sqrt(spread / spare * weight))
        p = 2 * ndtr(-np.abs(z))

        few = np.minimum(size, n - size) * (n - tied) / n < FEWEST_EXPECTED
        rare = ((few & (2 * tied > n)) | (test == "fisher")) & ~np.isnan(z)
        at = rare.any(axis=0)
        unusual = members @ ((ranks[:, at] != commonest[at]) & seen[:, at])
        margins = (np.broadcast_to(a, size.shape)[rare] for a in (size, n - tied, n))
        exact = fisher(unusual[rare[:, at]], *margins)
        p[rare] = exact if test == "fisher" and not basis.size else np.maximum(p[rare], exact)

        means = sums / size, (sums.sum(axis=0) - sums) / (n - size)
        effects = excess / weight, excess / weight / np.sqrt(within)
        return np.stack(
            [size, n - size, *means, *effects, excess / size / np.sqrt(squares / n), z, p]
        )

    return Contrast(np.asarray(names), *source.by_feature(np.errstate(all="ignore")(compare)))


def _residuals(centred: np.ndarray, seen: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Gaps hold 0. They take the fitted values in turn, so that they come to have no say."""
    if not basis.size:
        return centred
    fitted = basis @ (basis.T @ centred)
    for _ in range(0 if seen.all() else _FILLING_STEPS):
        filled = np.where(seen, centred, fitted)
        fitted = filled.mean(axis=0) + basis @ (basis.T @ filled)
    residuals = (centred - fitted) * seen
    # What is left of a feature that the covariates determine is rounding.
    return np.asarray(
        residuals * (np.abs(residuals).max(axis=0) > 1e-6 * np.abs(centred).max(axis=0))
    )


def mid_ranks(block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's centred mid-ranks, 0 for NaN; and the rank and size of its largest tie."""
    rows = np.ascontiguousarray(block.T)
    ranks, commonest, tied = np.zeros(rows.shape), np.zeros(len(rows)), np.zeros(len(rows))
    gaps = np.isnan(rows)  # NumPy sorts several times faster without them.
    order = (np.where(gaps, np.inf, rows) if gaps.any() else rows).argsort(axis=1)
    _rank(rows, order, rows.shape[1] - gaps.sum(axis=1), ranks, commonest, tied)
    return ranks.T, commonest, tied


@kernel()
def _rank(
    rows: np.ndarray,
    order: np.ndarray,
    known: np.ndarray,
    ranks: np.ndarray,
    commonest: np.ndarray,
    tied: np.ndarray,
) -> None:
    for row in range(len(rows)):
        values, places, start = rows[row], order[row], 0
        for end in range(1, known[row] + 1):
            if end == known[row] or values[places[end]] != values[places[start]]:
                rank = (start + end - known[row]) / 2
                for at in range(start, end):
                    ranks[row, places[at]] = rank
                if end - start > tied[row]:
                    commonest[row], tied[row] = rank, end - start
                start = end
