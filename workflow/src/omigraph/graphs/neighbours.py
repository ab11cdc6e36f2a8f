"""A view's neighbour graph. It reads no label."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from omigraph.graphs.distances import nearest
from omigraph.preprocessing.prepared import Prepared
from omigraph.storage import load_arrays

NEIGHBOURS = 10


@dataclass(frozen=True)
class Graph:
    """The symmetric weights between the samples of the view called `name`."""

    name: str
    weights: sparse.csr_array


def view_graph(view: Prepared) -> Graph:
    """Join each sample to its nearest by cosine distance."""
    n = len(view.samples)
    unit = view.values / np.maximum(np.linalg.norm(view.values, axis=1, keepdims=True), 1e-12)

    def distances(rows: slice) -> np.ndarray:
        block = np.maximum(1 - unit[rows] @ unit.T, 1e-6)
        block[np.arange(len(block)), np.arange(n)[rows]] = np.inf
        return block

    k = min(NEIGHBOURS, n - 1)
    columns, near = nearest(distances, n, k)
    strength = np.exp(-near / np.sqrt(near[:, -1:] * near[columns, -1]))
    weights = sparse.csr_array((strength.ravel(), columns.ravel(), k * np.arange(n + 1)), (n, n))
    return Graph(view.name, weights + weights.T)


def load_graphs(paths: Sequence[str | Path]) -> dict[str, Graph]:
    """Stored graphs by the names of their views."""
    return {graph.name: graph for graph in (Graph(**load_arrays(path)) for path in paths)}
