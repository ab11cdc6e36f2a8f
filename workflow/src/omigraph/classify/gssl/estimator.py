"""The default GSSL as a scikit-learn estimator, which keeps a model that can be saved."""

import warnings
from dataclasses import KW_ONLY
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from omigraph.classify.base import Fit
from omigraph.classify.estimator import ProbabilisticClassifier
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.model import NO_VIEW, Model
from omigraph.classify.settings import Priors, priors_setting
from omigraph.core.errors import listing
from omigraph.core.settings import setting
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.defaults import MIN_OVERLAP


class GSSL(ProbabilisticClassifier):
    """Graph-based semi-supervised classification of samples measured in several views.

    The scores F of all samples minimise |F_l - Y|^2 + s tr(F' K^-1 F), for the class indicators Y
    of the labelled samples l. K sums each view's linear, radial and graph kernels, with the
    weights and the noise s that maximise the marginal likelihood. Self-training and a kernel on
    marker features are mixed in as far as inner folds bear them out.

    Attributes
    ----------
    label_distributions_ : Calibrated probabilities; a labelled sample's come from the other labels.
    view_weights_ : Each view's share of the variance of the scores.

    References
    ----------
    An extension of Bai, Pascal, Calhoun and Wang (2020), whose own method is `GSSLPaper`.

    Examples
    --------
    >>> from omigraph.simulate import cohort
    >>> simulated = cohort()
    >>> model = GSSL().fit(simulated.views, simulated.samples["label"])
    >>> bool((model.transduction_ == simulated.samples["subtype"]).mean() > 0.95)
    True
    """

    _: KW_ONLY
    priors: Priors = priors_setting()
    parameters: GSSLParameters = setting(GSSLParameters, "The model's constants.")

    def learner(self, views: Any, graphs: Any = None) -> DefaultGSSL:
        ordered = sorted(views, key=lambda view: view.name)
        return DefaultGSSL(ordered, self.parameters, self._seed(), graphs, self.priors)

    def predict_table(
        self,
        X: Any,
        *,
        covariates: pd.DataFrame | None = None,
        rescale: bool | None = None,
        min_overlap: float = MIN_OVERLAP,
    ) -> pd.DataFrame:
        """Classes, probabilities and flags for new samples, as in the workflow's predictions.tsv.

        Features may come in any order, and views may be missing. `covariates` holds the columns
        that the model regresses out, unless the sample table does. `rescale` standardises the new
        cohort by its own statistics. `min_overlap` is the least share of a view's features that
        must be there. `predict` and `predict_proba` take the same options.
        """
        with self._predicting(X) as data:
            rescale = self.rescale if rescale is None else rescale
            table = self.model_.predict(data, covariates, rescale, min_overlap)
        return table.set_index("sample").loc[data.ids].set_axis(data.samples.index)

    def save(self, path: str | Path) -> None:
        """Write the model as arrays and JSON. The file holds patient-level data."""
        self._require_fitted()
        self.model_.save(path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A model from `save` or from the workflow, ready to predict."""
        model = Model.load(path)
        predictor = model.predictor
        estimator = cls(
            priors=predictor.priors, parameters=predictor.parameters, random_state=model.seed
        )
        estimator.model_ = model
        estimator.view_weights_ = pd.Series(model.view_weights, model.view_names, name="weight")
        estimator._adopt(model.classes)
        return estimator

    def _train(self, learner: DefaultGSSL, y: np.ndarray, classes: list[Any]) -> Fit:
        self.model_, fit = Model.train(learner, y, classes)
        return fit

    def _answers(self, data: Dataset, **options: Any) -> tuple[pd.Series, pd.DataFrame]:
        table = self.predict_table(data, **options).set_axis(data.ids)
        for flagged, cause in (
            (table["views_used"] == 0, f"Not classified, as {NO_VIEW}"),
            (table["unlike_training"], "Unlike the training samples, so less reliable"),
        ):
            if flagged.any():
                warnings.warn(f"{cause}: {listing(table.index[flagged])}", stacklevel=3)
        columns = [f"probability {name}" for name in self.model_.classes]
        return table["predicted"], table[columns].set_axis(self.model_.classes, axis=1)
