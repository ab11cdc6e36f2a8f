"""One view's fuzzy relation: how far each sample belongs with each landmark.

Values become memberships, their Lukasiewicz similarity says which samples are near, and a
trapezoid over each sample's nearest quarter turns that into grades that views can share. The
landmarks are all samples, or LANDMARKS of them, so the cost grows only linearly with the cohort.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from omigraph.core.parallel import blocks, thread_map
from omigraph.core.storage import load_arrays
from omigraph.graphs.lukasiewicz import mean_absolute_difference, quantise
from omigraph.preprocessing.prepared import Prepared
from omigraph.subtype.fhclust.memberships import BLOCK, memberships

LANDMARKS = 1000
REACH, LEAST_REACH = 0.25, 10
CORE = 4
ENOUGH_SIGNAL, LEAST_WEIGHT = 0.1, 0.1


@dataclass(frozen=True)
class Relation:
    """8-bit grades, with a row for each of the view's samples and a column per landmark.

    `weight` is 1 unless the view can hardly be told from independent noise.
    """

    name: str
    samples: np.ndarray
    grades: np.ndarray
    weight: float
    seconds: float


def landmarks(samples: np.ndarray) -> np.ndarray:
    """Positions, ascending. They go by a hash of the id, so a cohort's are also its views'."""
    return np.sort(np.argsort(pd.util.hash_array(samples.astype(object)))[:LANDMARKS])


def view_relation(view: Prepared) -> Relation:
    """The relation of a view. It depends on no other view and on no setting."""
    started = time.perf_counter()
    marks = landmarks(view.samples)
    features, signal = memberships(view, marks)
    of_marks, everyone = features[marks], np.arange(len(features))

    def grades(rows: slice) -> np.ndarray:
        distances = mean_absolute_difference(features[rows], of_marks)
        distances[everyone[rows, None] == marks] = np.inf
        return quantise(_trapezoid(distances))

    found = np.concatenate(thread_map(grades, blocks(len(features), BLOCK)))
    weight = float(np.clip(signal / ENOUGH_SIGNAL, LEAST_WEIGHT, 1))
    return Relation(view.name, view.samples, found, weight, time.perf_counter() - started)


def load_relations(paths: Iterable[str | Path]) -> dict[str, Relation]:
    """Stored relations, by the name of their view."""
    relations = (Relation(**load_arrays(path)) for path in paths)
    return {relation.name: relation for relation in relations}


def _trapezoid(distances: np.ndarray) -> np.ndarray:
    """1 for a row's CORE nearest, falling to 0 at its REACH. Its own column is infinite.

    The flat top keeps a few twins from belonging only with each other.
    """
    count = distances.shape[1]
    edge = max(int(REACH * count), min(LEAST_REACH, count // 2))
    ordered = np.sort(distances, axis=1)
    near, far = ordered[:, [min(CORE - 1, edge // 3)]], ordered[:, [edge]] + np.float32(1e-6)
    return np.clip((far - distances) / (far - near), 0, 1)
