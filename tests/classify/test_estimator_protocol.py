"""Every classifier is a scikit-learn estimator, on a Dataset."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import omigraph
from omigraph import GSSL, Dataset, Preprocessor
from omigraph.classify.methods import METHODS
from omigraph.simulate import cohort

pytestmark = pytest.mark.usefixtures("small_forests")


@pytest.fixture(scope="module")
def data():
    """Each view confuses two classes, which limits a method that relies on the best view."""
    simulated = cohort(75, 3, {"rna": 60, "protein": 40}, effect=3, missing=0)
    return Dataset(simulated.views, simulated.samples)


@pytest.mark.parametrize("method", METHODS)
def test_new_samples_are_classified_whatever_their_ids(data, method):
    y = data.samples["subtype"]
    model = getattr(omigraph, METHODS[method].estimator)().fit(data[:55], y.to_numpy()[:55])
    predicted = model.predict(data[55:])
    assert predicted.index.equals(y.index[55:])
    assert model.score(data[55:], y) == (predicted == y[55:]).mean() >= 0.6
    assert model.decision_function(data[55:]).idxmax(axis=1).equals(predicted)
    namesakes = {name: view.set_axis(y.index[:20]) for name, view in data[55:].views.items()}
    assert model.predict(namesakes).tolist() == predicted.tolist()


def test_model_selection_and_pipelines_take_a_dataset(data):
    y = data.samples["subtype"]
    assert cross_val_score(make_pipeline(Preprocessor(), GSSL()), data, y, cv=3).min() > 0.9
    search = GridSearchCV(GSSL(), {"parameters__markers": [5, 50]}, cv=2).fit(data, y)
    assert search.best_estimator_.parameters.markers == search.best_params_["parameters__markers"]
    assert np.allclose(search.predict_proba(data).sum(axis=1), 1)
