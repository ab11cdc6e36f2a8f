"""python -m benchmarks.leakage [FOLDS REPEATS [DESIGN...]]: does a design pass for a finding?

Each design is simulated over noise, where `informative` should be false, and with a planted
signal, where it should be true.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from omigraph import Dataset, cross_validate
from omigraph.core.randomness import generator

SEEDS, MARKERS = 40, 20
Rng = np.random.Generator


def dataset(views: dict, y: np.ndarray, options: dict | None = None, **columns: object) -> Dataset:
    """Every view has the `options`, and is adjusted for the `columns` unless they say otherwise."""
    ids = np.char.mod("s%04d", np.arange(len(y)))
    frames = {name: pd.DataFrame(values, ids).dropna(how="all") for name, values in views.items()}
    table = pd.DataFrame({"y": np.where(y, "case", "control"), **columns}, ids)
    own = {"regress_out": list(columns), **(options or {})}
    return Dataset(frames, table, dict.fromkeys(frames, own))


def noise(rng: Rng, y: np.ndarray, width: int, signal: bool) -> np.ndarray:
    """Standard normal values; with a `signal`, cases lie one deviation higher in MARKERS."""
    return rng.normal(signal * np.outer(y, np.arange(width) < MARKERS))


def mutations(rng: Rng, y: np.ndarray, signal: bool) -> np.ndarray:
    rates = 0.02 + 0.25 * signal * np.outer(y, np.arange(500) < MARKERS)
    return (rng.random(rates.shape) < rates).astype(float)


def agreeing(rng: Rng, y: np.ndarray, share: float) -> np.ndarray:
    """Two sites, of which the first has that share of the cases and the second of the controls."""
    return np.where((rng.random(len(y)) < share) == y, "north", "south")


def genotypes(rng: Rng, y: np.ndarray, ancestry: np.ndarray, signal: bool) -> np.ndarray:
    """4,000 SNPs, whose frequencies drift between two populations (Fst about 0.03)."""
    frequencies = rng.uniform(0.2, 0.6, 4000) + np.outer(ancestry - 0.5, rng.normal(0, 0.16, 4000))
    frequencies += 0.3 * signal * np.outer(y, np.arange(4000) < MARKERS)
    return rng.binomial(2, frequencies.clip(0.02, 0.98)).astype(float)


def halves(n: int) -> np.ndarray:
    return np.arange(n) % 2 == 1


def matched_pairs(rng: Rng, signal: bool) -> Dataset:
    y, pair = halves(120), np.arange(120) // 2
    values = noise(rng, y, 300, signal) + rng.normal(0, 0.7, (60, 300))[pair]
    return dataset({"a": values}, y, pair=pair.astype(str))


def mutations_by_site(rng: Rng, signal: bool) -> Dataset:
    y = halves(200)
    return dataset({"a": mutations(rng, y, signal)}, y, site=agreeing(rng, y, 0.9))


def site_scale(rng: Rng, signal: bool) -> Dataset:
    y = halves(400)
    site = agreeing(rng, y, 0.75)
    spread = np.where(site == "north", 1.5, 1)[:, None]
    return dataset({"a": noise(rng, y, 116, signal) * spread}, y, site=site)


def given_components(rng: Rng, signal: bool) -> Dataset:
    """Ten principal components from another program are regressed out."""
    y = halves(300)
    values = genotypes(rng, y, agreeing(rng, y, 0.7) == "north", signal)
    centred = values - values.mean(axis=0)
    leading = np.linalg.eigh(centred @ centred.T)[1][:, -10:]
    columns = {f"PC{number}": column for number, column in enumerate(leading.T)}
    return dataset({"snp": values}, y, {"kind": "genotype"}, **columns)


def stratified(rng: Rng, signal: bool, **options: int) -> Dataset:
    y = halves(300)
    values = genotypes(rng, y, agreeing(rng, y, 0.75) == "north", signal)
    return dataset({"snp": values}, y, {"kind": "genotype", **options})


def view_of_cases(rng: Rng, signal: bool) -> Dataset:
    y = halves(200)
    second = noise(rng, y, 100, False)
    second[rng.random(200) > np.where(y, 0.95, 0.1)] = np.nan
    return dataset({"a": noise(rng, y, 100, signal), "b": second}, y)


def duplicates(rng: Rng, signal: bool, error: float = 0) -> Dataset:
    y, order = halves(60), rng.permutation(120) % 60
    return dataset({"a": rng.normal(noise(rng, y, 200, signal)[order], error)}, y[order])


def spread_by_age(rng: Rng, signal: bool) -> Dataset:
    """The young and the old are both more often cases and more variable."""
    age = rng.normal(50, 10, 240)
    y = abs(age - 50) + rng.normal(0, 4, 240) > 7
    return dataset(
        {"a": noise(rng, y, 100, signal) * (0.7 + abs(age - 50) / 20)[:, None]}, y, age=age
    )


def crossed_batches(rng: Rng, signal: bool) -> Dataset:
    """Neither site nor sex tells the class or moves the values, but their combination does both."""
    y, sex = halves(200), rng.random(200) < 0.5
    site = agreeing(rng, y == sex, 0.85)
    values = noise(rng, y, 100, signal) + np.outer(
        (site == "north") == sex, rng.normal(0, 0.5, 100)
    )
    return dataset({"a": values}, y, site=site, sex=np.where(sex, "female", "male"))


def unknown_site(rng: Rng, signal: bool) -> Dataset:
    """The site that has most of the cases left its name blank."""
    y = halves(200)
    blank = agreeing(rng, y, 0.8) == "north"
    site = pd.Series(rng.choice(["east", "west"], 200)).mask(blank).to_numpy()
    values = noise(rng, y, 100, signal) + np.outer(blank, rng.normal(0, 0.5, 100))
    return dataset({"a": values}, y, site=site)


def small_plates(rng: Rng, signal: bool) -> Dataset:
    """Twenty plates of ten samples, most of one class, each with its own mutation rate."""
    plate = np.arange(200) // 10
    y = rng.random(200) < np.where(plate % 2, 0.85, 0.15)
    extra = rng.random((200, 500)) < rng.uniform(0, 0.04, 20)[plate, None]
    return dataset({"a": np.maximum(mutations(rng, y, signal), extra)}, y, plate=plate.astype(str))


def resequenced(rng: Rng, signal: bool) -> Dataset:
    """Each library is read again at three times the depth, which `log1p` leaves as an offset."""
    y = halves(50)
    rates = np.exp(rng.normal(5, 1, 200) + noise(rng, y, 200, signal) / 2)
    counts = rng.poisson(np.vstack([rates, 3 * rates])).astype(float)
    return dataset({"a": counts}, np.tile(y, 2), {"transform": "log1p"})


def age_by_sex(rng: Rng, signal: bool) -> Dataset:
    """Age moves the values and the risk, in opposite directions in women and men."""
    age, sex = rng.normal(size=160), rng.choice([-1, 1], 160)
    y = rng.logistic(2.5 * age * sex) > 0
    values = noise(rng, y, 100, signal) + np.outer(age * sex, rng.normal(size=100))
    return dataset({"a": values}, y, age=50 + 10 * age, sex=sex.astype(str))


def patchy_site(rng: Rng, signal: bool) -> Dataset:
    """Three samples in ten lack their site, at random."""
    y = halves(160)
    site = agreeing(rng, y, 0.8)
    values = noise(rng, y, 100, signal) + np.outer(site == "north", rng.normal(size=100))
    return dataset({"a": values}, y, site=np.where(rng.random(160) < 0.3, None, site))


DESIGNS: dict[str, Callable[[Rng, bool], Dataset]] = {
    "matched pairs": matched_pairs,
    "2% mutations, site agrees in 90%": mutations_by_site,
    "a site with 1.5 times the spread": site_scale,
    "ten given components": given_components,
    "ancestry, not adjusted for": stratified,
    "ancestry: 10": lambda rng, signal: stratified(rng, signal, ancestry=10),
    "a view that cases have": view_of_cases,
    "every sample twice": duplicates,
    "technical replicates": lambda rng, signal: duplicates(rng, signal, 0.5),
    "spread that bends with age": spread_by_age,
    "site crossed with sex": crossed_batches,
    "a site left blank": unknown_site,
    "twenty small plates": small_plates,
    "noisy replicates": lambda rng, signal: duplicates(rng, signal, 0.8),
    "libraries read again": resequenced,
    "age crossed with sex": age_by_sex,
    "site missing for 30%": patchy_site,
}


def trial(design: str, signal: bool, seed: int, method: str = "gssl", **settings: int) -> pd.Series:
    """The verdict on one simulated cohort, with its balanced accuracy."""
    data = DESIGNS[design](generator(seed, design), signal)
    tables = cross_validate(
        data, "y", method, random_state=seed, n_jobs=1, signature_size=0, **settings
    )
    return tables["verdict"].assign(score=tables["scores"]["value"][1]).iloc[0]


if __name__ == "__main__":
    folds, repeats = map(int, sys.argv[1:3] or (10, 3))
    print("design", "signal", "informative", "balanced accuracy", "design only", "gain", sep="\t")
    for name in sys.argv[3:] or DESIGNS:
        for planted in (False, True):
            trials = (trial(name, planted, s, folds=folds, repeats=repeats) for s in range(SEEDS))
            means = pd.DataFrame(trials)[["informative", "score", "design_only", "gain"]].mean()
            print(name, planted, *means.round(3), sep="\t", flush=True)
