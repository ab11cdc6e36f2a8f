"""The default GSSL as a scikit-learn estimator.

>>> from omigraph import GSSL
>>> from omigraph.simulate import cohort
>>> simulated = cohort()
>>> model = GSSL().fit(simulated.views, simulated.samples["label"])
>>> bool((model.transduction_ == simulated.samples["subtype"]).mean() > 0.95)
True
"""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.model import NO_VIEW, Model
from omigraph.core.errors import InputError, listing
from omigraph.core.parallel import threads
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.frames import as_views, prepare_frames
from omigraph.preprocessing.new_samples import MIN_OVERLAP


class GSSL(BaseEstimator):
    """Graph-based semi-supervised classification of samples measured in several views.

    Views are a dict of DataFrames with samples in rows, or a MuData. They are matched by index, and
    a sample may lack some. Each keeps its `top_variance` most variable features (None: all).
    `n_jobs` counts threads (None or -1: every core) and changes no result.

    After `fit`: `classes_`; `transduction_`, the given label or else the predicted one;
    `label_distributions_`, calibrated probabilities, which for a labelled sample come from the
    other labels; and `view_weights_`, each view's share of the variance of the scores.
    """

    def __init__(
        self,
        *,
        top_variance: int | None = TOP_VARIANCE,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.top_variance = top_variance
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, views: Any, y: pd.Series) -> "GSSL":
        """`y` is indexed by sample id. A sample that it lacks, or has as NaN, is unlabelled."""
        given = _labels(y)
        with threads(self.n_jobs):
            prepared, ids = prepare_frames(views, self.top_variance)
            classifier = DefaultGSSL(prepared, {}, self.random_state or 0)
            numbers, classes = _numbered(given, classifier.samples)
            model, fit = Model.train(classifier, numbers, classes)
        self._adopt(model)
        rows, index = classifier.samples.searchsorted(ids.index.to_numpy(str)), _index(ids)
        chosen = np.where(numbers >= 0, numbers, fit.predicted)[rows]
        self.transduction_ = pd.Series(classes)[chosen].set_axis(index).rename(y.name)
        assert fit.probabilities is not None
        probabilities = pd.DataFrame(fit.probabilities[rows], index, classes)
        self.label_distributions_ = probabilities.reindex(columns=self.classes_)
        return self

    def predict(self, views: Any, **options: Any) -> pd.Series:
        """Each new sample's class, as if all classes were equally common. See `predict_table`."""
        return self._warned(self.predict_table(views, **options))["predicted"].infer_objects()

    def predict_proba(self, views: Any, **options: Any) -> pd.DataFrame:
        """Calibrated probabilities under the labels' class shares. See `predict_table`."""
        table = self._warned(self.predict_table(views, **options))
        columns = [f"probability {name}" for name in self.classes_.tolist()]
        return table[columns].set_axis(self.classes_, axis=1)

    def predict_table(
        self,
        views: Any,
        *,
        covariates: pd.DataFrame | None = None,
        rescale: bool = False,
        min_overlap: float = MIN_OVERLAP,
    ) -> pd.DataFrame:
        """Classes, probabilities and flags for new samples, as in the workflow's predictions.tsv.

        Features may come in any order, and views may be missing. `covariates` holds the columns
        that a model from the workflow regresses out. `rescale` standardises the new cohort by its
        own statistics. `min_overlap` is the least share of a view's features that must be there.
        """
        check_is_fitted(self)
        converted, ids = as_views(views)
        covariates = None if covariates is None else covariates.rename(index=str)
        with threads(self.n_jobs):
            table = self.model_.predict(converted, covariates, rescale, min_overlap)
        return table.set_index("sample").loc[ids.index].set_axis(_index(ids))

    def save(self, path: str | Path) -> None:
        """Write the model as arrays and JSON. The file holds patient-level data."""
        check_is_fitted(self)
        self.model_.save(path)

    @classmethod
    def load(cls, path: str | Path) -> "GSSL":
        """A model from `save` or from the workflow, ready to predict."""
        estimator = cls()
        estimator._adopt(Model.load(path))
        return estimator

    def _adopt(self, model: Model) -> None:
        self.model_ = model
        self.classes_ = pd.factorize(pd.Series(model.classes), sort=True)[1].to_numpy()
        self.view_weights_ = pd.Series(model.view_weights, model.view_names, name="weight")

    @staticmethod
    def _warned(table: pd.DataFrame) -> pd.DataFrame:
        for flagged, cause in (
            (table["views_used"] == 0, f"Not classified, as {NO_VIEW}"),
            (table["unlike_training"], "Unlike the training samples, so less reliable"),
        ):
            if flagged.any():
                warnings.warn(f"{cause}: {listing(table.index[flagged])}", stacklevel=3)
        return table


def _index(ids: pd.Series) -> pd.Index:
    return pd.Index(ids.tolist(), name=ids.name)


def _labels(y: Any) -> pd.Series:
    """The labels that are given, by text id."""
    if not isinstance(y, pd.Series):
        raise InputError(
            f"y is a {type(y).__name__}. Give a Series indexed by sample id, with NaN for an "
            "unlabelled sample."
        )
    given = y.dropna().astype(object).set_axis([str(sample) for sample in y.dropna().index])
    if given.index.has_duplicates:
        repeated = listing(given.index[given.index.duplicated()].unique())
        raise InputError(f"y has more than one label for {repeated}. Keep one of each.")
    names = pd.Series(given.unique()).astype(str)
    if (alike := names.str.strip().str.casefold().duplicated(keep=False)).any():
        raise InputError(f"y has the labels {listing(names[alike])}. Spell each class one way.")
    return given


def _numbered(given: pd.Series, samples: np.ndarray) -> tuple[np.ndarray, list[Any]]:
    """Class numbers for the samples, and the classes in the order of their text, as in a rule."""
    labels = given.reindex(samples)
    classes = sorted(labels.dropna().unique().tolist(), key=str)
    if len(classes) < 2:
        raise InputError(
            f"y labels the views' samples with {listing(classes) or 'no class'}, and two classes "
            f"are needed. Its labelled ids are {listing(given.index, 3) or 'none'}; the views have "
            f"{listing(samples, 3)}."
        )
    return pd.Index(classes, dtype=object).get_indexer(labels), classes
