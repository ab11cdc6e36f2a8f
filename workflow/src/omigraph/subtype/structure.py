"""Are there clusters at all? A test against one cloud with the data's own correlations.

The samples are placed along their leading principal axes. Each null dataset is a Gaussian cloud
with just the same shape, and the statistic asks how much tighter Ward's groups are in the data.
Only a sample's direction from the centre counts, so heavy tails and outliers are not clusters.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage

from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator, subsample
from omigraph.graphs.spectral import leading_eigenpairs, unit_rows
from omigraph.preprocessing.prepared import Prepared, all_samples

SAMPLES = 600
FEWEST = 20
COMPONENTS = 10
MOST_GROUPS = 10
DRAWS = 199
ALPHA = 0.01
SHAPE_ROUNDS = 8
NOTES = {
    "clusters": "The samples form tighter groups than one cloud with the same correlations.",
    "no clusters": "The samples form no tighter groups than one cloud with the same correlations.",
    "not tested": f"The test needs {FEWEST} samples in a view that is not binary or a network.",
}


def structure_test(views: Sequence[Prepared], seed: int = 0, draws: int = DRAWS) -> pd.DataFrame:
    """One row, with the verdict and a sentence that explains it."""
    graded = list(filter(_is_graded, views))
    block = _complete_block(graded) if graded else []
    samples = len(block[0].samples) if block else 0
    verdict, p, statistic = "not tested", np.nan, np.nan
    if samples >= FEWEST and (scores := _leading_scores(block)).size:
        tightness = _tightness(scores, seed, draws)
        p, statistic = np.mean(tightness >= tightness[0]), tightness[0]
        verdict = "clusters" if p <= ALPHA else "no clusters"
    row = {"verdict": verdict, "p": p, "statistic": statistic, "draws": draws, "samples": samples}
    return pd.DataFrame([row | {"note": NOTES[verdict], "views": ", ".join(v.name for v in block)}])


def _is_graded(view: Prepared) -> bool:
    """Sparse 0/1 tables and networks are far from Gaussian even where they are pure noise."""
    if view.kind != "continuous":
        return view.kind == "genotype"
    values = view.values[:SAMPLES]
    return bool(np.mean((values == values.min(axis=0)) | (values == values.max(axis=0))) < 0.9)


def _tightness(scores: np.ndarray, seed: int, draws: int) -> np.ndarray:
    """For the data and then each cloud, the largest z-score over the numbers of groups."""
    white, spreads = _whitened(scores)

    def null(draw: int) -> np.ndarray:
        cloud = generator(seed, "cloud", draw).standard_normal(scores.shape)
        return _looseness(_whitened(cloud)[0] * spreads)

    curves = np.array([_looseness(white * spreads), *thread_map(null, range(draws))])
    return ((curves.mean(axis=0) - curves) / (curves.std(axis=0) + 1e-12)).max(axis=1)


def _complete_block(views: Sequence[Prepared]) -> list[Prepared]:
    """The views and samples that fill the most cells. Gaps would look like clusters."""
    samples = all_samples(views)
    present = np.column_stack([np.isin(samples, view.samples) for view in views])
    best = max(
        np.unique(present, axis=0)[::-1],
        key=lambda pattern: present[:, pattern].all(axis=1).sum() * pattern.sum(),
    )
    samples = samples[present[:, best].all(axis=1)]
    samples = samples[subsample(len(samples), SAMPLES)]
    return [view.only(samples) for view, used in zip(views, best, strict=True) if used]


def _leading_scores(views: Sequence[Prepared]) -> np.ndarray:
    """The samples along axes on which each view, and each sample, has had the same say."""
    products = np.zeros((len(views[0].samples),) * 2)
    for view in views:
        values = (view.values - np.median(view.values, axis=0)).astype(float)
        own = values @ values.T
        products += own / (np.median(own.diagonal()) or own.trace() / len(own) or 1)
    lengths = np.sqrt(products.diagonal() + 1e-12)
    count = min(COMPONENTS, len(products) // 5)
    variances, vectors = leading_eigenpairs(products / lengths / lengths[:, None], count)
    varying = variances > 1e-6 * max(variances[0], 1)
    return lengths[:, None] * vectors[:, varying] * np.sqrt(variances[varying])


def _whitened(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A round cloud about 0, and the spreads that give it back its shape.

    Far samples are weighted down, as in fitting a Cauchy distribution.
    """
    weights, dimensions = np.ones((len(scores), 1)), scores.shape[1]
    for _ in range(SHAPE_ROUNDS):
        centred = scores - (weights * scores).sum(axis=0) / weights.sum()
        variances, axes = np.linalg.eigh((weights * centred).T @ centred / weights.sum())
        spreads = np.sqrt(np.maximum(variances, 0) + 1e-12)
        white = centred @ axes / spreads
        weights = (dimensions + 1) / (1 + np.square(white).sum(axis=1, keepdims=True))
    return white, spreads


def _looseness(points: np.ndarray) -> np.ndarray:
    """The log of the share of variance left within Ward's groups, for 2 groups and more.

    A constant coordinate keeps distances from the centre in play where one axis dominates.
    """
    lift = 0.5 * np.median(np.linalg.norm(points, axis=1))
    lifted = unit_rows(np.column_stack([points, np.full(len(points), lift)]))
    heights = linkage(lifted, "ward")[:, 2] ** 2
    return np.log(heights.cumsum()[::-1][1:MOST_GROUPS] / heights.sum() + 1e-12)
