"""How often the risk score is called informative in simulated cohorts whose design predicts death.

python -m benchmarks.risk_designs
"""

import numpy as np
import pandas as pd

from omigraph.classify.validation.design import Design
from omigraph.core.randomness import generator
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.preprocessor import Preprocessor
from omigraph.statistics.risk.groups import risk_tables

DESIGNS = ("duplicates", "repeated visits", "matched pairs", "site", "age", "missing view")
SAMPLES, FEATURES, SEEDS = 160, 80, 40


def verdict(design: str, seed: int, signal: float, permutations: int = 199) -> pd.Series:
    """The views' row of `concordance`. With a `signal` of 0, the values add nothing."""
    rng = generator(seed, design)
    half, ids = np.arange(SAMPLES) // 2, [f"s{number:03}" for number in range(SAMPLES)]
    person = half if design in ("duplicates", "repeated visits") else np.arange(SAMPLES)
    danger, luck = rng.normal(size=SAMPLES)[person], rng.exponential(size=SAMPLES)[person]
    values = rng.normal(size=(SAMPLES, FEATURES))[person]
    values += signal * np.outer(danger, rng.normal(size=FEATURES))
    table = pd.DataFrame({"person": person.astype(str)}, ids)
    hazard, shared, removed = 1.5 * signal * danger, rng.normal(size=FEATURES), ()
    if design == "repeated visits":
        values += rng.normal(size=values.shape)
    elif design == "matched pairs":
        table["pair"], removed = half.astype(str), ("pair",)
        hazard += 1.5 * rng.normal(size=SAMPLES)[half]
        values += rng.normal(size=values.shape)[half]
    elif design == "site":
        site = rng.random(SAMPLES) < 0.5
        table["site"], removed = np.where(site, "a", "b"), ("site",)
        hazard += 2 * site
        values = values * (1 + site[:, None]) + np.outer(site, shared)
    elif design == "age":
        table["age"], removed = rng.normal(size=SAMPLES), ("age",)
        hazard += np.maximum(table["age"].to_numpy(), 0) * 1.5
        values += np.outer(np.maximum(table["age"], 0), shared)
    views = {"rna": pd.DataFrame(values, ids)}
    if design == "missing view":
        biopsied = rng.random(SAMPLES) < 0.5
        hazard += 2 * biopsied
        views["rna"] += np.outer(biopsied, shared)
        views["biopsy"] = pd.DataFrame(rng.normal(size=values.shape), ids)[biopsied]
    table["time"], table["event"] = luck / np.exp(hazard), (rng.random(SAMPLES) < 0.8)[person]
    prepared = Preprocessor(regress_out=removed).fit(Dataset(views, table)).views_
    known = Design.of(prepared, table, table["person"] if design == "repeated visits" else None)
    return risk_tables(prepared, table, None, permutations, seed, known)["concordance"].iloc[0]


if __name__ == "__main__":
    for name in DESIGNS:
        for size in (0, 1):
            runs = pd.DataFrame(verdict(name, seed, size) for seed in range(SEEDS))
            print(
                f"{name}, signal {size}: informative in {runs['informative'].sum()} of {SEEDS}, "
                f"concordance {runs['concordance'].mean():.3f}"
            )
