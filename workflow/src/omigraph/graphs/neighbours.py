"""A view's neighbour graphs, a fine and a broad one, kept as Laplacian eigenvectors.

Neighbours are sought along the view's leading principal axes, which drops most of the noise and
most of the cost. Memory grows with the number of samples, never with its square. No label is read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from omigraph.core.linalg import pca
from omigraph.core.parallel import blocks, matmul, thread_map
from omigraph.core.randomness import generator
from omigraph.core.settings import setting
from omigraph.core.storage import load_arrays
from omigraph.graphs.distances import nearest
from omigraph.graphs.spectral import unit_rows
from omigraph.preprocessing.prepared import Prepared

PCA_ITERATIONS = 2
# The first filter damps the Laplacian's eigenvalues above CUTOFF; `refinements` lower it.
FILTER_DEGREE, CUTOFF = 12, 1 / 3
MAX_DEGREE = 200

_count = partial(setting, minimum=1)
_positive = partial(setting, exclusiveMinimum=0)


@dataclass(frozen=True)
class GraphParameters:
    """The constants of the two graphs. Saved models store them, so the fields are a file format."""

    fine_axes: int = _count(40, "Principal axes along which the fine graph seeks neighbours.")
    fine_neighbours: int = _count(7, "Its neighbours for each sample.")
    fine_decay: float = _positive(3.0, "A link at the last neighbour's distance weighs exp(-this).")
    fine_smoothing: float = _positive(2e4, "Its kernel is (I + this L)^-1.")
    broad_axes: int = _count(10, "The same four for the broad graph.")
    broad_neighbours: int = _count(15)
    broad_decay: float = _positive(1.0)
    broad_smoothing: float = _positive(20.0)
    narrow: int = _count(12, "Below this many features, cosine distance gives way to Euclidean.")
    eigenvectors: int = _count(64, "How many of a Laplacian's eigenvectors stand for it.")
    refinements: int = setting(3, "Further filters for a graph of long paths.", minimum=0)


@dataclass(frozen=True)
class Scale:
    """One neighbour graph. Saved models store it, so its fields are a file format.

    `coordinates` are the samples' directions along the leading axes, and `radii` their distances
    to the last of their `neighbours`. The products of the rows of `vectors`, scaled eigenvectors,
    approximate (I + smoothing L)^-1 for the graph's Laplacian L.
    """

    coordinates: np.ndarray
    radii: np.ndarray
    neighbours: int
    decay: float
    vectors: np.ndarray

    def place(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From new samples' scores on the axes, their positions and their nearest samples."""
        points = _directions(scores[:, : self.coordinates.shape[1] - 1])
        columns, near = _search(points, self.coordinates, self.neighbours)
        return _average(_links(columns, near, self.radii, self.decay), self.vectors), columns[:, 0]


