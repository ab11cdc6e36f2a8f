"""A training view as a saved model keeps it, and where new samples lie in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from omigraph.classify.gssl.kernels import Points
from omigraph.classify.novelty import remoteness, usual_limit
from omigraph.graphs.neighbours import Graph
from omigraph.preprocessing.prepared import Prepared


@dataclass(frozen=True)
class KnownView:
    """What a model keeps of a training view. Saved models store it, so its fields are a format.

    `examples` holds the samples that the model keeps, to impute from and to compare with.
    `positions` has a row for each of them. `reached` lists the graph's labelled components.
    """

    examples: Prepared
    graph: Graph
    positions: np.ndarray
    reached: np.ndarray

    @classmethod
    def of(cls, view: Prepared, graph: Graph, reached: np.ndarray, kept: np.ndarray) -> "KnownView":
        # A new sample of a similarity view is given by its links to any training sample.
        kept = view.samples if view.kind == "similarity" else kept
        examples = replace(view, affinity=None, groups={}).only(kept)
        return cls(examples, graph, graph.positions[np.isin(view.samples, kept)], reached)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "KnownView":
        examples, graph = (
            Prepared.from_stored(stored["examples"]),
            Graph.from_stored(stored["graph"]),
        )
        return cls(examples, graph, stored["positions"], stored["reached"])

    def points(self, samples: np.ndarray) -> Points:
        """Some of the examples, as the kernels take them."""
        return Points.of(samples, self.examples.samples, self.examples.values, self.positions)

    def meet(
        self, new: Prepared | None, samples: np.ndarray
    ) -> tuple[Points, np.ndarray, np.ndarray]:
        """For `samples`: their points, whether a label reaches them, and their novelty."""
        if new is None or not len(new.samples):
            absent = replace(self.points(samples), rows=np.full(len(samples), -1))
            return absent, absent.present, np.zeros(len(samples))
        positions, components = self.graph.place(new.values)
        points = Points.of(samples, new.samples, new.values, positions)
        novelty = remoteness(new.values, self.examples.values) / self._limit
        linked = np.isin(components, self.reached)
        return points, points.present & linked[points.rows], points.present * novelty[points.rows]

    @cached_property
    def _limit(self) -> float:
        return usual_limit(self.examples.values)
