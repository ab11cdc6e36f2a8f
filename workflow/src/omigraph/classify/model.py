"""A fitted default GSSL that classifies new samples without the training files.

It holds the prepared values and the ids of training samples, so it is patient-level data.
"""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from omigraph import __version__
from omigraph.classify.base import Fit
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.kernels import Cohort
from omigraph.classify.gssl.parameters import FORMAT_1, GSSLParameters
from omigraph.classify.gssl.partial import own_fits
from omigraph.classify.gssl.predictor import Predictor
from omigraph.classify.known_view import KnownView
from omigraph.classify.labels import numbered
from omigraph.core.errors import InputError, listing
from omigraph.core.randomness import subsample
from omigraph.core.storage import load_arrays, save_arrays
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.preprocessing.new_samples import NewSamples, prepare_like
from omigraph.preprocessing.prepared import Prepared

FORMAT, FORMAT_VERSION = "omigraph model", 2
EXAMPLES = 500
MOST_WEIGHT = 0.5
NOTED_IMPUTATION = 0.1
NO_SHARE = 0.001
LEAST_EVIDENCE = 0.05

NO_VIEW = "no view has enough of the model's features"
LACKS_WEIGHT = "lacks the views that carry most of the weight"
UNREACHED = "no label reaches it through the graph"


