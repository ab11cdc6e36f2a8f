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

from omigraph.graphs.lukasiewicz import mean_absolute_difference, quantise
from omigraph.graphs.spectral import leading_eigenpairs
from omigraph.parallel import blocks, matmul, thread_map
from omigraph.preprocessing.prepared import Prepared
from omigraph.storage import load_arrays

LANDMARKS = 1000
AXES = 50
SPAN = 8  # Memberships rise from 0 to 1 over this many standard deviations.
REACH, LEAST_REACH = 0.25, 10
CORE = 4
OUTLYING = 25  # A sample's mean square, as a multiple of the median sample's.
BLOCK = 512


@dataclass(frozen=True)
class Relation:
    """8-bit grades, with a row for each of the view's samples and a column per landmark."""

    name: str
    samples: np.ndarray
    grades: np.ndarray
    seconds: float


def landmarks(samples: np.ndarray) -> np.ndarray:
    """Positions, ascending. They go by a hash of the id, so a cohort's are also its views'."""
    return np.sort(np.argsort(pd.util.hash_array(samples.astype(object)))[:LANDMARKS])


def view_relation(view: Prepared) -> Relation:
    """The relation of a view. It depends on no other view and on no setting."""
    started = time.perf_counter()
    marks = landmarks(view.samples)
    features = memberships(view, marks)
    of_marks, everyone = features[marks], np.arange(len(features))

    def grades(rows: slice) -> np.ndarray:
        distances = mean_absolute_difference(features[rows], of_marks)
        distances[everyone[rows, None] == marks] = np.inf
        return quantise(_trapezoid(distances))

    found = np.concatenate(thread_map(grades, blocks(len(features), BLOCK)))
    return Relation(view.name, view.samples, found, time.perf_counter() - started)


def load_relations(paths: Iterable[str | Path]) -> dict[str, Relation]:
    """Stored relations, by the name of their view."""
    relations = (Relation(**load_arrays(path)) for path in paths)
    return {relation.name: relation for relation in relations}


def memberships(view: Prepared, marks: np.ndarray) -> np.ndarray:
    """How far each sample is high in each feature, in 8 bits. The rows `marks` set the scales.

    A sample's overall level and amplitude mostly reflect depth and purity, so both are damped.
    Noise outside the leading principal axes is dropped.
    """
    values = view.values
    known = values[marks]
    squares = _mean_squares(known)[:, 0]
    # An extreme sample has squeezed the z-scores of all the others, so those are scaled anew.
    known = known[squares <= OUTLYING * np.median(squares)]
    centre, spread = known.mean(axis=0), known.std(axis=0)
    if view.kind == "similarity":  # Its coordinates differ in spread as they do in importance.
        spread[:] = np.sqrt(np.mean(spread**2))
    gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-4 * np.abs(centre))
    # A level that holds most of the variance, as with a few features, is signal and stays.
    removed = 1 - ((known - centre) @ gain).std() / len(gain)

    def levelled(rows: np.ndarray) -> np.ndarray:
        scores = rows - centre
        scores *= gain
        scores -= removed * scores.mean(axis=1, keepdims=True)
        return scores

    known = levelled(known)
    typical = float(np.median(_mean_squares(known)))
    # With few features the amplitude is signal too.
    cushion = typical * (0.3 + 10 / len(gain)) + 1e-12
    axes = _principal_axes(known / np.sqrt(_mean_squares(known) + cushion))

    def profiles(rows: np.ndarray) -> np.ndarray:
        denoised = rows if axes is None else rows @ axes @ axes.T
        return denoised / np.sqrt(_mean_squares(denoised) + cushion)

    slope = 1 / (SPAN * float(profiles(known).std()) + 1e-12)

    def graded(rows: slice) -> np.ndarray:
        return quantise(np.clip(0.5 + slope * profiles(levelled(values[rows])), 0, 1))

    return np.concatenate(thread_map(graded, blocks(len(values), BLOCK)))


def _mean_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)[:, None] / rows.shape[1]


def _principal_axes(rows: np.ndarray) -> np.ndarray | None:
    """The leading AXES as orthonormal columns, or None if there are no others to drop."""
    if min(rows.shape) <= AXES:
        return None
    if rows.shape[1] <= len(rows):
        return np.ascontiguousarray(leading_eigenpairs(matmul(rows.T, rows), AXES)[1])
    scores = np.ascontiguousarray(leading_eigenpairs(matmul(rows, rows.T), AXES)[1])
    return np.linalg.qr(rows.T @ scores)[0]


def _trapezoid(distances: np.ndarray) -> np.ndarray:
    """1 for a row's CORE nearest, falling to 0 at its REACH. Its own column is infinite.

    The flat top keeps a few twins from belonging only with each other.
    """
    count = distances.shape[1]
    edge = max(int(REACH * count), min(LEAST_REACH, count // 2))
    ordered = np.sort(distances, axis=1)
    near, far = ordered[:, [min(CORE - 1, edge // 3)]], ordered[:, [edge]] + np.float32(1e-6)
    return np.clip((far - distances) / (far - near), 0, 1)
