"""What is known of a cohort's samples without reading a measured value as evidence.

Which views a sample has, its `regress_out` columns and its ancestry may all tell its outcome. Some
samples are also tied to one another, as duplicates and matched pairs are.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from omigraph.preprocessing.adjustment import adjusted_for
from omigraph.preprocessing.ancestry import ancestry_scores, population_structure
from omigraph.preprocessing.covariates import MIN_LEVEL, small_levels, typed
from omigraph.preprocessing.duplicates import resemblances
from omigraph.preprocessing.prepared import Prepared, all_samples

VIEWS, ANCESTRY, DUPLICATES = "views present", "ancestry", "duplicates"
# Ties that would chain more than this share of the cohort into one block are not merged.
LARGEST_BLOCK = 0.2
SAMPLES_PER_COLUMN = 10


@dataclass(frozen=True)
class Design:
    """Each array has an entry or a row for each of the sorted `samples`.

    Attributes
    ----------
    covariates : The `regress_out` columns.
    ties : By cause, numbers that are equal for samples that may not vouch for each other.
    blocks : The user's groups merged with the ties: each stays in one fold. None if there are none.
    strata : Numbers that are equal for samples with the same views and levels.
    matrix : Predictors from the design alone. `names` says what they consist of.
    structure : By genotype view, the ancestry components that are still in it.
    """

    samples: np.ndarray
    covariates: pd.DataFrame
    ties: dict[str, np.ndarray]
    blocks: np.ndarray | None
    strata: np.ndarray
    matrix: np.ndarray
    names: list[str]
    structure: dict[str, np.ndarray]

    @classmethod
    def of(
        cls,
        views: Sequence[Prepared],
        table: pd.DataFrame | None = None,
        groups: pd.Series | None = None,
        alike: Mapping[str, pd.DataFrame] | None = None,
    ) -> "Design":
        """`table` and `groups` are indexed by id. `alike` holds the views' `resemblances`."""
        samples = all_samples(views)
        columns = list(dict.fromkeys(name for view in views for name in adjusted_for(view)))
        covariates = typed(pd.DataFrame(table)[columns]).reindex(samples)
        ties = {}
        for cause, sets in (alike or resemblances(views)).items():
            first = pd.Series(samples, samples, dtype=object)
            first.update(sets.set_index("sample").iloc[:, 0])
            ties[cause] = numbered(first)
        present = np.array([np.isin(samples, view.samples) for view in views])
        levels = {VIEWS: np.unique(present, axis=1, return_inverse=True)[1]}
        numbers = {}
        for name, column in covariates.items():
            if pd.api.types.is_float_dtype(column) and column.count():
                levels[name], numbers[name] = column.isna().to_numpy(int), column.to_numpy()
            else:
                ties[name] = numbered(column.where(small_levels(column)))
                levels[name] = pd.factorize(column)[0]
        structure = {
            view.name: pd.DataFrame(population_structure(view), view.samples)
            .reindex(samples, fill_value=0)
            .to_numpy()
            for view in views
            if view.kind == "genotype"
        }
        ties = {name: codes for name, codes in ties.items() if codes.max() + 1 < len(samples)}
        levels = {name: _pooled(codes) for name, codes in levels.items()}
        strata = _pooled(np.unique(list(levels.values()), axis=1, return_inverse=True)[1])
        parts = {name: [_indicators(codes)] for name, codes in levels.items()}
        bent = 3 * len(numbers) * SAMPLES_PER_COLUMN <= len(samples)
        for name, values in numbers.items():
            parts[name].append(np.column_stack(list(_curves(values, bent))))
        removed = [ancestry_scores(view).reindex(samples, fill_value=0) for view in views]
        parts[ANCESTRY] = [*structure.values(), *(scores.to_numpy(float) for scores in removed)]
        names = [name for name, own in parts.items() if any(part.any() for part in own)]
        matrix = [part for name in names for part in parts[name]]
        if sum(codes.any() for codes in levels.values()) > 1:
            matrix.append(_indicators(strata))
        matrix += _interactions([next(_curves(own, False)) for own in numbers.values()], levels)
        return cls(
            samples,
            covariates,
            ties,
            _blocks(None if groups is None else numbered(groups.reindex(samples)), ties),
            strata,
            np.hstack([np.empty((len(samples), 0)), *matrix]),
            names,
            structure,
        )

    @property
    def complete(self) -> np.ndarray:
        """A mask of the samples that have every covariate that any has."""
        return np.asarray(self.covariates.dropna(axis=1, how="all").notna().all(axis=1), bool)

    def untied(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The positions `train`, less those that are tied to one of the positions `test`."""
        for codes in self.ties.values():
            train = train[~np.isin(codes[train], codes[test])]
        return train


def numbered(column: pd.Series) -> np.ndarray:
    """A number from 0 for each value. Each missing value gets one of its own."""
    codes = pd.factorize(column)[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _pooled(codes: np.ndarray) -> np.ndarray:
    """Numbers from 0, with the rare ones made one."""
    _, own, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    return np.unique(np.where(sizes[own] < MIN_LEVEL, -1, own), return_inverse=True)[1]


def _indicators(codes: np.ndarray) -> np.ndarray:
    indicators = np.eye(codes.max() + 1)[codes]
    return np.asarray(indicators - indicators.mean(axis=0))


def _curves(values: np.ndarray, bent: bool) -> Iterator[np.ndarray]:
    """A number's z-score and, if `bent`, hinges at its thirds: a linear spline."""
    scores = np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) or 1))
    yield scores
    for knot in np.quantile(scores, [1 / 3, 2 / 3]) if bent else []:
        yield np.maximum(scores - knot, 0)


def _interactions(numbers: list[np.ndarray], levels: dict[str, np.ndarray]) -> list[np.ndarray]:
    """Each number's products with the levels, and with the numbers, if there are samples enough."""
    contrasts = [column for codes in levels.values() for column in _indicators(codes).T[1:]]
    found: list[np.ndarray] = []
    for pairs in (list(product(numbers, contrasts)), list(combinations(numbers, 2))):
        if pairs and len(pairs) * SAMPLES_PER_COLUMN <= len(numbers[0]):
            found.append(np.column_stack([a * b / b.std().clip(1e-9) for a, b in pairs]))
    return found


def _blocks(groups: np.ndarray | None, ties: dict[str, np.ndarray]) -> np.ndarray | None:
    for codes in ties.values():
        if groups is None:
            groups = codes
            continue
        links = sparse.coo_array((np.ones(len(codes)), (groups, codes))).tocsr()
        merged = connected_components(links @ links.T)[1][groups]
        if np.bincount(merged).max() <= max(LARGEST_BLOCK * len(codes), MIN_LEVEL):
            groups = merged
    return groups
