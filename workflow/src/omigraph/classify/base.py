"""The numerical half of every classifier: label-free work once, then any number of fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

import numpy as np

from omigraph.classify.settings import Priors
from omigraph.core.linalg import pca
from omigraph.core.parallel import thread_map
from omigraph.preprocessing.prepared import Prepared, all_samples

UNLABELLED = -1
# Past this many features for each sample, all principal components cost less than the features.
WIDE = 4

Parameters = TypeVar("Parameters")


@dataclass(frozen=True)
class Fit:
    """A classifier's answer for all of its samples, labelled or not.

    `scores` and `probabilities` have a column per class; where there are probabilities,
    `predicted` is the most probable class. `view_weights` follows the order of the views and sums
    to 1. `details` holds numbers that the fit chose, such as c. `unreached` marks samples that no
    label reaches through the graph.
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


def sample_weights(y: np.ndarray, priors: Priors = "balanced") -> np.ndarray:
    """Weights of mean 1 over the labelled samples, and 0 for the rest, that impose the priors."""
    if priors == "observed":
        return (y >= 0).astype(float)
    sizes = np.bincount(y[y >= 0])
    return (y >= 0) * sizes.sum() / (np.count_nonzero(sizes) * sizes[y])


def compact(values: np.ndarray) -> np.ndarray:
    """`values` or, if they are wide, a square matrix whose rows have the same inner products."""
    if values.shape[1] < WIDE * len(values):
        return values
    return pca(values, len(values), centre=False, iterations=None).scores


class Learner(Generic[Parameters]):
    """A method on one cohort. The constructor never sees a label; `fit` does.

    A subclass overrides `fit`, or `fit_many` if folds can share work. `graphs` are the views'
    neighbour graphs by name, where an earlier stage has stored them.
    """

    def __init__(
        self,
        views: Sequence[Prepared],
        parameters: Parameters,
        seed: int,
        graphs: Mapping[str, Any] | None = None,
    ) -> None:
        self.views = list(views)
        self.samples = all_samples(views)
        self.parameters = parameters
        self.seed = seed

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        """Fit to class numbers 0..classes-1, one per entry of `samples`, or UNLABELLED.

        A class may have one labelled sample, or none.
        """
        return self.fit_many([y], classes)[0]

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        """`fit` for each labelling."""
        return thread_map(lambda y: self.fit(y, classes), labellings)

    def only(self, views: Sequence[Prepared]) -> Self:
        """The same method on some of its views. An override can keep their label-free work."""
        return type(self)(sorted(views, key=lambda view: view.name), self.parameters, self.seed)
