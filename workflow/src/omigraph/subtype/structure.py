"""Are there clusters at all? A rotation test (Langsrud 2005) against one Gaussian cloud.

Mixing the samples by a random rotation keeps every mean and every correlation, within and between
views, and turns any clusters into one cloud. If the data are one Gaussian cloud, of whatever
covariance, they are as likely as any of their rotations, so the test is exact.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage

from omigraph.graphs.spectral import leading_eigenpairs, unit_rows
from omigraph.parallel import thread_map
from omigraph.preprocessing.prepared import Prepared, all_samples
from omigraph.randomness import generator, subsample

SAMPLES = 600
COMPONENTS = 10
DRAWS = 199
ALPHA = 0.01
FEWEST = 10


def structure_test(views: Sequence[Prepared], seed: int = 0, draws: int = DRAWS) -> pd.DataFrame:
    """One row, with the verdict and a sentence that explains it."""
    samples = all_samples(views)
    samples = samples[subsample(len(samples), SAMPLES)]
    n = len(samples)
    gram = np.zeros((n, n))
    for view in views:
        view = view.only(samples)
        rows = np.searchsorted(samples, view.samples)
        values = view.values - view.values.mean(axis=0)
        gram[np.ix_(rows, rows)] += values @ values.T / values.shape[1]
    variances, vectors = leading_eigenpairs(gram, min(COMPONENTS, n - 1))
    spread = np.sqrt(np.maximum(variances, 0))

    def rotated(draw: int) -> np.ndarray:
        noise = generator(seed, "rotation", draw).standard_normal(vectors.shape)
        return np.linalg.qr(noise - noise.mean(axis=0))[0]

    def looseness(frame: np.ndarray) -> np.ndarray:
        heights = linkage(unit_rows(frame * spread), "ward")[:, 2] ** 2
        return np.log(heights.cumsum()[::-1][1:10] / heights.sum() + 1e-12)

    curves = np.array(
        [looseness(vectors), *thread_map(lambda d: looseness(rotated(d)), range(draws))]
    )
    scores = ((curves.mean(axis=0) - curves) / (curves.std(axis=0) + 1e-12)).max(axis=1)
    p = np.mean(scores >= scores[0])
    verdict = "clusters" if p <= ALPHA else "no clusters"
    note = f"The samples form {'tighter' if p <= ALPHA else 'no tighter'} groups than one cloud."
    row = {"verdict": verdict, "p": p, "statistic": scores[0], "draws": draws, "samples": n}
    return pd.DataFrame([{**row, "note": note}])
