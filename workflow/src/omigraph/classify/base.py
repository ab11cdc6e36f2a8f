"""What every classifier is: label-free work once, then any number of fits to labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from omigraph.core.parallel import thread_map
from omigraph.preprocessing.prepared import Prepared, all_samples

UNLABELLED = -1


@dataclass(frozen=True)
class Fit:
    """A classifier's answer for all of its samples, labelled or not.

    `scores` and `probabilities` have a column per class. `view_weights` follows the order of the
    views and sums to 1. `details` holds numbers that the fit chose, such as c. `unreached`
    marks samples that no label reaches through the graph.
    """

    scores: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None = None
    view_weights: np.ndarray | None = None
    details: dict[str, float] = field(default_factory=dict)
    unreached: np.ndarray | None = None


def best_class(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The class with the highest score, along the last axis, among those labelled in `y`."""
    present = np.unique(y[y >= 0])
    return present[scores[..., present].argmax(axis=-1)]


class Classifier:
    """The constructor never sees a label; whatever reads one happens in `fit`.

    `settings` is the `classify` section of the config.
    """

    def __init__(self, views: Sequence[Prepared], settings: Mapping[str, Any], seed: int) -> None:
        self.views = list(views)
        self.samples = all_samples(views)
        self.settings = settings
        self.seed = seed

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        """Fit to class numbers 0..classes-1, one per entry of `samples`, or UNLABELLED.

        A class may have one labelled sample, or none.
        """
        raise NotImplementedError

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        """`fit` for each labelling. A method overrides this to share work between folds."""
        return thread_map(lambda y: self.fit(y, classes), labellings)
