"""A random forest, tuned on the samples that each tree leaves out."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from omigraph.classify.base import Fit, best_class
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.metrics import balanced_accuracy, balanced_weights
from omigraph.core.randomness import generator

# Features tried at a node, in multiples of the root of their number, and the smallest leaf.
CANDIDATES = ((1, 1), (1, 5), (3, 3))
TRIAL_TREES = 60
TREES = 300


class Forest(Concatenated):
    """Each candidate grows a small forest; the best by out-of-bag balanced accuracy grows on."""

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        labelled = np.flatnonzero(y >= 0)
        values, labels = self.values[labelled], y[labelled]
        width = values.shape[1]
        weights = dict(zip(labels.tolist(), balanced_weights(labels), strict=True))
        trials = [
            RandomForestClassifier(
                TRIAL_TREES,
                max_features=min(round(multiple * width**0.5), width),
                min_samples_leaf=leaf,
                class_weight=weights,
                oob_score=True,
                warm_start=True,
                random_state=int(generator(self.seed, "forest").integers(2**31)),
            ).fit(values, labels)
            for multiple, leaf in CANDIDATES
        ]

        def merit(trial: RandomForestClassifier) -> float:
            votes = trial.oob_decision_function_
            return balanced_accuracy(labels, trial.classes_[votes.argmax(axis=1)])

        forest = max(trials, key=merit).set_params(n_estimators=TREES, oob_score=False)
        forest.fit(values, labels)
        votes = np.zeros((len(y), classes))
        votes[:, forest.classes_] = forest.predict_proba(self.values)
        details = {"features_tried": forest.max_features, "leaf": forest.min_samples_leaf}
        return Fit(votes, best_class(votes, y), votes, details=details)
