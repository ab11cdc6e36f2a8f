"""The default GSSL: evidence-weighted kernels, fields of scores, and their calibrated sum.

A fit costs samples x basis x features and holds samples x basis numbers. The basis has at most
`max_basis` samples, so both grow linearly with the cohort.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from omigraph.classify.base import Fit, Learner
from omigraph.classify.gssl import fields, readout
from omigraph.classify.gssl.evidence import Weights, effective_dimensions, kernel_weights
from omigraph.classify.gssl.kernels import Cohort, Points, fused_kernel, subset
from omigraph.classify.gssl.markers import Markers, choose_markers
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.gssl.partial import own_fits
from omigraph.classify.gssl.predictor import Predictor
from omigraph.classify.settings import Priors
from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.graphs.neighbours import Graph, view_graphs
from omigraph.preprocessing.prepared import Prepared

PROBES = 200


@dataclass(frozen=True)
class Solution:
    """A fit, and what extends it to new samples: `basis` holds positions among the samples."""

    fit: Fit
    predictor: Predictor
    basis: np.ndarray
    view_weights: np.ndarray


class DefaultGSSL(Learner[GSSLParameters]):
    """A labelled sample's own answer is a held-out one: what the other labels say about it."""

    def __init__(
        self,
        views: Sequence[Prepared],
        parameters: GSSLParameters,
        seed: int,
        graphs: Mapping[str, Graph] | None = None,
        priors: Priors = "balanced",
    ) -> None:
        super().__init__(views, parameters, seed)
        self.priors = priors
        known = dict(graphs or {})
        new = view_graphs([view for view in views if view.name not in known], parameters.graphs)
        known |= {graph.name: graph for graph in new}
        self.graphs = [known[view.name] for view in views]
        self.cohort = [
            Points.of(self.samples, view.samples, view.values, graph.positions).compacted()
            for view, graph in zip(views, self.graphs, strict=True)
        ]
        self.dimensions = np.array([effective_dimensions(points) for points in self.cohort])

    def fit_many(self, labellings: Sequence[np.ndarray], classes: int) -> list[Fit]:
        """Folds have most of their basis in common, and so share the costly products with it."""
        bases = [self._order(y)[1] for y in labellings]
        pooled = np.unique(np.concatenate(bases))
        shared = self._towards(pooled) if len(pooled) <= 2 * self.parameters.max_basis else self
        return thread_map(lambda y: shared.solve(y, classes).fit, labellings)

    def solve(self, y: np.ndarray, classes: int) -> Solution:
        """Fit to the labels, as `fit` does, and keep the predictor for all views."""
        joint = self._solve_jointly(y, classes)
        present = np.array([points.present for points in self.cohort]).T
        wanted = own_fits(present, joint.view_weights, present, y, self.parameters)
        for views, rows in islice(wanted, self.parameters.own_fits):
            part = self.only([self.views[view] for view in views])
            own = part._solve_jointly(y[self.samples.searchsorted(part.samples)], classes).fit
            at = part.samples.searchsorted(self.samples[rows])
            for name in ("scores", "predicted", "probabilities"):
                getattr(joint.fit, name)[rows] = getattr(own, name)[at]
        return joint

    def only(self, views: Sequence[Prepared]) -> Self:
        part, names = copy(self), {view.name for view in views}
        kept = [number for number, view in enumerate(self.views) if view.name in names]
        Learner.__init__(part, [self.views[view] for view in kept], self.parameters, self.seed)
        part.graphs, part.dimensions = [self.graphs[view] for view in kept], self.dimensions[kept]
        # Fewer views have another basis, so any products that were kept are of no use.
        bare = [replace(self.cohort[view], landmarks=None, products=None) for view in kept]
        part.cohort = subset(bare, self.samples.searchsorted(part.samples))
        return part

    def _solve_jointly(self, y: np.ndarray, classes: int) -> Solution:
        parameters, count = self.parameters, np.count_nonzero(y >= 0)
        order, basis = self._order(y)
        cohort = self._towards(basis).cohort
        labels = fields.Labels.of(y, classes, self.seed, parameters)
        anchors, judged = basis[:count], basis[: min(count, parameters.evidence_labels)]
        weights = kernel_weights(
            subset(cohort, judged), labels.targets(y[judged])[1], self.dimensions, parameters
        )
        found, markers = self._fields(cohort, basis, weights, labels)
        shares = labels.targets(y)[2]
        mixture = readout.mixed(found, labels, parameters)

        duals, mix = mixture.duals, mixture.weights
        dual = duals.get("self_trained", np.zeros((len(basis), classes)))
        dual[: len(anchors)] += duals["labelled"]
        marked = duals.get("marker", np.zeros((len(anchors), classes)))
        predictor = Predictor(
            weights.kernels, dual, markers, marked, mixture.offset, shares, self.priors, parameters
        )
        # Self-training has fitted every sample, so the labelled field speaks for both.
        both = duals["labelled"] * (1 + mix.get("self_trained", 0) / mix["labelled"])
        probes = order[-PROBES:]
        view_weights = replace(predictor, dual=both).view_shares(
            subset(cohort, probes), subset(cohort, anchors), probes[:, None] == anchors
        )
        unreached = self._unreached(y)
        probabilities = predictor.probabilities(mixture.scores, unreached)
        details = {"noise": weights.noise, "propagation": weights.propagation, **mix}
        calls = probabilities.argmax(axis=1)
        fit = Fit(mixture.scores, calls, probabilities, view_weights, details, unreached)
        return Solution(fit, predictor, basis, view_weights)

    def _fields(
        self, cohort: Cohort, basis: np.ndarray, weights: Weights, labels: fields.Labels
    ) -> tuple[dict[str, fields.Field], Markers]:
        """The fields by name. Self-training and markers would blur what propagation finds."""
        parameters, count = self.parameters, np.count_nonzero(labels.y >= 0)
        anchors, noise = basis[:count], weights.noise
        kernel = fused_kernel(cohort, subset(cohort, basis), weights.kernels)
        starts = fields.labelled_fields(kernel[:, : len(anchors)], anchors, noise, labels)
        found = {"labelled": labels.joined(starts)}
        if weights.propagation:
            return found, Markers.none(len(cohort))
        if count <= parameters.self_training_labels:
            found["self_trained"] = fields.self_trained_field(
                kernel, basis, noise, starts, labels, parameters
            )
        by_view = weights.kernels.sum(axis=1)
        markers = choose_markers(cohort, labels.labellings, labels.classes, by_view, parameters)
        found["marker"] = fields.marker_field(
            cohort, anchors, markers, parameters.marker_noise, labels
        )
        return found, markers[0]

    def _towards(self, basis: np.ndarray) -> Self:
        """A copy that keeps the samples' products with `basis`, unless it has some already."""
        ready = copy(self)
        pairs = zip(self.cohort, subset(self.cohort, basis), strict=True)
        ready.cohort = [points.towards(landmarks) for points, landmarks in pairs]
        return ready

    def reached(self, y: np.ndarray) -> list[np.ndarray]:
        """For each view, the components of its graph that hold a labelled sample."""
        return [
            np.unique(graph.components[points.rows[points.present & (y >= 0)]])
            for points, graph in zip(self.cohort, self.graphs, strict=True)
        ]

    def _unreached(self, y: np.ndarray) -> np.ndarray:
        linked = [
            points.present & np.isin(graph.components, reached)[points.rows]
            for points, graph, reached in zip(
                self.cohort, self.graphs, self.reached(y), strict=True
            )
        ]
        return np.asarray(~np.any(linked, axis=0))

    def _order(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All samples, and the first few of them, which are the basis.

        Labelled samples come first, in turn from each class and each set of views.
        """
        stratum = y
        for points in self.cohort:
            stratum = np.unique(2 * stratum + points.present, return_inverse=True)[1]
        lots = generator(self.seed, "basis").random(len(y))
        grouped = np.lexsort((lots, stratum))
        turn = np.empty(len(y), int)
        turn[grouped] = np.arange(len(y)) - np.searchsorted(stratum[grouped], stratum[grouped])
        order = np.lexsort((lots, turn, y < 0))
        size = np.clip(np.sum(y >= 0), self.parameters.min_basis, self.parameters.max_basis)
        return order, order[:size]
