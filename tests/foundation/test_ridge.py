import numpy as np
import pytest
from sklearn.linear_model import Ridge as Reference

from omigraph.core.ridge import Ridge


@pytest.mark.parametrize("width", [8, 70])
def test_coefficients_and_left_out_values_equal_scikit_learn(width):
    rng = np.random.default_rng(width)
    design, targets = rng.normal(size=(25, width)), rng.normal(size=(25, 2))
    ridge, reference = Ridge(design, 3.0), Reference(3.0, fit_intercept=False)
    coefficients = ridge.coefficients(targets)
    assert np.allclose(coefficients, reference.fit(design, targets).coef_.T)
    refitted = [
        reference.fit(design[rest], targets[rest]).predict(design[~rest])[0]
        for rest in ~np.eye(25, dtype=bool)
    ]
    assert np.allclose(ridge.left_out(targets, coefficients), refitted)


def test_a_kernel_as_design_and_penalty_gives_kernel_ridge():
    rng = np.random.default_rng(0)
    points, targets = rng.normal(size=(30, 60)), rng.normal(size=(30, 2))
    kernel = points @ points.T / 60
    expected = np.linalg.solve(kernel + 0.3 * np.eye(30), targets)
    assert np.allclose(Ridge(kernel, 0.3 * kernel).coefficients(targets), expected)


def test_a_penalty_below_rounding_still_fits_a_design_of_low_rank():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(300, 3)) @ rng.normal(size=(3, 200)) + 1
    targets = design[:, :2]
    assert np.allclose(design @ Ridge(design, 1e-14).coefficients(targets), targets)
