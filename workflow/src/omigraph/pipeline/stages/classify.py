"""Validating classifiers, and predicting the unlabelled samples."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import pandas as pd

from omigraph.classify.methods import ANALYSES
from omigraph.classify.validation.comparison import comparisons
from omigraph.classify.validation.features import feature_table
from omigraph.classify.validation.folds import fold_results
from omigraph.classify.validation.loading import load_experiment
from omigraph.classify.validation.results import method_tables
from omigraph.classify.validation.study import load_study
from omigraph.core.storage import load_arrays, read_table
from omigraph.preprocessing.prepared import all_samples, load_views


def classify(method: str, chunks: list[str], **given: Any) -> dict[str, pd.DataFrame]:
    experiment = load_experiment(method, given, given)
    classifier, study = experiment.classifier(), experiment.study
    found = [fold for path in chunks for fold in load_arrays(path)]
    return method_tables(
        classifier, study, found or fold_results(classifier, study, study.splits())
    )


def folds(method: str, chunk: int, chunks: int, **given: Any) -> dict[str, Any]:
    experiment = load_experiment(method, given, given)
    study = experiment.study
    return {"folds": fold_results(experiment.classifier(), study, study.splits(), chunk, chunks)}


def analyse(method: str, analysis: str, **given: Any) -> dict[str, pd.DataFrame]:
    run = getattr(import_module(ANALYSES[analysis].module), analysis)
    return run(load_experiment(method, given, given))


def compare(
    views: list[str],
    sheet: str,
    predictions: Mapping[str, str],
    design: Mapping[str, Any],
    top: int,
) -> dict[str, pd.DataFrame]:
    prepared = load_views(views)
    study = load_study(sheet, design, all_samples(prepared))
    held_out = {method: read_table(path) for method, path in predictions.items()}
    return {
        "comparisons": comparisons(held_out, study),
        "features": feature_table(prepared, study, top),
    }
