"""A simulated three-view cohort with known subtypes, for the demo, tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from omigraph.core.randomness import generator

FEATURES = {"expression": 600, "methylation": 500, "mirna": 150}


@dataclass(frozen=True)
class SimulatedCohort:
    """`views` have samples in rows. `samples` holds the true `subtype` and the annotations."""

    views: dict[str, pd.DataFrame]
    samples: pd.DataFrame


def cohort(
    samples: int = 240,
    subtypes: int = 4,
    features: dict[str, int] | None = None,
    effect: float = 1.0,
    missing: float = 0.01,
    labelled: float = 0.4,
    seed: int = 0,
) -> SimulatedCohort:
    """Subtypes of unequal size that differ in survival and stage, but not in sex or age.

    In each view a subtype shifts 8% of the features by about `effect` standard deviations, on top
    of noise and three factors unrelated to subtype. Given several views, each confuses one pair
    of subtypes, so that only together do they tell all apart. A view named `methylation` holds
    proportions.
    """
    rng = generator(seed, "simulated cohort")
    features = features or FEATURES
    shares = np.linspace(1.5, 1, subtypes)
    truth = rng.permutation(
        np.searchsorted(shares.cumsum(), np.linspace(0, shares.sum(), samples + 2)[1:-1])
    )
    ids = pd.Index(
        [f"sim{number + 1:0{len(str(samples))}}" for number in range(samples)], name="sample"
    )
    views = {}
    for position, (name, count) in enumerate(features.items()):
        shifts = (rng.random((subtypes, count)) < 0.08) * rng.choice(
            [-effect, effect], (subtypes, count)
        )
        if len(features) > 1 and subtypes > 2:
            shifts[position % subtypes] = shifts[(position + 1) % subtypes]
        values = rng.standard_normal((samples, count))
        values += shifts[truth]
        values += rng.standard_normal((samples, 3)) @ rng.normal(0, 0.12, (3, count))
        baseline = rng.standard_normal(count)
        values = expit(baseline + values / 2) if name == "methylation" else values + 8 + baseline
        if missing:
            values[rng.random(values.shape) < missing] = np.nan
        names = [f"{name[:4]}{number + 1:0{len(str(count))}}" for number in range(count)]
        views[name] = pd.DataFrame(values, ids, names, copy=False)
    return SimulatedCohort(views, _annotations(truth, subtypes, labelled, rng).set_axis(ids))


def _annotations(
    truth: np.ndarray, subtypes: int, labelled: float, rng: np.random.Generator
) -> pd.DataFrame:
    n = len(truth)
    severity = truth / max(subtypes - 1, 1)
    age = rng.normal(61, 10, n).round()
    death = rng.exponential(2600 / np.exp(1.4 * severity + 0.02 * (age - 61)))
    follow_up = rng.uniform(400, 3600, n)
    stage = np.digitize(1.2 * severity + rng.standard_normal(n), [-0.2, 0.7, 1.6])
    names = pd.Series([f"type {chr(ord('A') + number)}" for number in truth])
    return pd.DataFrame(
        {
            "subtype": names,
            "label": names.where(rng.random(n) < labelled),
            "time": np.ceil(np.minimum(death, follow_up)),
            "event": (death <= follow_up).astype(int),
            "age": age,
            "sex": rng.choice(["female", "male"], n),
            "stage": pd.Series(np.array(["I", "II", "III", "IV"])[stage]).where(
                rng.random(n) > 0.05
            ),
        }
    )
