"""Similarity, imputation and fusion on simulated matrices."""

from functools import partial
from tempfile import NamedTemporaryFile

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import spectral_clustering
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score

from benchmarks.speed.case import Case, Timed, run_peer
from omigraph.graphs.lukasiewicz import lukasiewicz
from omigraph.graphs.snf import ROUNDS, fused_network
from omigraph.preprocessing.imputation import NEIGHBOURS, impute
from omigraph.simulate import cohort

SUBTYPES = 4


def memberships() -> np.ndarray:
    return np.random.default_rng(0).random((2000, 2000), np.float32)


def scipy_similarity(values: np.ndarray) -> np.ndarray:
    return 1 - squareform(pdist(values, "cityblock")) / values.shape[1]


def with_gaps() -> np.ndarray:
    view = cohort(600, features={"expression": 20_000}, missing=0.02).views["expression"]
    return ((view - view.mean()) / view.std()).to_numpy()


def our_imputation(values: np.ndarray) -> np.ndarray:
    impute(filled := values.astype(np.float32, order="C"))
    return filled


def same_imputation(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Rounding may swap two neighbours at nearly equal distances, for a few cells."""
    return bool(np.mean(np.abs(ours - theirs) > 1e-4) < 1e-4)


def three_views() -> np.ndarray:
    views = cohort(2000, SUBTYPES, dict.fromkeys("abc", 500), missing=0).views.values()
    return np.stack([((view - view.mean()) / view.std()).to_numpy(np.float32) for view in views])


def snfpy_labels(views: np.ndarray) -> Timed:
    with NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, views)
        settings = SUBTYPES, views.shape[1] // 10, ROUNDS
        seconds, *labels = run_peer("python", "snfpy_labels.py", file.name, *settings)
    return Timed(labels, seconds)


def same_clusters(network: np.ndarray, labels: list[float]) -> bool:
    """snfpy normalises differently from SNFtool, so the networks are compared by their clusters."""
    ours = spectral_clustering(network.astype(float), n_clusters=SUBTYPES, random_state=0)
    return bool(adjusted_rand_score(labels, ours) > 0.95)


CASES = [
    Case(
        "Lukasiewicz similarity, 2,000 x 2,000",
        "SciPy pdist",
        8,
        memberships,
        lukasiewicz,
        scipy_similarity,
        partial(np.allclose, rtol=0, atol=1e-5),
    ),
    Case(
        "kNN imputation, 600 x 20,000",
        "scikit-learn KNNImputer",
        4,
        with_gaps,
        our_imputation,
        KNNImputer(n_neighbors=NEIGHBOURS).fit_transform,
        same_imputation,
    ),
    Case(
        "SNF, 2,000 x 3 x 500", "snfpy", 3, three_views, fused_network, snfpy_labels, same_clusters
    ),
]