@dataclass(frozen=True)
class Graph:
    """The graphs of the view called `name`. Saved models store it, so its fields are a format.

    A sample's position is the mean of its neighbours' eigenvectors, at each scale in turn, so a new
    sample is placed as the others were. `components` numbers the parts that no edge joins.
    """

    name: str
    axes: np.ndarray
    scales: list[Scale]
    positions: np.ndarray
    components: np.ndarray

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Graph":
        for scale in stored["scales"]:
            if "modes" in scale:  # its name in format 1
                scale["vectors"] = scale.pop("modes")
        return cls(**{**stored, "scales": [Scale(**scale) for scale in stored["scales"]]})

    def place(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of new samples, and the component of each one's nearest neighbour."""
        scores = matmul(values, self.axes)
        positions, closest = zip(*(scale.place(scores) for scale in self.scales), strict=True)
        return np.hstack(positions), self.components[closest[0]]


def view_graph(view: Prepared, parameters: GraphParameters | None = None) -> Graph:
    """The fine graph follows thin shapes; the broad one finds groups that noise would hide."""
    return view_graphs([view], parameters or GraphParameters())[0]


def view_graphs(views: Sequence[Prepared], parameters: GraphParameters) -> list[Graph]:
    """`view_graph` of each view. Every scale is a task of its own, so that no thread idles."""
    projections = thread_map(lambda view: _projected(view, parameters), views)
    tasks = []
    for view, (_, scores) in zip(views, projections, strict=True):
        # Fewer than about log n neighbours would cut a long, thin shape into pieces.
        least = round(1.3 * np.log(len(scores))) if len(view.features) < parameters.narrow else 0
        fine = max(parameters.fine_neighbours, least)
        leading = scores if view.kind == "similarity" else scores[:, : parameters.broad_axes]
        tasks += [
            (scores, fine, parameters.fine_decay, parameters.fine_smoothing),
            (
                leading,
                parameters.broad_neighbours,
                parameters.broad_decay,
                parameters.broad_smoothing,
            ),
        ]
    found, graphs = thread_map(lambda task: _scale(*task, parameters), tasks), []
    for view, (axes, _), span in zip(views, projections, blocks(len(found), 2), strict=True):
        scales, positions, links = zip(*found[span], strict=True)
        edges = sum(links) if view.affinity is None else view.affinity
        components = connected_components(edges, directed=False)[1]
        graphs.append(Graph(view.name, axes, list(scales), np.hstack(positions), components))
    return graphs


def load_graphs(paths: Sequence[str | Path]) -> dict[str, Graph]:
    """Stored graphs by the names of their views."""
    return {graph.name: graph for graph in map(Graph.from_stored, map(load_arrays, paths))}


def laplacian_eigenvectors(
    weights: sparse.csr_array, smoothing: float, parameters: GraphParameters
) -> np.ndarray:
    """The graph's smoothest non-constant eigenvectors, scaled by (1 + smoothing eigenvalue)^-1/2.

    A Chebyshev polynomial of the graph damps the rough part of a random block. Unlike Lanczos'
    method it finds repeated eigenvalues, as of separate parts. Where even the block's roughest
    vector is smooth, the graph has long paths, so a sharper filter follows, and the smoothing
    grows in step.
    """
    root = np.sqrt(weights.sum(axis=1))[:, None]
    normalised = sparse.csr_array(weights / root / root.T, dtype=np.float32)
    n, constant = len(root), root / np.linalg.norm(root)
    shape = n, min(parameters.eigenvectors, n - 1)
    block = generator(0, "modes").standard_normal(shape, np.float32)
    degree, cutoff = FILTER_DEGREE, CUTOFF
    for left in range(parameters.refinements, -1, -1):
        if shape[1] < n - 1:
            block = _filtered(normalised, block, degree, cutoff)
        block = np.linalg.qr(np.hstack([constant, block]))[0][:, 1:]
        values, rotation = np.linalg.eigh(block.T @ (normalised @ block))
        if not left or 1 - values[0] > cutoff / 2:
            break
        cutoff = max(float(1 - values[0]), 1e-4)
        degree = min(round(FILTER_DEGREE * (CUTOFF / cutoff) ** 0.5), MAX_DEGREE)
    smoothing *= CUTOFF / cutoff
    vectors = block @ (rotation / np.sqrt(1 + smoothing * np.maximum(1 - values, 0))) / root
    return (vectors - vectors.mean(axis=0)).astype(np.float32)


def _projected(view: Prepared, parameters: GraphParameters) -> tuple[np.ndarray, np.ndarray]:
    """The leading principal axes, and the samples' scores on them."""
    width = len(view.features)
    # A similarity's values are its leading axes already.
    count = width if view.kind == "similarity" else parameters.fine_axes
    found = pca(view.values, count, centre=False, iterations=PCA_ITERATIONS)
    # Beside the constant coordinate of `_directions`, small scores keep their Euclidean geometry.
    shrink = min(width / parameters.narrow, 1)
    return shrink * found.axes, shrink * found.scores


def _filtered(
    normalised: sparse.csr_array, block: np.ndarray, degree: int, cutoff: float
) -> np.ndarray:
    """The polynomial stays within [-1, 1] for the Laplacian's eigenvalues from `cutoff` to 2."""
    identity = sparse.eye_array(len(block), dtype=np.float32)
    shifted = (2 * normalised + cutoff * identity) / (2 - cutoff)
    previous = block.astype(np.float32)
    block = shifted @ previous
    for _ in range(degree - 1):
        previous, block = block, 2 * (shifted @ block) - previous
    return block


def _scale(
    scores: np.ndarray, neighbours: int, decay: float, smoothing: float, parameters: GraphParameters
) -> tuple[Scale, np.ndarray, sparse.csr_array]:
    """Join each sample to its nearest by cosine distance. Gives the positions and links too."""
    coordinates = _directions(scores)
    neighbours = int(np.clip(len(scores) // 4, 2, neighbours))
    columns, near = _search(coordinates, coordinates, neighbours)
    links = _links(columns, near, near[:, -1], decay)
    vectors = laplacian_eigenvectors(links + links.T, smoothing, parameters)
    positions = _average(links, vectors)
    size = np.float32(np.sqrt(np.mean(positions**2) * vectors.shape[1]) or 1)
    return (
        Scale(coordinates, near[:, -1], neighbours, decay, vectors / size),
        positions / size,
        links,
    )


def _directions(scores: np.ndarray) -> np.ndarray:
    """A constant coordinate keeps lengths apart where there are only a few features."""
    return unit_rows(np.column_stack([scores, np.ones(len(scores), np.float32)]))


def _search(points: np.ndarray, known: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's k nearest by cosine, and their distances."""
    negated = -known

    def distances(rows: slice) -> np.ndarray:
        block = points[rows] @ negated.T
        if points is known:
            np.fill_diagonal(block[:, rows], np.inf)
        return block

    columns, negated_cosines = nearest(distances, len(points), k)
    return columns, np.maximum(1 + negated_cosines, 1e-5)


def _links(
    columns: np.ndarray, near: np.ndarray, radii: np.ndarray, decay: float
) -> sparse.csr_array:
    """An outlier's links are weak, but never so weak that they vanish."""
    strength = np.exp(-np.minimum(decay * near / np.sqrt(near[:, -1:] * radii[columns]), 5))
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((strength.ravel(), columns.ravel(), starts), (len(near), len(radii)))


def _average(links: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    return links @ vectors / links.sum(axis=1)[:, None]
