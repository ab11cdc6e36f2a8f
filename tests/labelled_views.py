"""Small simulated views with class numbers, for the tests of classifiers."""

import numpy as np
import pandas as pd

from omigraph.classify.validation.study import Study
from omigraph.preprocessing.prepared import Prepared


def view(name, values):
    """The columns of `values` as z-scores, with ids that sort in the order of the rows."""
    spread = values.std(axis=0)
    scores = (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)
    samples = np.array([f"s{row:05}" for row in range(len(values))])
    features = np.array([f"f{column:05}" for column in range(values.shape[1])])
    return Prepared(name, "continuous", samples, features, scores.astype(np.float32))


def planted(sizes, shifts=(1.5, 1.0), features=40, seed=0):
    """A view for each shift, with class k moved on features 4k to 4k + 3; and the classes."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    marked = np.arange(features) // 4 == y[:, None]
    return [
        view(f"view{number}", rng.standard_normal(marked.shape) + shift * marked)
        for number, shift in enumerate(shifts)
    ], y


def study_of(y, groups=None, split=None, **design):
    """The study of views made here. Class k is called `class k`, and -1 is unlabelled."""
    samples = [f"s{row:05}" for row in range(len(y))]
    labels = [f"class {label}" if label >= 0 else None for label in y]
    columns = (None if c is None else pd.Series(c, samples) for c in (labels, groups, split))
    return Study.of(*columns, **design)
