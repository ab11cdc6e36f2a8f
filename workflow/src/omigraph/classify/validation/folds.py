"""Predictions for samples whose labels the fit did not see.

They travel as a table with a row per repeat and test sample. Its `sample`, `label` and `predicted`
are numbers into the study's samples and classes, and each class has a column of `evidence`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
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
from omigraph.preprocessing.prepared import Prepared

COLUMNS = ["repeat", "fold", "sample", "label", "predicted", "confidence", "unreached"]


@dataclass(frozen=True)
class Experiment:
    """A method on some views of a study. An analysis varies one part with `replace`."""

    method: str
    views: Sequence[Prepared]
    settings: ClassifySettings
    study: Study
    graphs: Mapping[str, Any] | None = None

    def classifier(self) -> Learner:
        return build(self.method, self.views, self.settings, self.study.seed, self.graphs)

    def held_out(self, **changes: Any) -> pd.DataFrame:
        """The predictions on the study's splits, with some fields changed."""
        varied = replace(self, **changes)
        return held_out(varied.classifier(), varied.study, varied.study.splits())


def held_out(classifier: Learner, study: Study, splits: Sequence[Split]) -> pd.DataFrame:
    """Fit to each split's training labels and predict its test samples."""
    return joined(fold_results(classifier, study, splits))


def fold_results(
    classifier: Learner, study: Study, splits: Sequence[Split], chunk: int = 0, chunks: int = 1
) -> list[dict[str, Any]]:
    """The columns and view weights of each split in this chunk that the classifier can run."""
    kept = np.searchsorted(study.samples, classifier.samples)
    y = study.y[kept]
    own = [split.among(kept) for split in splits]
    own = [split for split in own if len(split.train) and len(split.test)]
    batches = [own[span] for span in blocks(len(own), BATCH)[chunk::chunks]]

    def run(batch: list[Split]) -> list[dict[str, Any]]:
        fits = classifier.fit_many([split.labelling(y) for split in batch], len(study.classes))
        return [
            {
                "repeat": split.repeat,
                "fold": split.fold,
                "sample": kept[split.test],
                "label": y[split.test],
                **answers(fit, split.test, np.unique(y[split.train])),
                "view_weights": fit.view_weights,
            }
            for split, fit in zip(batch, fits, strict=True)
        ]

    folds = chain.from_iterable(map(run, batches))
    return list(progress(folds, sum(map(len, batches)), "folds"))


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
