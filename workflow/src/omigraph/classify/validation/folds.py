"""Predictions for samples whose labels the fit did not see.

They travel as a table with a row per repeat and test sample. Its `sample`, `label` and `predicted`
are numbers into the study's samples and classes, and each class has a column of `evidence`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.base import Fit, Learner
from omigraph.classify.methods import BATCH
from omigraph.classify.running import build
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.splits import Split
from omigraph.classify.validation.study import Study
from omigraph.core.errors import InputError
from omigraph.core.parallel import blocks, progress
from omigraph.preprocessing.adjustment import terms_of
from omigraph.preprocessing.prepared import Prepared

COLUMNS = ["repeat", "fold", "sample", "label", "predicted", "confidence", "unreached"]

Fold = dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """A method on some views of a study. It keeps its label-free work and its folds' results."""

    method: str
    views: Sequence[Prepared]
    settings: ClassifySettings
    study: Study
    graphs: Mapping[str, Any] | None = None
    _done: list[Fold] = field(default_factory=list, init=False)

    @cached_property
    def learner(self) -> Learner[Any]:
        """The method on the views as they are."""
        return build(self.method, self.views, self.settings, self.study.seed, self.graphs)

    @cached_property
    def final_learner(self) -> Learner[Any]:
        """The learner for the final fit, adjusted by its training samples as each fold's is."""
        return self._learner_for(np.flatnonzero(self.study.training_labels() >= 0))

    @property
    def adjusts(self) -> bool:
        """Whether covariates are removed from the views, so that each fold has its own values."""
        return self.study.design is not None and any(map(terms_of, self.views))

    def folds(self) -> list[Fold]:
        """The results of all of the study's splits."""
        if not self._done:
            self._done.extend(self.run(self.study.splits())[0])
        return self._done

    def adopt(self, folds: Iterable[Fold]) -> None:
        """Take the results of all splits from other jobs' `run`."""
        self._done.extend(folds)

    def first_repeats(self, count: int) -> "Experiment":
        """The experiment with `count` repeats, which keeps the work that is done."""
        part = replace(self, study=replace(self.study, repeats=count))
        if count <= self.study.repeats:
            part.adopt(fold for fold in self._done if fold["repeat"] <= count)
        if "learner" in vars(self):
            vars(part)["learner"] = self.learner
        return part

    def held_out(
        self, splits: Sequence[Split] | None = None, y: np.ndarray | None = None
    ) -> pd.DataFrame:
        """The predictions on the study's splits, or on other splits and labels."""
        return joined(self.folds() if splits is None else self.run(splits, y)[0])

    def held_out_by(self, subsets: Sequence[Sequence[Prepared]]) -> list[pd.DataFrame]:
        """The predictions on the study's splits from each of some subsets of the views."""
        parts = [subset for subset in subsets if len(subset) < len(self.views)]
        found = iter(self.run(self.study.splits(), subsets=parts) if parts else [])
        return [joined(next(found) if len(s) < len(self.views) else self.folds()) for s in subsets]

    def run(
        self,
        splits: Sequence[Split],
        y: np.ndarray | None = None,
        subsets: Sequence[Sequence[Prepared]] | None = None,
    ) -> list[list[Fold]]:
        """For each subset of the views, or just for all, the results of the splits it can run."""
        study = self.study if y is None else replace(self.study, y=y)
        names = [{view.name for view in subset} for subset in subsets or [self.views]]
        found: list[list[Fold]] = [[] for _ in names]
        batches = [splits[span] for span in blocks(len(splits), 1 if self.adjusts else BATCH)]
        for batch in progress(batches, len(batches), "batches of folds"):
            whole = self._learner_for(batch[0].train)
            for own, wanted in zip(found, names, strict=True):
                views = [view for view in whole.views if view.name in wanted]
                learner = whole
                if len(views) < len(whole.views):
                    learner = self._subset(whole, views, batch[0].train)
                own += fold_results(learner, study, batch)
            del whole, learner, views  # One fold's values at a time.
        return found

    def _learner_for(self, train: np.ndarray) -> Learner[Any]:
        if not self.adjusts:
            return self.learner
        kept = {view.name for view in self.views if not terms_of(view)}
        graphs = {name: graph for name, graph in (self.graphs or {}).items() if name in kept}
        views = self.study.adjusted(self.views, train)
        return build(self.method, views, self.settings, self.study.seed, graphs)

    def _subset(
        self, whole: Learner[Any], views: list[Prepared], train: np.ndarray
    ) -> Learner[Any]:
        if len(whole.samples) == len(self.study.samples):
            return whole.only(views)
        # A method that needs every view has more samples to use when it is given fewer views.
        names = {view.name for view in views}
        fewer = replace(self, views=[view for view in self.views if view.name in names])
        return fewer._learner_for(train)


def held_out(learner: Learner[Any], study: Study, splits: Sequence[Split]) -> pd.DataFrame:
    """Fit to each split's training labels and predict its test samples."""
    return joined(fold_results(learner, study, splits))


def fold_results(learner: Learner[Any], study: Study, splits: Sequence[Split]) -> list[Fold]:
    """The columns and view weights of each split that the learner can run."""
    kept = np.searchsorted(study.samples, learner.samples)
    y = study.y[kept]
    own = [split.among(kept) for split in splits]
    own = [split for split in own if len(split.train) and len(split.test)]
    fits = learner.fit_many([s.labelling(y) for s in own], len(study.classes)) if own else []
    return [
        {
            "repeat": split.repeat,
            "fold": split.fold,
            "sample": kept[split.test],
            "label": y[split.test],
            **answers(fit, split.test, np.unique(y[split.train])),
            "view_weights": fit.view_weights,
        }
        for split, fit in zip(own, fits, strict=True)
    ]


def answers(fit: Fit, rows: np.ndarray, trained: np.ndarray) -> dict[str, np.ndarray]:
    """A fit's answers for some rows, given the classes that it was trained on.

    Evidence is the probability or, failing that, the score on a scale that fits have in common.
    """
    if fit.probabilities is None:
        scores = fit.scores[:, trained] - fit.scores[:, trained].mean(axis=1, keepdims=True)
        scores = scores / (np.sqrt(np.mean(scores**2)) or 1)
        evidence = np.full((len(rows), fit.scores.shape[1]), scores.min() - 1)
        evidence[:, trained] = scores[rows]
        confidence = np.full(len(rows), np.nan)
    else:
        evidence = fit.probabilities[rows]
        confidence = fit.probabilities[rows, fit.predicted[rows]]
    return {
        "predicted": fit.predicted[rows],
        "confidence": confidence,
        "unreached": np.zeros(len(rows), bool) if fit.unreached is None else fit.unreached[rows],
        "evidence": evidence,
    }


def joined(folds: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """The table of the folds' predictions, in an order that chunks cannot change."""
    if not folds:
        raise InputError(
            "No split has both training and test samples with the views that this method or "
            "analysis needs. Remove it from the config's `classify` section, or drop the view "
            "that those samples lack."
        )
    columns = {
        name: np.concatenate([np.broadcast_to(fold[name], len(fold["sample"])) for fold in folds])
        for name in COLUMNS
    }
    by_class = np.concatenate([fold["evidence"] for fold in folds]).T
    table = pd.DataFrame(columns | {f"evidence {k}": values for k, values in enumerate(by_class)})
    return table.sort_values(["repeat", "fold", "sample"], ignore_index=True)


def evidence(held: pd.DataFrame) -> np.ndarray:
    """The table's evidence, with a column per class."""
    return held.filter(like="evidence ").to_numpy()
