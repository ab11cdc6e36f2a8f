"""One view's fuzzy relation: how far each sample belongs to the neighbourhood of each landmark."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from omigraph.graphs.lukasiewicz import mean_absolute_difference, quantise
from omigraph.preprocessing.prepared import Prepared
from omigraph.randomness import subsample
from omigraph.storage import load_arrays

LANDMARKS = 800


@dataclass(frozen=True)
class Relation:
    """8-bit memberships, with a row for each of the view's samples and a column per landmark."""

    name: str
    samples: np.ndarray
    memberships: np.ndarray
    seconds: float = 0.0


def view_relation(view: Prepared) -> Relation:
    """The relation of a view. It depends on no other view and on no setting."""
    features = quantise(ndtr(view.values))
    distances = mean_absolute_difference(features, features[subsample(len(features), LANDMARKS)])
    distances /= distances.mean(axis=0) + 1e-9
    ranks = distances.argsort(axis=1).argsort(axis=1)
    reach = max(distances.shape[1] / 6, 3)
    return Relation(view.name, view.samples, quantise(np.maximum(1 - ranks / reach, 0)))


def load_relations(paths: Iterable[str | Path]) -> dict[str, Relation]:
    """Stored relations, by the name of their view."""
    relations = (Relation(**load_arrays(path)) for path in paths)
    return {relation.name: relation for relation in relations}
