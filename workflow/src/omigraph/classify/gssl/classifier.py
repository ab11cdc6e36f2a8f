"""The default GSSL: evidence-weighted kernels, three fields of scores, and their calibrated sum.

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
from omigraph.classify.gssl.evidence import kernel_weights, prior_weights
from omigraph.classify.gssl.kernels import Points, fused_kernel, subset
from omigraph.classify.gssl.markers import choose_markers
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.gssl.partial import own_fits
from omigraph.classify.gssl.predictor import Predictor
from omigraph.classify.settings import Priors
from omigraph.core.parallel import thread_map
from omigraph.core.randomness import generator
from omigraph.graphs.neighbours import Graph, view_graph
from omigraph.preprocessing.prepared import Prepared

PROBES = 200
FIELDS = ("labelled", "self_trained", "marker")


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
        self.graphs = thread_map(lambda v: (graphs or {}).get(v.name) or view_graph(v), views)
        self.cohort = [
            Points.of(self.samples, view.samples, view.values, graph.positions).compacted()
            for view, graph in zip(views, self.graphs, strict=True)
        ]
        self.view_priors = np.array([prior_weights(points, parameters) for points in self.cohort])

    def fit(self, y: np.ndarray, classes: int) -> Fit:
        return self.solve(y, classes).fit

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
        part.graphs, part.view_priors = [self.graphs[view] for view in kept], self.view_priors[kept]
        rows = self.samples.searchsorted(part.samples)
        part.cohort = subset([self.cohort[view] for view in kept], rows)
        return part

    def _solve_jointly(self, y: np.ndarray, classes: int) -> Solution:
        parameters = self.parameters
        labels = fields.Labels.of(y, classes, self.seed, parameters)
        order, count = self._priority(y), np.count_nonzero(y >= 0)
        basis = order[: np.clip(count, parameters.min_basis, parameters.max_basis)]
        anchors, judged = basis[:count], order[: min(count, parameters.evidence_labels)]
        targets = labels.targets(y[judged])[1]
        weights, noise = kernel_weights(
            subset(self.cohort, judged), targets, self.view_priors, parameters
        )
        kernel = fused_kernel(self.cohort, subset(self.cohort, basis), weights)
        markers = choose_markers(
            self.cohort, labels.labellings, classes, weights.sum(axis=1), parameters
        )
        starts = fields.labelled_fields(kernel[:, : len(anchors)], anchors, noise, labels)
        found = [
            labels.joined(starts),
            fields.self_trained_field(kernel, basis, noise, starts, labels, parameters),
            fields.marker_field(self.cohort, anchors, markers, parameters.marker_noise, labels),
        ]

        shares = labels.targets(y)[2]
        matrices, offsets = zip(
            *(readout.discriminant(field.scores, y, shares, parameters) for field in found),
            strict=True,
        )
        ratings = np.array([field.scores for field in found]) @ np.array(matrices)
        ratings += np.array(offsets)[:, None]
        held = np.concatenate([np.empty(0, int), *labels.held_out])
        mix = readout.field_weights(ratings[:, held], y[held], shares, parameters)
        labelled, dual, marked = (
            field.dual @ matrix * weight
            for field, matrix, weight in zip(found, matrices, mix, strict=True)
        )
        dual[: len(anchors)] += labelled
        predictor = Predictor(
            weights,
            dual,
            markers[0],
            marked,
            mix @ np.array(offsets),
            shares,
            self.priors,
            parameters,
        )

        # Self-training has fitted every sample, so the labelled field speaks for both.
        unseen = replace(predictor, dual=labelled * (1 + mix[1] / mix[0]))
        scores, unreached = np.tensordot(mix, ratings, 1), self._unreached(y)
        view_weights = unseen.view_shares(
            subset(self.cohort, order[-PROBES:]),
            subset(self.cohort, anchors),
            order[-PROBES:, None] == anchors,
        )
        probabilities = predictor.probabilities(scores, unreached)
        fit = Fit(
            scores,
            probabilities.argmax(axis=1),
            probabilities,
            view_weights,
            {"noise": noise, **dict(zip(FIELDS, mix.tolist(), strict=True))},
            unreached,
        )
        return Solution(fit, predictor, basis, view_weights)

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

    def _priority(self, y: np.ndarray) -> np.ndarray:
        """Labelled samples first, dealt in turn from each class and each set of views."""
        traits = np.array([y, *(points.present for points in self.cohort)])
        stratum = np.unique(traits, axis=1, return_inverse=True)[1]
        lots = generator(self.seed, "basis").random(len(y))
        grouped = np.lexsort((lots, stratum))
        turn = np.empty(len(y), int)
        turn[grouped] = np.arange(len(y)) - np.searchsorted(stratum[grouped], stratum[grouped])
        return np.lexsort((lots, turn, y < 0))