@dataclass(frozen=True)
class Model:
    """The fields are a file format. `classes` are text, numbers or truth values.

    `samples` are the ids of the training samples that are kept, `y` numbers their classes, and
    `basis` names those that the predictor is built on. `names` holds any subtypes' names, by
    their numbers as text.
    """

    classes: list[Any]
    views: list[KnownView]
    samples: np.ndarray
    y: np.ndarray
    basis: np.ndarray
    predictor: Predictor
    view_weights: np.ndarray
    seed: int
    names: dict[str, str] = field(default_factory=dict)

    @classmethod
    def train(
        cls, classifier: DefaultGSSL, y: np.ndarray, classes: Sequence[Any]
    ) -> tuple["Model", Fit]:
        """The model, and the fit's answers for the classifier's own samples."""
        solution = classifier.solve(y, len(classes))
        basis = classifier.samples[solution.basis]
        others = (view.samples[subsample(len(view.samples), EXAMPLES)] for view in classifier.views)
        kept = np.unique(np.concatenate([basis, *others]))
        parts = zip(classifier.views, classifier.graphs, classifier.reached(y), strict=True)
        model = cls(
            list(classes),
            [KnownView.of(*part, kept) for part in parts],
            kept,
            y[classifier.samples.searchsorted(kept)],
            basis,
            solution.predictor,
            solution.view_weights,
            classifier.seed,
        )
        return model, solution.fit

    @classmethod
    def of_labels(cls, views: Sequence[Prepared], labels: pd.Series, seed: int) -> "Model":
        """The model of `labels`, which are indexed by id and need not cover every sample."""
        classifier = DefaultGSSL(views, GSSLParameters(), seed)
        return cls.train(classifier, *numbered(labels, classifier.samples))[0]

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
        data: Any,
        covariates: pd.DataFrame | None = None,
        rescale: bool = False,
        min_overlap: float = MIN_OVERLAP,
    ) -> pd.DataFrame:
        """A row for each sample of a Dataset, sorted by id. `prepare_new` describes the options.

        `novelty` is a sample's largest distance from the training samples in any view, where 1 is
        the limit of the usual.
        """
        data, trained = Dataset.of(data), [view.examples for view in self.views]
        new = prepare_like(data, trained, covariates, rescale, min_overlap)
        return self.predict_prepared({view.name: view for view in new}, np.sort(data.ids))

    def predict_prepared(self, new: Mapping[str, Prepared], samples: np.ndarray) -> pd.DataFrame:
        """`predict` for `samples`, from views that are on the training samples' scale already."""
        met = [view.meet(new.get(view.examples.name), samples) for view in self.views]
        cohort, linked, novelties = zip(*met, strict=True)
        present = np.array([points.present for points in cohort]).T
        unreached, novelty = ~np.any(linked, axis=0), np.array(novelties).T
        probabilities = self._probabilities(cohort, unreached, new, samples)
        rescaled = any(isinstance(view, NewSamples) and view.rescaled for view in new.values())
        if rescaled and (smooth := self._without_graphs):
            own = [view.meet(new.get(view.examples.name), samples)[0] for view in smooth.views]
            both = probabilities * smooth._probabilities(own, unreached, new, samples) + 1e-300
            probabilities = _tempered(both, np.full(len(both), 0.5))  # the mean of the log odds
        best = probabilities.argmax(axis=1)
        imputed, other_units = self._faults(new, samples)
        weights = present * self.view_weights / (present @ self.view_weights + 1e-300)[:, None]
        # Training samples may lack MAX_MISSING too, so the calibration allows for that much.
        measured = np.minimum((1 - imputed) / (1 - MAX_MISSING), 1) * ~other_units
        probabilities = _tempered(probabilities, np.sum(weights * measured, axis=1))
        imputed = np.sum(weights * imputed, axis=1)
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
        notes = map(self._note, present, novelty > 1, other_units, imputed, unreached)
        table.insert(3, "note", list(notes))
        table.insert(4, "unlike_training", (table["novelty"] > 1) | other_units.any(axis=1))
        table.insert(6, "views_used", present.sum(axis=1))
        table.insert(7, "imputed", np.where(present.any(axis=1), imputed, np.nan))
        if self.names:
            table.insert(2, "cluster_name", table["predicted"].astype(str).map(self.names))
        return table

    def _faults(
        self, new: Mapping[str, Prepared], samples: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """By sample and view, the share that was imputed, and whether the units seem other."""
        imputed = np.zeros((len(samples), len(self.views)))
        other_units = np.zeros(imputed.shape, bool)
        for column, view in enumerate(map(new.get, self.view_names)):
            if isinstance(view, NewSamples):
                at = samples.searchsorted(view.samples), column
                imputed[at], other_units[at] = view.imputed, view.other_units
        return imputed, other_units

    def _probabilities(
        self,
        cohort: Cohort,
        unreached: np.ndarray,
        new: Mapping[str, Prepared],
        samples: np.ndarray,
    ) -> np.ndarray:
        """Samples that lack the weighty views are judged by a fit to those that they have."""
        probabilities, parameters = self._answers(cohort, unreached), self.predictor.parameters
        present = np.array([points.present for points in cohort]).T
        trained = np.array([np.isin(self.samples, v.examples.samples) for v in self.views]).T
        for views, rows in own_fits(present, self.view_weights, trained, self.y, parameters):
            part = self._refitted(views, parameters)
            own = [view.meet(new[view.examples.name], samples[rows])[0] for view in part.views]
            probabilities[rows] = part._answers(own, unreached[rows])
        return probabilities

    def _answers(self, cohort: Cohort, unreached: np.ndarray) -> np.ndarray:
        scores = self.predictor.scores(cohort, [view.points(self.basis) for view in self.views])
        return self.predictor.probabilities(scores.astype(float), unreached)

    @cached_property
    def _without_graphs(self) -> "Model | None":
        """A second opinion for another platform, unless a view depends on its graph.

        Who is whose neighbour carries over worse than a smooth function of the features does, yet
        with few labels the graphs know most. Models in format 1 keep their answers.
        """
        usual, views = self.predictor.parameters, [view.examples for view in self.views]
        if usual == FORMAT_1 or any(
            view.kind == "similarity" or len(view.features) < usual.graphs.narrow for view in views
        ):
            return None
        shares = (*usual.kernel_shares[:2], NO_SHARE, NO_SHARE)
        smooth = replace(usual, kernel_shares=shares, propagation_odds=0)
        return self._refitted(np.arange(len(views)), smooth)

    def _refitted(self, views: np.ndarray, parameters: GSSLParameters) -> "Model":
        """The model that the kept samples give from some of the views."""
        some = [self.views[view].examples.only(self.samples) for view in views]
        classifier = DefaultGSSL(some, parameters, self.seed, priors=self.predictor.priors)
        y = self.y[self.samples.searchsorted(classifier.samples)]
        return self.train(classifier, y, self.classes)[0]

    def _note(
        self,
        present: np.ndarray,
        novel: np.ndarray,
        other_units: np.ndarray,
        imputed: float,
        unreached: bool,
    ) -> str:
        if not present.any():
            return NO_VIEW
        names = np.array(self.view_names)
        notes = {
            f"seems to have other units in {listing(names[other_units])}": other_units.any(),
            f"unlike the training samples in {listing(names[novel])}": novel.any(),
            f"{imputed:.0%} of its features were imputed": imputed >= NOTED_IMPUTATION,
            LACKS_WEIGHT: self.view_weights[present].sum() < MOST_WEIGHT,
            UNREACHED: unreached,
        }
        return "; ".join(note for note, holds in notes.items() if holds)


def _tempered(probabilities: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """With the log odds scaled by the share of the evidence that was `measured`. No call changes.

    Log odds add up over features, and an imputed feature only repeats what the others said.
    """
    powers = probabilities ** np.maximum(measured, LEAST_EVIDENCE)[:, None]
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
