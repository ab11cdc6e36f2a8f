"""Fuzzy relations by their definitions, in O(n^3)."""

import numpy as np


def naive_compose(first, second):
    return np.minimum(first[:, :, None], second[None]).max(axis=1)


def naive_closure(relation):
    while not np.array_equal(wider := naive_compose(relation, relation), relation):
        relation = wider
    return relation
