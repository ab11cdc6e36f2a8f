"""FH-Clust's feature filter, by the Gini importance in an unsupervised random forest."""

import numpy as np

from omigraph.core.parallel import thread_count, thread_map
from omigraph.core.randomness import generator
from omigraph.preprocessing.prepared import Prepared

TREES = 500
_BATCH = 20


def gini_filter(view: Prepared, seed: int) -> Prepared:
    """The view without its features of zero importance. A similarity has no features to drop.

    The forest tells the real rows from a copy with each column resampled on its own. More trees
    cannot take an importance back to zero, so it stops growing once every feature has some.
    """
    from sklearn.ensemble import RandomForestClassifier  # slow to import

    if view.kind == "similarity":
        return view
    rng = generator(seed, "gini")
    n, width = view.values.shape
    rows = np.concatenate([view.values, view.values])
    for column in rows.T:
        column[n:] = column[rng.integers(n, size=n)]
    is_real = np.arange(2 * n) < n

    def used(state: int) -> np.ndarray:
        forest = RandomForestClassifier(_BATCH, random_state=state).fit(rows, is_real)
        return forest.feature_importances_ > 0

    states = rng.integers(2**31, size=TREES // _BATCH).tolist()
    important = np.zeros(width, bool)
    for start in range(0, len(states), thread_count()):
        important |= np.any(thread_map(used, states[start : start + thread_count()]), axis=0)
        if important.all():
            return view
    return view.columns(np.flatnonzero(important)) if important.any() else view
