"""Fuzzification: each feature's z-scores as grades of membership in [0, 1].

The paper's text gives no parameters, so each function takes them from the feature itself.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit


def _ramp(values: np.ndarray, zero: np.ndarray, one: np.ndarray) -> np.ndarray:
    """The line through (zero, 0) and (one, 1), cut to [0, 1]; 1 where the two coincide."""
    grades = np.divide(values - zero, one - zero, out=np.ones_like(values), where=one != zero)
    return grades.clip(0, 1)


def _plateau(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """0 at a feature's least and greatest value, and 1 from `start` to `stop`."""
    rise, fall = _ramp(values, values.min(axis=0), start), _ramp(values, values.max(axis=0), stop)
    return np.minimum(rise, fall)


MEMBERSHIPS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "minmax": lambda z: _ramp(z, z.min(axis=0), z.max(axis=0)),
    "triangular": lambda z: _plateau(z, z.mean(axis=0), z.mean(axis=0)),
    "trapezoidal": lambda z: _plateau(z, *np.quantile(z, [0.25, 0.75], axis=0)),
    "gaussian": lambda z: np.exp(-z * z / 2),
    "sigmoid": expit,
}
