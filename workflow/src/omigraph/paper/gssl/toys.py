"""The paper's simulated toy data, and the one way in which methods are run on such matrices."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.core.settings import from_config
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared

DEFAULT = "gssl"
PUBLISHED = "gssl_paper"
NO_T_TEST = {"selection": {"p_value": 1}}


def two_spirals(noise: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Algorithm 2: 100 points on each of two spirals of 540 degrees, and their classes."""
    y = np.repeat([0, 1], 100)
    angle = np.radians(540) * np.sqrt(rng.random(len(y)))
    arms = np.column_stack([-np.cos(angle), np.sin(angle)]) * (angle * (1 - 2 * y))[:, None]
    return arms + noise * rng.random(arms.shape), y


def three_views(snr: float, rng: np.random.Generator) -> tuple[list[np.ndarray], np.ndarray]:
    """Three 120 x 1,200 views with Gaussian noise at `snr` decibels, and the classes.

    A view has 400 explanatory columns, 600 of zeros, 150 correlated with another view's and 50
    that all share. The subjects are the highest and the lowest 5% of 1,200 by the explanatory sum.
    """
    explanatory = rng.standard_normal((3, 1200, 400), np.float32)
    order = np.argsort(explanatory.sum(axis=(0, 2)))
    kept = explanatory[:, np.r_[order[:60], order[-60:]]]
    pairs, common = rng.standard_normal((3, 120, 150)), rng.standard_normal((120, 50))
    pairs = (pairs + np.roll(pairs, 1, axis=0)) / np.sqrt(2)
    clean = [np.hstack([kept[v], np.zeros((120, 600)), pairs[v], common]) for v in range(3)]
    noisy = [x + rng.normal(0, x.std() * 10 ** (-snr / 20), x.shape) for x in clean]
    return noisy, np.repeat([0, 1], 60)


def experiment(
    method: str,
    matrices: list[np.ndarray],
    y: np.ndarray,
    settings: Mapping[str, Any],
    **design: int,
) -> Experiment:
    """The default gets z-scores, as in a run. The others, like the paper, scale no feature."""
    samples, views = _numbered(len(y)), []
    for number, values in enumerate(matrices, 1):
        name, features = f"view {number}", _numbered(values.shape[1])
        if method == DEFAULT:
            views.append(prepare(View(name, samples, features, values), {"transform": "none"}))
        else:
            centred = values - values.mean(axis=0)
            scaled = (centred / centred.std()).astype(np.float32)
            views.append(Prepared(name, "continuous", samples, features, scaled))
    return Experiment(
        method,
        views,
        from_config(ClassifySettings, settings),
        Study.of(pd.Series(y, samples), None, None, None, **design),
    )


def error(held: pd.DataFrame) -> float:
    """The percentage of wrong predictions."""
    return 100 * float((held["label"] != held["predicted"]).mean())


def _numbered(count: int) -> np.ndarray:
    return np.array([f"{number:04}" for number in range(count)])
