import numpy as np
import pytest

from omigraph.classify.splits import (
    cross_validation,
    fixed_split,
    label_share,
    shuffled_rows,
    thinned,
)


def strata(seed):
    rng = np.random.default_rng(seed)
    return rng.permutation(np.repeat([-1, 0, 1, 2], rng.integers(2, 40, 4))), rng


@pytest.mark.parametrize("seed", range(10))
def test_folds_partition_the_labelled_samples_evenly(seed):
    y, _ = strata(seed)
    splits = cross_validation(y, 5, [1], seed)
    labelled = list(np.flatnonzero(y >= 0))
    assert sorted(np.concatenate([split.test for split in splits])) == labelled
    assert all(sorted([*split.train, *split.test]) == labelled for split in splits)
    counts = np.array([np.bincount(y[split.test], minlength=3) for split in splits])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_a_repeat_does_not_depend_on_its_chunk():
    y, _ = strata(0)
    together, alone = cross_validation(y, 4, [1, 2], 7), cross_validation(y, 4, [2], 7)
    assert [list(split.test) for split in together[4:]] == [list(split.test) for split in alone]
    assert list(together[0].test) != list(alone[0].test)


def test_small_classes_get_fewer_folds():
    splits = cross_validation(np.array([0, 0, 1, 1]), 10, [1], 0)
    assert [(split.fold, len(split.test)) for split in splits] == [(1, 2), (2, 2)]


@pytest.mark.parametrize("seed", range(10))
def test_a_group_is_never_on_both_sides(seed):
    y, rng = strata(seed)
    groups = rng.integers(len(y) // 2, size=len(y))
    folds = cross_validation(y, 5, [1, 2], seed, groups)
    thin = [thinned(split, y, 0.3, seed, groups) for split in folds]
    for split in [*folds, *thin, *label_share(y, 0.3, [1, 2], seed, groups)]:
        assert len(split.train) and len(split.test)
        assert not set(groups[split.train]) & set(groups[split.test])


def test_grouped_folds_are_stratified():
    y, groups = np.repeat([0, 1], [80, 20]), np.arange(100) // 2
    for split in cross_validation(y, 5, [1], 0, groups):
        assert list(np.bincount(y[split.test])) == [16, 4]


def test_a_share_keeps_a_sample_of_every_class():
    y = np.repeat([0, 1, 2, -1], [100, 50, 3, 9])
    (split,) = label_share(y, 0.1, [1], 0)
    assert list(np.bincount(y[split.train])) == [10, 5, 1]
    assert list(np.bincount(y[split.test])) == [90, 45, 2]


def test_a_fit_sees_the_training_labels_only():
    y = np.array([0, 1, -1, 1, 0])
    split = fixed_split(y, np.arange(5) < 3, np.arange(5) == 3)
    assert list(split.labelling(y)) == [0, 1, -1, -1, -1]
    assert list(split.among(np.array([1, 3])).test) == [1]


def test_each_site_of_each_class_is_spread_over_the_folds():
    y, sites = np.repeat([0, 1], 50), np.repeat([0, 1, 0, 1], [45, 5, 10, 40])
    for split in cross_validation(y, 5, [1], 0, strata=sites):
        assert list(np.bincount((2 * y + sites)[split.test])) == [9, 1, 2, 8]


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffle_keeps_strata_and_moves_groups_as_wholes(seed):
    rng = np.random.default_rng(seed)
    groups, sites = rng.integers(60, size=100), rng.integers(2, size=100)
    rows = shuffled_rows(rng, groups, sites)
    assert sorted(rows) == list(range(100)) and (sites[rows] == sites).all()
    assert all(len(set(groups[rows][groups == group])) == 1 for group in set(groups))
    assert (groups[rows] != groups).mean() > 0.5
