"""Two coordinates per sample: the principal components of all views, each weighing the same."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omigraph.core.linalg import pca
from omigraph.preprocessing.prepared import Prepared, all_samples

_AXES_PER_VIEW = 20
_FILLING_STEPS = 40


def view_scores(views: Sequence[Prepared], axes: int) -> np.ndarray:
    """Each view's leading principal scores side by side; NaN where a sample lacks the view.

    All axes of a view would have variance 1 together.
    """
    samples, parts = all_samples(views), []
    for view in views:
        scores = pca(view.values, axes).scores / np.sqrt(len(view.features))
        parts.append(pd.DataFrame(scores, view.samples).reindex(samples).to_numpy(float))
    return np.hstack(parts)


def sample_map(views: Sequence[Prepared]) -> pd.DataFrame:
    """`x` and `y`, and their shares of the variance. Views of weight 0 have no say.

    A view that a sample lacks is filled in from the components by expectation-maximisation. Zeros
    would pull such samples to the centre, where they would look like a group.
    """
    views = [view for view in views if view.weight != 0] or views
    samples = all_samples(views)
    joined = view_scores(views, _AXES_PER_VIEW)
    gaps = np.isnan(joined)
    joined[gaps] = 0
    for _ in range(_FILLING_STEPS if gaps.any() else 1):
        plane = pca(joined, 2)
        joined[gaps] = (plane.mean + plane.scores @ plane.axes.T)[gaps]
    missing = (0, 2 - len(plane.squares))  # A single feature has one component.
    points, variances = np.pad(plane.scores, ((0, 0), missing)), np.pad(plane.squares, missing)
    points *= np.where((points**3).sum(axis=0) < 0, -1, 1)
    shares = np.clip(variances / len(samples) / len(views), 0, 1)
    table = pd.DataFrame({"sample": samples, "x": points[:, 0], "y": points[:, 1]})
    return table.assign(x_share=shares[0], y_share=shares[1])
