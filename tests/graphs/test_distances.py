import numpy as np
from scipy.spatial.distance import cdist

from omigraph.graphs.distances import nearest, nearest_rows, squared_euclidean


def test_distances_equal_scipy():
    a, b = np.random.default_rng(0).normal(size=(2, 30, 7))
    np.testing.assert_allclose(squared_euclidean(a, b), cdist(a, b, "sqeuclidean"))
    np.testing.assert_allclose(squared_euclidean(a), cdist(a, a, "sqeuclidean"))


def test_blocks_find_the_neighbours_that_a_full_sort_does():
    points = np.random.default_rng(0).normal(size=(600, 3))
    distances = cdist(points, points)
    columns, values = nearest(lambda rows: distances[rows], 600, 5)
    np.testing.assert_array_equal(columns, distances.argsort(axis=1)[:, :5])
    np.testing.assert_array_equal(values, np.sort(distances, axis=1)[:, :5])


def test_a_point_is_not_its_own_neighbour():
    points = np.random.default_rng(0).normal(size=(333, 3))
    distances = cdist(points, points, "sqeuclidean")
    columns, values = nearest_rows(points, None, 2)
    np.testing.assert_array_equal(columns, distances.argsort(axis=1)[:, 1:3])
    np.testing.assert_allclose(values, np.sort(distances, axis=1)[:, 1:3])
    assert np.array_equal(nearest_rows(points[:9], points, 1)[0][:, 0], np.arange(9))
