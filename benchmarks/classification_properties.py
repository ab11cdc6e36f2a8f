"""The default GSSL on random simulated cohorts, from tiny to large and from noise to clear.

python -m benchmarks.classification_properties [SEEDS]
"""

import sys

import numpy as np
import pandas as pd

from omigraph import GSSL, Dataset


def check(seed: int) -> None:
    """Fit and predict; clear classes with enough labels must also be found."""
    rng = np.random.default_rng(seed)
    n, classes = rng.choice([8, 30, 150, 600, 1500, 3000]), rng.choice([2, 3, 5, 12])
    y = rng.choice(classes, n, p=rng.dirichlet(np.full(classes, rng.choice([0.3, 30]))))
    labelled = rng.random(n) < rng.choice([0.01, 0.1, 0.8, 1])
    y[:2], labelled[:2] = [0, 1], True
    separation, views = rng.choice([0, 0.3, 3, 1e4]), {}
    for name in "abc"[: rng.integers(1, 4)]:
        width = rng.choice([1, 2, 10, 200, 1000])
        values = separation * rng.normal(size=(classes, width))[y] + rng.normal(size=(n, width))
        units = 10.0 ** rng.integers(-9, 10, rng.choice([1, width]))
        views[name] = pd.DataFrame((values + rng.choice([0, 1000])) * units)
    data = Dataset(views, options={name: {"transform": "none"} for name in views})
    model = GSSL(n_jobs=1).fit(data, pd.Series(y).where(labelled))
    new = {name: view[:50] for name, view in views.items()}
    for calls, probabilities in (
        (model.transduction_[~labelled], model.label_distributions_[~labelled]),
        (model.predict(new), model.predict_proba(new)),
    ):
        assert np.allclose(probabilities.sum(axis=1, skipna=False), 1)
        assert calls.tolist() == probabilities.idxmax(axis=1).tolist()
    assert np.isclose(model.view_weights_.sum(skipna=False), 1)
    if separation >= 3 and min(view.shape[1] for view in views.values()) >= 10:
        known = np.bincount(y[labelled], minlength=classes)[y] >= 5
        assert np.sum(model.transduction_[known] == y[known]) >= 0.95 * known.sum()


if __name__ == "__main__":
    for number in range(int(sys.argv[1]) if sys.argv[1:] else 200):
        print(number, end=" ", flush=True)
        check(number)
