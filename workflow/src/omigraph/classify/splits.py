"""The one generator of training and test sets.

`y` holds a stratum for each sample, such as its class number; a negative one keeps the sample out
of both sets. Samples with the same entry in `groups` are never on both sides. A split depends on
the seed and on its repeat, never on which other repeats are drawn with it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from omigraph.classify.base import UNLABELLED
from omigraph.core.randomness import generator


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
    y: np.ndarray, folds: int, repeats: Iterable[int], seed: int, groups: np.ndarray | None = None
) -> list[Split]:
    """Stratified folds for each of the numbered repeats; fewer if there are too few samples."""
    used = np.flatnonzero(y >= 0)
    splits = []
    for repeat in repeats:
        rng = generator(seed, "folds", repeat)
        if groups is None:
            fold_of = _deal(y[used], folds, rng)
        else:
            fold_of = _deal_groups(y[used], groups[used], folds, rng)
        splits += [
            Split(repeat, number, used[fold_of != fold], used[fold_of == fold])
            for number, fold in enumerate(np.unique(fold_of), start=1)
        ]
    return splits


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


def _deal(y: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffle, sort by stratum and deal like cards, so that folds and strata are both even."""
    fold_of = np.empty(len(y), int)
    fold_of[np.lexsort((rng.random(len(y)), y))] = np.arange(len(y)) % folds
    return fold_of


def _deal_groups(
    y: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Largest first, each group joins the fold that has the least share of its strata so far."""
    group_of, counts = _tally(y, groups)
    shares = counts / counts.sum(axis=0)
    held = np.zeros((folds, counts.shape[1]))
    fold_of = np.empty(len(counts), int)
    for group in np.lexsort((rng.random(len(counts)), -counts.sum(axis=1))):
        fold_of[group] = np.lexsort((held.sum(axis=1), (held * shares[group]).sum(axis=1)))[0]
        held[fold_of[group]] += shares[group]
    return fold_of[group_of]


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
