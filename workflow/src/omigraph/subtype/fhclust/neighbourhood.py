"""A set of landmarks, seen on its own: its graph, its gap and its graded parts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from omigraph.core.randomness import generator
from omigraph.subtype.fhclust.consensus import Embedding, consensus, relation
from omigraph.subtype.fhclust.gaps import Gap, find_gap
from omigraph.subtype.fhclust.parameters import TreeParameters
from omigraph.subtype.fhclust.partition import c_means
from omigraph.subtype.fhclust.scores import Scores, within


class Neighbourhood:
    """The samples at the positions `rows`, with axes and neighbours found afresh among them."""

    def __init__(self, views: Sequence[Scores], rows: np.ndarray, parameters: TreeParameters):
        self.rows, self._parameters = rows, parameters
        self._views = within(views, rows)
        self._relations = [relation(view, parameters.reach) for view in self._views]

    @cached_property
    def relation(self) -> np.ndarray:
        """The consensus of the views."""
        return consensus(self._views, self._relations, len(self.rows))

    @cached_property
    def embedding(self) -> Embedding:
        return Embedding.of(self.relation)

    def gap(self, draws: int) -> Gap:
        """The test for a gap, with `draws` samples of its reference."""
        points = self.embedding.points()
        return find_gap(self._views, self._relations, points, self._parameters, draws)

    def parts(self, k: int, least: int, seed: int) -> np.ndarray | None:
        """Labels 0..k-1 by fuzzy c-means, unless a part would have fewer than `least` samples."""
        if len(self.rows) < k * least or not self._views:
            return None
        labels = c_means(self.embedding.points(k), k, generator(seed, "parts", k))
        return labels if np.bincount(labels, minlength=k).min() >= least else None
