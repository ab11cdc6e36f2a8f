"""How good predictions are. Classes are numbers from 0; scores have a column per class."""

import numpy as np

CALIBRATION_BINS = 10


def confusion(y: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with true classes in rows and predicted ones in columns."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(y == predicted))


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """The mean recall of the classes that occur in `y`."""
    return float(np.sum(balanced_weights(y) * (y == predicted)) / len(y))


def balanced_weights(y: np.ndarray) -> np.ndarray:
    """Sample weights of mean 1 under which every class that occurs counts the same."""
    sizes = np.bincount(y)
    return len(y) / (np.count_nonzero(sizes) * sizes[y])


def macro_f1(y: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 of the classes that occur in `y`."""
    table = confusion(y, predicted, max(y.max(), predicted.max()) + 1)
    present = np.unique(y)
    return float(np.mean(2 * table[present, present] / (table.sum(0) + table.sum(1))[present]))


def roc(positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates from (0, 0) on, with a point for each distinct score."""
    level = np.unique(-scores, return_inverse=True)[1]
    false, true = (
        np.append(0, np.bincount(level, side).cumsum()) for side in (~positive, positive)
    )
    return false / false[-1], true / true[-1]


def auc(positive: np.ndarray, scores: np.ndarray) -> float:
    """The area under the ROC curve; NaN unless there are both positives and negatives."""
    if positive.all() or not positive.any():
        return np.nan
    false, true = roc(positive, scores)
    return float(np.trapezoid(true, false))


def macro_auc(y: np.ndarray, scores: np.ndarray) -> float:
    """The mean AUC of each class that occurs in `y` against the rest."""
    return float(np.mean([auc(y == label, scores[:, label]) for label in np.unique(y)]))


def reliability(
    confidence: np.ndarray, correct: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean confidence, accuracy and count in each occupied one of ten equal bins."""
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    _, bins, counts = np.unique(bins, return_inverse=True, return_counts=True)
    return np.bincount(bins, confidence) / counts, np.bincount(bins, correct) / counts, counts


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """The top-label expected calibration error: the bins' mean gap, weighted by their counts."""
    claimed, found, counts = reliability(confidence, correct)
    return float(np.average(np.abs(claimed - found), weights=counts))
