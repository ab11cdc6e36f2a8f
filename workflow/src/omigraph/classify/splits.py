"""The one generator of training and test sets.

`y` holds a stratum for each sample, such as its class number; a negative one keeps the sample out
of both sets. Samples with the same entry in `groups` are never on both sides. A split depends on
the seed and on its repeat, never on which other repeats are drawn with it.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from omigraph.classify.base import UNLABELLED
from omigraph.core.randomness import generator

_WARNINGS = Lock()  # Fits draw their inner folds in threads, and the filters are global.


@dataclass(frozen=True)
class Split:
    """Ascending positions of the training and the test samples. Repeats and folds count from 1."""

    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray

    def labelling(self, y: np.ndarray) -> np.ndarray:
        """What a fit may see: `y` with all but the training samples unlabelled."""
        seen = np.full(len(y), UNLABELLED)
        seen[self.train] = y[self.train]
        return seen

    def among(self, kept: np.ndarray) -> "Split":
        """This split for the samples at the ascending positions `kept`, numbered afresh."""
        train, test = (np.flatnonzero(np.isin(kept, part)) for part in (self.train, self.test))
        return replace(self, train=train, test=test)


def cross_validation(
    y: np.ndarray,
    folds: int,
    repeats: Iterable[int],
    seed: int,
    groups: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> list[Split]:
    """Stratified folds for each of the numbered repeats; fewer if there are too few samples.

    Each class is also spread evenly by its `strata`, such as sites.
    """
    used = np.flatnonzero(y >= 0)
    cells = y if strata is None else y * (strata.max() + 1) + strata
    if np.bincount(cells[used], minlength=1).max() < folds:
        cells = y
    # scikit-learn deals the cells in their order of appearance, which must keep a class together.
    used = used[np.argsort(cells[used], kind="stable")]
    if np.bincount(cells[used], minlength=1).max() < 2:
        cells = np.zeros_like(y)
    own = None if groups is None else groups[used]
    limit = len(used) if own is None else len(np.unique(own))
    folds = min(folds, limit, np.bincount(cells[used], minlength=1).max())
    if folds < 2:
        return []
    splitter, splits = StratifiedKFold if own is None else StratifiedGroupKFold, []
    for repeat in repeats:
        state = generator(seed, "folds", repeat).integers(2**32)
        with _WARNINGS, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class|The number of unique")
            drawn = splitter(folds, shuffle=True, random_state=state).split(used, cells[used], own)
            parts = [(train, test) for train, test in drawn if len(test)]
        splits += [
            Split(repeat, number, np.sort(used[train]), np.sort(used[test]))
            for number, (train, test) in enumerate(parts, start=1)
        ]
    return splits


def shuffled_rows(
    rng: np.random.Generator, groups: np.ndarray | None, strata: np.ndarray
) -> np.ndarray:
    """A permutation within `strata`. A group's samples go together to a group of its make-up."""
    n = len(strata)
    group_of = np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    # Sums of large random numbers are equal for groups that hold the same strata, and no others.
    marks = generator(0, "strata").integers(2**32, size=strata.max() + 1)
    make_up = np.bincount(group_of, marks[strata])[group_of]
    places = np.lexsort((strata, group_of, make_up))
    lots = rng.permutation(group_of.max() + 1)[group_of]
    rows = np.empty(n, int)
    rows[places] = np.lexsort((rng.random(n), strata, lots, make_up))
    return rows


def fixed_split(y: np.ndarray, train: np.ndarray, test: np.ndarray) -> Split:
    """The split that two masks give."""
    return Split(1, 1, np.flatnonzero(train & (y >= 0)), np.flatnonzero(test & (y >= 0)))


def label_share(
    y: np.ndarray, share: float, repeats: Iterable[int], seed: int, groups: np.ndarray | None = None
) -> list[Split]:
    """For each repeat, train on `share` of each class and test on the rest."""
    used = np.flatnonzero(y >= 0)
    trains = {
        repeat: _draw(y, used, share, generator(seed, "share", repeat), groups)
        for repeat in repeats
    }
    return [Split(repeat, 1, train, np.setdiff1d(used, train)) for repeat, train in trains.items()]


def thinned(
    split: Split, y: np.ndarray, share: float, seed: int, groups: np.ndarray | None = None
) -> Split:
    """The same test set, with only `share` of each class's training samples."""
    rng = generator(seed, "thinned", split.repeat, split.fold)
    return replace(split, train=_draw(y, split.train, share, rng, groups))


def _draw(
    y: np.ndarray,
    pool: np.ndarray,
    share: float,
    rng: np.random.Generator,
    groups: np.ndarray | None,
) -> np.ndarray:
    """Whole groups from `pool`, until each stratum has its share and at least one sample."""
    group_of, counts = _tally(y[pool], pool if groups is None else groups[pool])
    wanted = np.maximum(np.rint(share * counts.sum(axis=0)), 1)
    taken = np.zeros(len(counts), bool)
    for group in rng.permutation(len(counts)):
        if (counts[group] * wanted > 0).any():
            taken[group] = True
            wanted = wanted - counts[group]
    return pool[taken[group_of]]


def _tally(y: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's group number, and each group's count of each stratum."""
    names, group_of = np.unique(groups, return_inverse=True)
    strata, stratum_of = np.unique(y, return_inverse=True)
    counts = np.zeros((len(names), len(strata)), int)
    np.add.at(counts, (group_of, stratum_of), 1)
    return group_of, counts
