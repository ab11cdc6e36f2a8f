"""A fitted default GSSL that classifies new samples without the training files.

It holds the prepared values and the ids of training samples, so it is patient-level data.
"""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from omigraph import __version__
from omigraph.classify.base import Fit
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.kernels import Points
from omigraph.classify.gssl.predictor import Predictor
from omigraph.classify.novelty import remoteness, usual_limit
from omigraph.errors import InputError, listing, suggestion
from omigraph.graphs.neighbours import Graph
from omigraph.preprocessing.new_samples import MIN_OVERLAP, prepare_new
from omigraph.preprocessing.prepared import Prepared
from omigraph.randomness import subsample
from omigraph.storage import load_arrays, save_arrays
from omigraph.view import View

FORMAT, FORMAT_VERSION = "omigraph model", 1
EXAMPLES = 500

NO_VIEW = "no view has enough of the model's features"
UNREACHED = "no label reaches it through the graph"


@dataclass(frozen=True)
class KnownView:
    """What a model keeps of a training view. Saved models store it, so its fields are a format.

    `examples` holds the basis samples and some others, to impute from and to compare with.
    `positions` has a row for each of them. `reached` lists the graph's labelled components.
    """

    examples: Prepared
    graph: Graph
    positions: np.ndarray
    reached: np.ndarray

    @classmethod
    def of(
        cls, view: Prepared, graph: Graph, reached: np.ndarray, basis: np.ndarray
    ) -> "KnownView":
        # A new sample of a similarity view is given by its links to any training sample.
        count = len(view.samples) if view.kind == "similarity" else EXAMPLES
        kept = np.union1d(basis, view.samples[subsample(len(view.samples), count)])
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
            absent = Points(np.full(len(samples), -1), self.examples.values, self.positions)
            return absent, absent.present, np.zeros(len(samples))
        positions, components = self.graph.place(new.values)
        points = Points.of(samples, new.samples, new.values, positions)
        novelty = remoteness(new.values, self.examples.values) / self._limit
        linked = np.isin(components, self.reached)
        return points, points.present & linked[points.rows], points.present * novelty[points.rows]

    @cached_property
    def _limit(self) -> float:
        return usual_limit(self.examples.values)


@dataclass(frozen=True)
class Model:
    """`classes` are text, numbers or truth values, and `basis` holds ids of training samples."""

    classes: list[Any]
    views: list[KnownView]
    basis: np.ndarray
    predictor: Predictor
    view_weights: np.ndarray

    @classmethod
    def train(
        cls, classifier: DefaultGSSL, y: np.ndarray, classes: Sequence[Any]
    ) -> tuple["Model", Fit]:
        """The model, and the fit's answers for the classifier's own samples."""
        solution = classifier.solve(y, len(classes))
        basis = classifier.samples[solution.basis]
        parts = zip(classifier.views, classifier.graphs, classifier.reached(y), strict=True)
        views = [KnownView.of(*part, basis) for part in parts]
        assert solution.fit.view_weights is not None
        model = cls(list(classes), views, basis, solution.predictor, solution.fit.view_weights)
        return model, solution.fit

    @property
    def view_names(self) -> list[str]:
        return [view.examples.name for view in self.views]

    def save(self, path: str | Path) -> None:
        """Write a zip archive of NumPy arrays and one JSON file."""
        header = {"format": FORMAT, "version": FORMAT_VERSION, "omigraph": __version__}
        save_arrays({**header, "model": self}, path)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        """Open a file that this or an earlier release saved. Nothing in it is run."""
        try:
            header = load_arrays(path, only=("format", "version", "omigraph"))
            if header["version"] <= FORMAT_VERSION:
                stored = load_arrays(path)["model"]
                views = [KnownView.from_stored(view) for view in stored["views"]]
                predictor = Predictor.from_stored(stored["predictor"])
                return cls(**{**stored, "views": views, "predictor": predictor})
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the model's path.") from None
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"{path} is not an omigraph model, or is damaged. Give a model.npz from the "
                "workflow's results, or a file from GSSL.save."
            ) from None
        raise InputError(
            f"{path} was saved by omigraph {header['omigraph']} in format {header['version']}, and "
            f"this release reads up to format {FORMAT_VERSION}. Upgrade omigraph."
        )

    def predict(
        self,
        views: Sequence[View],
        covariates: pd.DataFrame | None = None,
        rescale: bool = False,
        min_overlap: float = MIN_OVERLAP,
    ) -> pd.DataFrame:
        """A row for each sample, sorted by id. `prepare_new` describes the options.

        Without `rescale`, a sample's answer does not depend on the others. `novelty` is its largest
        distance from the training samples in any view, where 1 is the limit of the usual.
        """
        known = dict(zip(self.view_names, self.views, strict=True))
        for view in views:
            if view.name not in known:
                raise InputError(
                    f"{view.place}: the model has no such view. {suggestion(view.name, known)}"
                )
        new = {
            view.name: prepare_new(
                view, known[view.name].examples, covariates, rescale, min_overlap
            )
            for view in views
        }
        samples = np.concatenate([view.samples for view in views])
        return self.predict_prepared(new, np.unique(samples.astype(str)))

    def predict_prepared(self, new: Mapping[str, Prepared], samples: np.ndarray) -> pd.DataFrame:
        """`predict` for `samples`, from views that are on the training samples' scale already."""
        met = [view.meet(new.get(view.examples.name), samples) for view in self.views]
        cohort, linked, novelties = zip(*met, strict=True)
        scores = self.predictor.scores(cohort, [view.points(self.basis) for view in self.views])
        unreached, novelty = ~np.any(linked, axis=0), np.array(novelties).T
        probabilities = self.predictor.probabilities(scores, unreached)
        best = np.where(self.predictor.shares > 0, scores, -np.inf).argmax(axis=1)
        present = np.array([points.present for points in cohort]).T
        table = pd.DataFrame(
            {
                "predicted": pd.Series(self.classes, dtype=object)[best].to_numpy(),
                "confidence": probabilities[np.arange(len(best)), best],
                "novelty": novelty.max(axis=1),
                **{
                    f"probability {name}": p
                    for name, p in zip(self.classes, probabilities.T, strict=True)
                },
            }
        )
        table.loc[~present.any(axis=1)] = np.nan
        table.insert(0, "sample", samples)
        table.insert(3, "note", list(map(self._note, present, novelty, unreached)))
        table.insert(4, "unlike_training", table["novelty"] > 1)
        table.insert(6, "views_used", present.sum(axis=1))
        return table

    def _note(self, present: np.ndarray, novelty: np.ndarray, unreached: bool) -> str:
        if not present.any():
            return NO_VIEW
        odd = np.array(self.view_names)[novelty > 1]
        notes = [f"unlike the training samples in {listing(odd)}"] if len(odd) else []
        return "; ".join(notes + [UNREACHED] * int(unreached))
