"""The default estimators, preprocessing included, on simulated cohorts of three views.

The peers get the concatenated views; for LabelSpreading and Ward, scaling is part of the work.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale
from sklearn.semi_supervised import LabelSpreading

from benchmarks.speed.case import Case
from omigraph import GSSL, FHClust
from omigraph.core.parallel import thread_count
from omigraph.simulate import SimulatedCohort, cohort

SUBTYPES = 4


def simulated(samples: int) -> SimulatedCohort:
    return cohort(samples, SUBTYPES, dict.fromkeys("abc", 2000), missing=0, labelled=0.1)


def fhclust(given: SimulatedCohort) -> pd.Series:
    return FHClust(n_jobs=thread_count()).fit(given.views).labels_


def gssl(given: SimulatedCohort) -> pd.Series:
    return GSSL(n_jobs=thread_count()).fit(given.views, given.samples["label"]).transduction_


def ward(given: SimulatedCohort) -> np.ndarray:
    return AgglomerativeClustering(SUBTYPES).fit_predict(_concatenated(given))


def label_spreading(given: SimulatedCohort) -> np.ndarray:
    y = pd.factorize(given.samples["label"])[0]
    return LabelSpreading("knn", n_jobs=-1).fit(_concatenated(given), y).transduction_


def _concatenated(given: SimulatedCohort) -> np.ndarray:
    return scale(np.hstack(list(given.views.values())), copy=False)


def agree(ours: pd.Series, theirs: np.ndarray) -> bool:
    return bool(adjusted_rand_score(ours, theirs) > 0.9)


CASES = [
    Case(
        f"{work}, {samples:,} x 3 x 2,000",
        peer,
        required,
        partial(simulated, samples),
        *sides,
        agree,
    )
    for work, peer, sides, sizes in (
        ("FHClust().fit", "scikit-learn Ward", (fhclust, ward), {200: 0, 4000: 5}),
        ("GSSL().fit", "scikit-learn LabelSpreading", (gssl, label_spreading), {200: 0, 4000: 3}),
    )
    for samples, required in sizes.items()
]
