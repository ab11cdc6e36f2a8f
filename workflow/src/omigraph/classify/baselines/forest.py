"""A random forest, tuned on the samples that each tree leaves out."""

from dataclasses import KW_ONLY

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from omigraph.classify.base import Fit, best_class, sample_weights
from omigraph.classify.baselines.concatenated import Concatenated
from omigraph.classify.estimator import ProbabilisticClassifier
from omigraph.classify.settings import Priors, priors_setting
from omigraph.core.randomness import generator
from omigraph.core.settings import setting


class _Forest(Concatenated):
    def fit(self, y: np.ndarray, classes: int) -> Fit:
        labelled = np.flatnonzero(y >= 0)
        values, labels = self.values[labelled], y[labelled]
        width, parameters = self.width, self.parameters
        weights = sample_weights(labels, parameters.priors)
        trials = [
            RandomForestClassifier(
                parameters.trial_trees,
                max_features=min(round(multiple * width**0.5), width),
                min_samples_leaf=leaf,
                class_weight=dict(zip(labels.tolist(), weights, strict=True)),
                oob_score=True,
                warm_start=True,
                random_state=int(generator(self.seed, "forest").integers(2**31)),
            ).fit(values, labels)
            for multiple, leaf in parameters.candidates
        ]

        def merit(trial: RandomForestClassifier) -> float:
            votes = trial.oob_decision_function_
            return float(np.sum(weights * (labels == trial.classes_[votes.argmax(axis=1)])))

        forest = max(trials, key=merit).set_params(n_estimators=parameters.trees, oob_score=False)
        forest.fit(values, labels)
        votes = np.zeros((len(y), classes))
        votes[:, forest.classes_] = forest.predict_proba(self.values)
        details = {"features_tried": forest.max_features, "leaf": forest.min_samples_leaf}
        return Fit(votes, best_class(votes, y), votes, details=details)


class RandomForest(ProbabilisticClassifier):
    """scikit-learn's random forest on all views' features. Its probabilities are the trees' votes.

    Each candidate grows a small forest, and the most accurate out of bag grows on.
    """

    _learner = _Forest

    _: KW_ONLY
    priors: Priors = priors_setting()
    candidates: tuple[tuple[int, int], ...] = setting(
        ((1, 1), (1, 5), (3, 3)),
        "Pairs to try: the features at a node, in roots of their number, and the smallest leaf.",
    )
    trial_trees: int = setting(60, "Trees for each candidate.", minimum=1)
    trees: int = setting(300, "Trees in the end.", minimum=1)
