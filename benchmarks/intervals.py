"""python -m benchmarks.intervals: do the 95% intervals and the paired test keep their promise?

Ridge is cross-validated on 60 simulated samples, and its interval is held against its score on
2,000 more. The paired test compares two views that are equally good, so any finding is false.
"""

import numpy as np
import pandas as pd

from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.scoring import scores
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import paired
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.preprocessing.prepare import prepare

SMALL, NEW, FEATURES = 60, 2000, 20


def trial(shift: float, seed: int) -> dict[str, bool]:
    """Whether each metric's interval covers the truth, and whether the paired p is under 0.05."""
    rng, ids = generator(seed, "intervals"), np.char.mod("%04d", np.arange(SMALL + NEW))
    cases = pd.Series(rng.random(len(ids)) < 1 / 3, ids)
    signal = shift * np.outer(cases, np.arange(FEATURES) < 8)
    views = [prepare(View(name, ids, ids[:FEATURES], rng.normal(signal))) for name in "ab"]
    small = Study.of(cases.iloc[:SMALL])
    whole = Study.of(cases, split=pd.Series(["train"] * SMALL + ["test"] * NEW, ids))
    truth = scores(Experiment("ridge", views[:1], ClassifySettings(), whole).held_out(), whole)[
        "value"
    ]
    first, second = (
        Experiment("ridge", [v.only(ids[:SMALL])], ClassifySettings(), small).held_out()
        for v in views
    )
    found = scores(first, small).dropna()
    covered = truth[found.index].between(found["low"], found["high"])
    false_finding = paired(first, second, small)["p"] < 0.05
    return {**covered.set_axis(found["metric"]), "false_findings": false_finding}


def rates(shift: float, trials: int) -> pd.Series:
    return pd.DataFrame(trial(shift, seed) for seed in range(trials)).mean()


if __name__ == "__main__":
    print(pd.DataFrame({f"shift {shift}": rates(shift, 400) for shift in (0, 0.7, 1.3)}).T)
