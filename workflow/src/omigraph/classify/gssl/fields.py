"""Three fields of class scores, each the minimiser of |F - Y|^2 + noise x F' K^-1 F.

The labelled field fits the labels under the label-free kernel. The self-trained field fits, under
the same kernel, the soft classes of all samples. The marker field fits the labels under a kernel
on the features that they single out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from omigraph.classify.base import UNLABELLED
from omigraph.classify.gssl.kernels import Cohort, subset
from omigraph.classify.gssl.markers import Markers, marker_kernel
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.core.parallel import matmul, thread_map
from omigraph.core.randomness import generator
from omigraph.core.ridge import Ridge

JITTER = 1e-3


@dataclass(frozen=True)
class Field:
    """`dual` holds the coefficients of the basis samples. `scores` are for every sample, and no
    sample's own label has been fitted to make its score, unless it is alone in its class."""

    dual: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class Labels:
    """The labels, and the inner folds that each hide some of them."""

    y: np.ndarray
    classes: int
    held_out: list[np.ndarray]

    @classmethod
    def of(cls, y: np.ndarray, classes: int, seed: int, parameters: GSSLParameters) -> "Labels":
        """With many labels, one small fold is enough to judge the fields."""
        rows = np.flatnonzero((y >= 0) & ~_alone(y))
        folds = max(parameters.inner_folds, len(rows) // parameters.held_out)
        needed = -(-parameters.held_out * folds // max(len(rows), 1))
        # Unlike scikit-learn's, these folds may outnumber a class, and so hide fewer of its labels.
        rows = rows[np.lexsort((generator(seed, "folds", 0).random(len(rows)), y[rows]))]
        count = min(folds, needed, len(rows))
        return cls(y, classes, [np.sort(rows[fold::folds]) for fold in range(count)])

    @property
    def labellings(self) -> list[np.ndarray]:
        """All labels, and then what each inner fold leaves."""
        hidden = (np.isin(np.arange(len(self.y)), rows) for rows in self.held_out)
        return [self.y, *(np.where(mask, UNLABELLED, self.y) for mask in hidden)]

    def targets(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A labelling's labelled rows, their centred indicators, and the classes' shares."""
        rows = np.flatnonzero(y >= 0)
        indicators = np.eye(self.classes)[y[rows]]
        return rows, indicators - indicators.mean(axis=0), indicators.mean(axis=0)

    def joined(self, fields: Sequence[Field]) -> Field:
        """From a field for each labelling: the first, with each fold's scores for what it hid."""
        scores = fields[0].scores.copy()
        for rows, field in zip(self.held_out, fields[1:], strict=True):
            scores[rows] = field.scores[rows]
        return Field(fields[0].dual, scores)


@dataclass(frozen=True)
class Standardiser:
    """Each class's mean and standard deviation of held-out scores."""

    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "Standardiser":
        return cls(scores.mean(axis=0), scores.std(axis=0) + 1e-6)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return (scores - self.mean) / self.deviation


def memberships(standard: np.ndarray, shares: np.ndarray, sharpness: float) -> np.ndarray:
    """Soft classes from standardised scores and the classes' shares."""
    return np.asarray(softmax(sharpness * standard + np.log(shares + 1e-300), axis=-1))


def kernel_ridge(kernel: np.ndarray, within_basis: np.ndarray, noise: float) -> Ridge:
    """Nystrom kernel ridge: minimises |Y - K a|^2 + noise a' K_basis a, for K samples by basis."""
    penalty = noise * within_basis.astype(float)
    # The kernels come in single precision, so their smallest eigenvalues may be below 0.
    penalty.flat[:: len(penalty) + 1] += JITTER * penalty.diagonal().mean()
    return Ridge(kernel, penalty)


def labelled_fields(
    kernel: np.ndarray, basis: np.ndarray, noise: float, labels: Labels
) -> list[Field]:
    """A field for each labelling. `kernel` is between all samples and those at `basis`."""
    return thread_map(lambda y: _fit(kernel, basis, noise, labels, y), labels.labellings)


def marker_field(
    cohort: Cohort, basis: np.ndarray, markers: Sequence[Markers], noise: float, labels: Labels
) -> Field:
    """`markers` has an entry for each labelling, so that a hidden label has no say in them."""

    def fit(own: Markers, y: np.ndarray) -> Field:
        rows = np.arange(len(y)) if y is labels.y else np.flatnonzero(labels.y >= 0)
        points, at = own.coordinates(subset(cohort, rows)), np.searchsorted(rows, basis)
        kernel = marker_kernel(points, points[at])
        field = _fit(kernel, at, noise, labels, y if y is labels.y else y[rows])
        scores = np.zeros((len(y), labels.classes))
        scores[rows] = field.scores
        return Field(field.dual, scores)

    # The fit to all labels scores every sample, and spreads that over the threads itself.
    whole, *folds = zip(markers, labels.labellings, strict=True)
    return labels.joined([fit(*whole), *thread_map(lambda fold: fit(*fold), folds)])


def self_trained_field(
    kernel: np.ndarray,
    basis: np.ndarray,
    noise: float,
    starts: Sequence[Field],
    labels: Labels,
    parameters: GSSLParameters,
) -> Field:
    """Give unlabelled samples soft classes, score each from all the others, and repeat.

    No sample votes for itself, so a first guess survives only where its surroundings agree.
    """
    ridge = kernel_ridge(kernel, kernel[basis], 2 * noise + parameters.soft_noise)
    first = Standardiser.of(labels.joined(starts).scores)
    # Arrays are samples by labellings by classes, so that one solution serves all labellings.
    known = np.stack(labels.labellings, axis=1)[..., None]
    indicators = known == np.arange(labels.classes)
    shares = indicators.sum(axis=0) / np.sum(known >= 0, axis=0)
    standard = first(np.stack([start.scores for start in starts], axis=1))
    for _ in range(parameters.self_training_rounds):
        soft = np.where(known >= 0, indicators, memberships(standard, shares, parameters.sharpness))
        shares = soft.mean(axis=0)
        targets = (soft - shares).reshape(len(soft), -1)
        dual = ridge.coefficients(targets)
        scores = ridge.left_out(targets, dual).reshape(soft.shape)
        standard = Standardiser.of(scores)(scores)
    fields = []
    for number, (own, y) in enumerate(
        zip(np.hsplit(dual, len(starts)), labels.labellings, strict=True)
    ):
        scores[_alone(y), number] = kernel[_alone(y)] @ own
        fields.append(Field(own, scores[:, number]))
    return labels.joined(fields)


def _fit(
    kernel: np.ndarray, basis: np.ndarray, noise: float, labels: Labels, y: np.ndarray
) -> Field:
    """Only the fit to all labels scores its labelled samples by leaving them out."""
    rows, targets, _ = labels.targets(y)
    ridge = kernel_ridge(kernel[rows], kernel[basis], noise)
    dual = ridge.coefficients(targets)
    scores = matmul(kernel, dual.astype(np.float32)).astype(float)
    if y is labels.y:
        shared = ~_alone(y)[rows]
        scores[rows[shared]] = ridge.left_out(targets, dual)[shared]
    return Field(dual, scores)


def _alone(y: np.ndarray) -> np.ndarray:
    return np.asarray((y >= 0) & (np.bincount(y + 1)[y + 1] == 1))
