"""Simulated classes that lie along curves: the default GSSL against the published one."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from omigraph.classify.splits import label_share
from omigraph.classify.validation.folds import held_out
from omigraph.core.randomness import generator
from omigraph.paper.gssl.toys import DEFAULT, NO_T_TEST, PUBLISHED, error, experiment, two_spirals


def two_rings(noise: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    y, angle = np.arange(400) % 2, rng.uniform(0, 2 * np.pi, 400)
    radius = 1 + y + rng.normal(0, noise, 400)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), y


# The generator, its levels of noise, and the shares of labels.
SHAPES = {
    "spirals": (two_spirals, (0.5, 1, 2, 3), (0.1, 0.25, 0.8)),
    "rings": (two_rings, (0.05, 0.15), (0.02, 0.1)),
}
METHODS = {
    "gssl": (DEFAULT, {}),
    "gssl_paper": (PUBLISHED, NO_T_TEST),
    "connected": (PUBLISHED, {**NO_T_TEST, "graph": {"bandwidth": "connected", "factor": 1}}),
}


def accuracies(datasets: Iterable[int]) -> pd.DataFrame:
    """Percent right by shape, share of labels and noise. Datasets 0 to 9 guided the design."""
    rows = []
    for number in datasets:
        for shape, (draw, levels, shares) in SHAPES.items():
            for noise in levels:
                points, y = draw(noise, generator(0, "spirals", number))
                for name, (method, settings) in METHODS.items():
                    trial = experiment(method, [points], y, settings)
                    for share in shares:
                        held = held_out(
                            trial.learner, trial.study, label_share(y, share, [number], 0)
                        )
                        rows.append((shape, share, noise, name, 100 - error(held)))
    table = pd.DataFrame(rows, columns=["shape", "labelled", "noise", "method", "accuracy"])
    return table.pivot_table("accuracy", ["shape", "labelled", "noise"], "method")
