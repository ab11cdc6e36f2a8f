import numpy as np
import pytest

from omigraph.core.linalg import pca
from omigraph.core.parallel import threads


@pytest.mark.parametrize("shape", [(30, 8), (8, 30), (40, 9000), (900, 600), (600, 900)])
@pytest.mark.parametrize("centre", [True, False])
def test_pca_equals_the_svd_on_any_threads(shape, centre):
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(shape[0], 3)) * [5, 3, 2] @ rng.normal(size=(3, shape[1]))
    values = (factors + rng.normal(size=shape) + 2).astype(np.float32)
    with threads(1):
        found = pca(values, 3, centre=centre)
    centred = values - centre * values.mean(axis=0, dtype=float)
    left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    tolerance = 1e-4 * singular[0]
    assert np.allclose(abs(found.scores), abs(left[:, :3] * singular[:3]), atol=tolerance)
    assert np.allclose(found.squares, singular[:3] ** 2, rtol=1e-3)
    assert np.allclose(centred @ found.axes, found.scores, atol=tolerance)
    assert found.scores.dtype == found.axes.dtype == np.float32
    with threads(3):
        assert np.array_equal(pca(values, 3, centre=centre).scores, found.scores)


def test_components_past_the_rank_are_zero():
    found = pca(np.outer(np.arange(4.0), np.arange(9.0)), 20)
    assert found.scores.shape == (4, 4)
    assert np.allclose(found.scores[:, 1:], 0, atol=1e-5) and not found.axes[:, 1:].any()
