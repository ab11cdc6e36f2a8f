import numpy as np
import pytest
from sklearn import metrics as reference

from omigraph.classify import metrics


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(3, 60, p=[0.6, 0.25, 0.15])
    scores = np.round(rng.random((60, 3)) + 0.3 * np.eye(3)[y], 1)
    predicted = scores.argmax(axis=1)
    assert (metrics.confusion(y, predicted, 3) == reference.confusion_matrix(y, predicted)).all()
    assert metrics.balanced_accuracy(y, predicted) == pytest.approx(
        reference.balanced_accuracy_score(y, predicted)
    )
    assert metrics.macro_f1(y, predicted) == pytest.approx(
        reference.f1_score(y, predicted, average="macro")
    )
    assert metrics.macro_auc(y, scores) == pytest.approx(
        reference.roc_auc_score(np.eye(3)[y], scores)
    )


def test_calibration_error_weighs_bins_by_their_counts():
    confidence, correct = np.array([0.55, 0.55, 0.55, 1.0]), np.array([True, False, False, True])
    assert metrics.calibration_error(confidence, correct) == pytest.approx(0.75 * (0.55 - 1 / 3))
