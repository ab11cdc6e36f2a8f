"""Subtyping on simulated cohorts, where the truth is known."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from omigraph import NEMO, FHClust, Preprocessor
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.settings import SubtypeSettings

SAMPLES = 200
WIDTHS = (300, 200, 100)
SEEDS = 20
SHIFTS = {"clear": 2.5, "faint": 1.5}
NO_GROUPS = (
    "Gaussian",
    "factors",
    "gradient",
    "log-normal",
    "heavy-tailed",
    "counts",
    "0/1",
    "bent gradient",
)
Design = tuple[list[np.ndarray], np.ndarray]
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


def without_groups(kind: str, seed: int) -> dict[str, pd.DataFrame]:
    """One or three views of 40 to 500 samples. The non-Gaussian clouds have 1 to 5 factors."""
    rng = generator(seed, "no groups", kind)
    n, count = (40, 100, 200, 500)[seed % 4], (1, 3, 5)[seed % 3]
    scores, gradient = rng.standard_normal((n, count)), rng.uniform(-1.7, 1.7, (n, 1))
    spread = np.sqrt(3 / rng.chisquare(3, (n, 1)))

    def view(width: int) -> np.ndarray:
        noise, means = rng.standard_normal((n, width)), rng.normal(0, 1.5, width)
        cloud = noise + scores @ rng.normal(0, 0.7, (count, width))
        return {
            "Gaussian": noise,
            "factors": cloud,
            "gradient": noise + gradient * means,
            "bent gradient": noise + 3 * np.exp(-2 * (gradient - means) ** 2),
            "log-normal": np.exp(cloud) - 1,
            "heavy-tailed": cloud * spread,
            "counts": np.log1p(rng.poisson(np.exp(0.6 * cloud + means))),
            "0/1": cloud > cloud.std(axis=0) * rng.uniform(0, 2.2, width),
        }[kind]

    return _frames([view(width) for width in (150, 80, 60)[: 1 + 2 * (seed // 4 % 2)]])


def _shifted(rng: np.random.Generator, truth: np.ndarray, width: int, size: float) -> np.ndarray:
    """Noise, in which each group shifts a fifth of the features by `size`."""
    shifts = rng.choice([-size, 0, size], (truth.max() + 1, width), p=[0.1, 0.8, 0.1])
    return rng.standard_normal((len(truth), width)) + shifts[truth]


def _continuum(rng: np.random.Generator, scores: np.ndarray, width: int, size: float) -> np.ndarray:
    return scores @ rng.normal(0, size, (scores.shape[1], width))


def in_one_view(rng: np.random.Generator) -> Design:
    truth, scores = np.repeat([0, 1], [160, 40]), rng.standard_normal((200, 3))
    others = [rng.normal(_continuum(rng, scores, 100, 0.7)) for _ in range(4)]
    return [_shifted(rng, truth, 100, 3), *others], truth


def few_far(rng: np.random.Generator) -> Design:
    truth, scores = np.repeat([0, 1], [194, 6]), rng.standard_normal((200, 3))
    return [_shifted(rng, truth, w, 3) + _continuum(rng, scores, w, 0.2) for w in WIDTHS], truth


def small_cohort(rng: np.random.Generator) -> Design:
    truth, scores = np.arange(40) % 2, rng.standard_normal((40, 3))
    return [_shifted(rng, truth, w, 2) + _continuum(rng, scores, w, 0.2) for w in WIDTHS], truth


def beside_two_loci(rng: np.random.Generator) -> Design:
    truth, loci = np.arange(200) % 3, rng.integers(-1, 2, (200, 2))
    copies = np.repeat(loci, 15, axis=1) + rng.normal(0, 0.15, (200, 30))
    return [_shifted(rng, truth, 1500, 0.7), copies], truth


def in_mutations(rng: np.random.Generator) -> Design:
    truth = np.arange(200) % 3
    return [_shifted(rng, truth, 200, 1.5) > 1.3, rng.standard_t(2, (200, 100))], truth


def nested(rng: np.random.Generator) -> Design:
    """The truth is the six subgroups; halving its numbers gives the three groups."""
    truth = np.arange(240) % 6
    return [_shifted(rng, truth // 2, w, 3) + _shifted(rng, truth, w, 1.5) for w in WIDTHS], truth


DESIGNS = {
    "160 and 40 in one view, beside four continua": in_one_view,
    "6 of 200 far from the rest": few_far,
    "Two groups in 40 samples": small_cohort,
    "Three faint groups beside two copy-number loci": beside_two_loci,
    "Three groups in 0/1 features beside heavy-tailed noise": in_mutations,
    "Three groups of two subgroups": nested,
}


def designed(draw: Callable[[np.random.Generator], Design], seed: int) -> Any:
    """The views as DataFrames, and the true groups."""
    views, truth = draw(generator(seed, draw.__name__))
    return _frames(views), truth


def _frames(views: Sequence[np.ndarray]) -> dict[str, pd.DataFrame]:
    ids = [f"sim{row:03}" for row in range(len(views[0]))]
    return {str(name): pd.DataFrame(values, ids, dtype=float) for name, values in enumerate(views)}


def false_gaps(seed: int, count: int = 100) -> pd.DataFrame:
    """The share of cohorts without groups that get a `distinct` split."""
    # Two clusters need only the root's test, and any distinct split follows one at the root.
    model, numbers = FHClust(max_clusters=2, n_jobs=1), range(seed, seed + count)
    found = {
        kind: [model.fit(without_groups(kind, number)).n_distinct_ > 1 for number in numbers]
        for kind in NO_GROUPS
    }
    return pd.DataFrame(found).mean().to_frame("distinct")


def truth_found(seed: int) -> pd.DataFrame:
    """Shares of SEEDS cohorts with the right number of subtypes and of distinct groups."""
    rows = []
    for number in range(seed, seed + SEEDS):
        cohorts = {name: designed(draw, number) for name, draw in DESIGNS.items()}
        cases = {name: (Preprocessor().fit(f).views_, t) for name, (f, t) in cohorts.items()}
        for noise, (name, shift) in product(NOISES, SHIFTS.items()):
            cases[f"2 to 6 {name} groups, {noise}"] = planted(noise, 2 + number % 5, shift, number)
        for name, (views, truth) in cases.items():
            found, k = FHClust().cluster(views), truth.max() + 1
            assert found.hierarchy
            ari, nemo = adjusted_rand(found.labels, truth), NEMO().cluster(views)
            rows.append((name, found.k == k, found.hierarchy.n_distinct == k, ari, nemo.k == k))
    table = pd.DataFrame(rows, columns=["design", "k", "distinct", "ari", "k by nemo"])
    return table.groupby("design", sort=False).mean()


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
