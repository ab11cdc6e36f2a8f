"""Saving models, and applying them to samples that they have not seen."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.classify import reuse
from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.model import Model
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.study import load_study
from omigraph.graphs.neighbours import load_graphs
from omigraph.preprocessing.prepared import load_views


def save_classifier(
    views: list[str],
    graphs: list[str],
    sheet: str,
    design: Mapping[str, Any],
    settings: ClassifySettings,
    outputs: Mapping[str, str],
) -> None:
    classifier = DefaultGSSL(
        load_views(views), GSSLParameters(), design["seed"], load_graphs(graphs), settings.priors
    )
    study = load_study(sheet, design, classifier.samples)
    model, _ = Model.train(classifier, study.training_labels(), study.classes.tolist())
    model.save(outputs["model"])


def save_subtypes(seed: int, outputs: Mapping[str, str], **files: Any) -> None:
    reuse.subtype_model(files, seed).save(outputs["model"])


def predict(model: str, options: Mapping[str, Any], **files: Any) -> dict[str, pd.DataFrame]:
    return {"predictions": reuse.predictions(model, files, options)}


def assign(options: Mapping[str, Any], **files: Any) -> dict[str, pd.DataFrame]:
    return {"clusters": reuse.assigned_subtypes(files, options)}
