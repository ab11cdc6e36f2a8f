import numpy as np
import pytest

from max_min import naive_closure, naive_compose
from omigraph.graphs.closure import closure, compose, dendrogram


def random_relation(seed):
    """Every other one has many ties."""
    rng = np.random.default_rng(seed)
    grades = rng.random((n := rng.integers(2, 30), n))
    upper = np.triu(grades.round(1) if seed % 2 else grades, 1)
    return upper + upper.T + np.eye(n)


@pytest.mark.parametrize("seed", range(20))
def test_closure_equals_repeated_max_min_composition(seed):
    relation = random_relation(seed)
    np.testing.assert_allclose(closure(relation), naive_closure(relation), atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_composition_through_the_tree_equals_the_definition(seed):
    relation = random_relation(seed)
    other = np.random.default_rng(seed).random(relation.shape)
    expected = naive_compose(other, naive_closure(relation))
    np.testing.assert_allclose(compose(other, dendrogram(relation)), expected, atol=1e-12)
