"""Subtyping on simulated cohorts, where the truth is known."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from omigraph import Preprocessor
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.structure import structure_test

SAMPLES = 200
WIDTHS = (300, 200, 100)
SEEDS = 20
SHIFTS = {"clear": 2.5, "faint": 1.5}
Noise = Callable[[np.random.Generator], list[np.ndarray]]


def factors(count: int, strength: float, shared: bool = True) -> Noise:
    """Gaussian noise whose features follow a few factors, the same in each view if `shared`."""

    def draw(rng: np.random.Generator) -> list[np.ndarray]:
        scores = rng.standard_normal((len(WIDTHS), SAMPLES, count))
        return [
            rng.standard_normal((SAMPLES, width))
            + scores[0 if shared else view] @ rng.normal(0, strength, (count, width))
            for view, width in enumerate(WIDTHS)
        ]

    return draw


def chain(rng: np.random.Generator) -> list[np.ndarray]:
    """Neighbouring features correlate at 0.8."""
    return [lfilter([0.6], [1, -0.8], rng.standard_normal((SAMPLES, width))) for width in WIDTHS]


NOISES = {
    "independent": factors(0, 0),
    "chain": chain,
    "1 shared factor": factors(1, 0.5),
    "5 shared factors": factors(5, 0.4),
    "5 factors per view": factors(5, 0.4, shared=False),
}


def planted(noise: str, k: int, shift: float, seed: int) -> tuple[list[Prepared], np.ndarray]:
    """k equal groups, each of which shifts a fifth of the features up or down."""
    rng, truth = generator(seed, "planted", noise, k), np.arange(SAMPLES) % k
    frames, ids = {}, [f"sim{row:03}" for row in range(SAMPLES)]
    for view, values in enumerate(NOISES[noise](rng)):
        shifts = rng.choice([-shift, 0, shift], (k, values.shape[1]), p=[0.1, 0.8, 0.1])
        frames[str(view)] = pd.DataFrame(values + shifts[truth], ids)
    return Preprocessor().fit(frames).views_, truth


def truth_found(seed: int) -> pd.DataFrame:
    """Shares of SEEDS cohorts with the right verdict, and with the right k among 2 to 6."""
    rows = []
    for noise in NOISES:
        for number in range(seed * SEEDS, (seed + 1) * SEEDS):
            row: dict[str, Any] = {"noise": noise}
            null = structure_test(planted(noise, 1, 0, number)[0])
            row["none, called so"] = null.at[0, "verdict"] == "no clusters"
            for name, shift in SHIFTS.items():
                views, _ = planted(noise, k := 2 + number % 5, shift, number)
                row[f"{name}, called so"] = structure_test(views).at[0, "verdict"] == "clusters"
                for method in ("fhclust", "nemo"):
                    row[f"{name}, k by {method}"] = (
                        SubtypeSettings().subtyper(method).cluster(views).k == k
                    )
            rows.append(row)
    return pd.DataFrame(rows).groupby("noise", sort=False).mean()


def recovery(methods: Sequence[str], seed: int) -> pd.DataFrame:
    """Each method's ARI with 2, 3 and 4 clear groups in independent noise; it chooses k."""
    found: dict[int, dict[str, float]] = {}
    for k in (2, 3, 4):
        views, truth = planted("independent", k, SHIFTS["clear"], seed)
        found[k] = {
            m: adjusted_rand(SubtypeSettings().subtyper(m).cluster(views).labels, truth)
            for m in methods
        }
    return pd.DataFrame(found)
