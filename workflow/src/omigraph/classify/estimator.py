"""The scikit-learn half of every classifier: from the user's data and labels to answers."""

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import KW_ONLY, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from omigraph.classify.base import UNLABELLED, Fit, Learner
from omigraph.classify.labels import check_labels, numbered
from omigraph.core.errors import InputError, listing
from omigraph.core.settings import setting
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.adjustment import refitted
from omigraph.preprocessing.estimator import MultiViewEstimator
from omigraph.preprocessing.prepared import Prepared


class Classifier(MultiViewEstimator):
    """A method declares its parameters as fields, and names the `Learner` that reads them.

    X is a `Dataset`, or whatever makes one, and a sample may lack some views. Answers are pandas
    objects indexed like X, or arrays if X is one. To predict, the method is fitted again with the
    new samples as unlabelled ones; only `GSSL` keeps a model that needs no refit.

    Attributes
    ----------
    classes_ : The classes, sorted.
    transduction_ : For each training sample, the given label or else the predicted one.
    label_distributions_ : Their class probabilities, if the method has any.
    view_weights_ : The views' weights, which sum to 1, if the method has any.
    """

    _role = "classifier"
    _learner: ClassVar[type[Learner[Any]]]

    _: KW_ONLY
    top_variance: int | None = setting(
        None, "How many of each view's most variable features stay; None for all.", minimum=0
    )

    def learner(
        self, views: Sequence[Prepared], graphs: Mapping[str, Any] | None = None
    ) -> Learner[Any]:
        """Do the label-free work on prepared views, for any number of fits to labels."""
        ordered = sorted(views, key=lambda view: view.name)
        return self._learner(ordered, self._parameters(), self._seed(), graphs)

    def fit(self, X: Any, y: Any) -> Self:
        """`y` is a Series by sample id, an array by row, or a column of the sample table.

        A sample that it lacks, or has as NaN or None, is unlabelled.
        """
        if y is None:
            raise InputError(f"{self!r} requires y to be passed, but the target y is None.")
        with self._fitting(X) as (data, prepared):
            labels = data.align(y)
            check_labels(labels, "y")
            # As in the workflow's final fit. `preprocessor_` keeps this list, for new samples.
            known = labels.notna().to_numpy()
            prepared[:] = [
                refitted(view, data.sheet, data.ids[known], data.ids[~known]) for view in prepared
            ]
            learner = self.learner(prepared)
            numbers, classes = numbered(labels, learner.samples)
            if len(classes) < 2:
                found = f"one class, {classes[0]!r}" if classes else "no class"
                raise InputError(f"y gives the views' samples {found}, and two classes are needed.")
            fit = self._train(learner, numbers, classes)
        self._adopt(classes)
        chosen = np.where(numbers >= 0, numbers, fit.predicted)
        calls = pd.Series(classes, name=labels.name)[chosen].set_axis(learner.samples)
        self.transduction_ = laid_out(calls, data)
        if fit.probabilities is not None:
            table = pd.DataFrame(fit.probabilities, learner.samples, classes)
            self.label_distributions_ = laid_out(table.reindex(columns=self.classes_), data)
        if fit.view_weights is not None:
            names = [view.name for view in learner.views]
            self.view_weights_ = pd.Series(fit.view_weights, names, name="weight")
        return self

    def predict(self, X: Any, **options: Any) -> Any:
        """Each new sample's class; NaN for one whose views the method cannot use."""
        with self._predicting(X) as data:
            return laid_out(self._answers(data, **options)[0].infer_objects(), data)

    def decision_function(self, X: Any, **options: Any) -> Any:
        """A score for each class; with two classes, the second's less the first's."""
        with self._predicting(X) as data:
            scores = self._answers(data, **options)[1].reindex(columns=self.classes_)
        return laid_out(scores.diff(axis=1).iloc[:, 1] if scores.shape[1] == 2 else scores, data)

    def score(self, X: Any, y: Any) -> float:
        """The accuracy on the samples that `y` labels."""
        data = Dataset.of(X)
        labels = data.align(y)
        known = labels.notna().to_numpy()
        return float(np.mean(np.asarray(self.predict(data))[known] == labels.to_numpy()[known]))

    def _parameters(self) -> Any:
        """What the learner reads, which a later `set_params` must not change."""
        return copy(self)

    def _adopt(self, classes: Sequence[Any]) -> None:
        self.classes_ = pd.factorize(pd.Series(classes), sort=True)[1].to_numpy()

    def _train(self, learner: Any, y: np.ndarray, classes: list[Any]) -> Fit:
        """Fit, and keep what `_answers` needs."""
        self._labels = pd.Series(y, learner.samples)
        self._classes, self._fitted = classes, (learner.parameters, learner.seed)
        fit: Fit = learner.fit(y, len(classes))
        return fit

    def _answers(self, data: Dataset) -> tuple[pd.Series, pd.DataFrame]:
        """By sample id, the calls and each class's probability or, failing that, its score."""
        new = {view.name: view for view in self.preprocessor_.prepare(data)}
        # A new sample may bear a training sample's id, so it gets a prefix that sorts after all.
        prefix = max(view.samples[-1] for view in self.preprocessor_.views_) + "+"
        views = [_stacked(view, new.get(view.name), prefix) for view in self.preprocessor_.views_]
        learner = self._learner(views, *self._fitted)
        y = self._labels.reindex(learner.samples, fill_value=UNLABELLED).to_numpy()
        fit, old = learner.fit(y, len(self._classes)), len(self._labels)
        ids = pd.Index([sample.removeprefix(prefix) for sample in learner.samples[old:]], dtype=str)
        if lost := sorted(set(data.ids) - set(ids)):
            warnings.warn(f"Not classified, for lack of views: {listing(lost)}", stacklevel=3)
        evidence = fit.scores if fit.probabilities is None else fit.probabilities
        calls = pd.Series(self._classes, name="predicted")[fit.predicted[old:]].set_axis(ids)
        table = pd.DataFrame(evidence[old:], ids, self._classes)
        return calls.reindex(data.ids), table.reindex(data.ids)


class ProbabilisticClassifier(Classifier):
    """A classifier whose fits have probabilities. Its call is the most probable class."""

    def predict_proba(self, X: Any, **options: Any) -> Any:
        """Each new sample's probability of each of `classes_`, under `priors`."""
        with self._predicting(X) as data:
            return laid_out(self._answers(data, **options)[1].reindex(columns=self.classes_), data)


def laid_out(answers: Any, data: Dataset) -> Any:
    """Answers by text id, in the order and under the index of the user's samples."""
    if not data.has_ids:
        return answers.reindex(data.ids).to_numpy()
    kept = np.isin(data.ids, answers.index.to_numpy(str))
    return answers.loc[data.ids[kept]].set_axis(data.samples.index[kept])


def _stacked(known: Prepared, new: Prepared | None, prefix: str) -> Prepared:
    if new is None:
        return known
    samples = np.concatenate([known.samples, np.char.add(prefix, new.samples.astype(str))])
    values = np.vstack([known.values, new.values])
    return replace(known, samples=samples, values=values, affinity=None)
