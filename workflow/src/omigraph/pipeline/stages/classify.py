"""Validating classifiers, and predicting the unlabelled samples."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from omigraph.classify.methods import BATCH
from omigraph.classify.model import Model
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation import cross_validate
from omigraph.classify.validation.comparison import comparisons, design_table
from omigraph.classify.validation.features import feature_table, stratification
from omigraph.classify.validation.folds import Experiment
from omigraph.core.parallel import blocks
from omigraph.core.settings import from_config
from omigraph.core.storage import load_arrays, read_table
from omigraph.graphs.neighbours import load_graphs
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet


def classify(
    chunks: list[str], analyses: list[str], outputs: Mapping[str, str], **given: Any
) -> dict[str, pd.DataFrame]:
    experiment = load_experiment(**given)
    experiment.adopt(fold for path in chunks for fold in load_arrays(path))
    tables = cross_validate.validate(experiment, analyses)
    if "model" in outputs:
        _model(experiment).save(outputs["model"])
    return tables


def folds(chunk: int, chunks: int, **given: Any) -> dict[str, Any]:
    experiment = load_experiment(**given)
    splits = experiment.study.splits()
    own = [split for span in blocks(len(splits), BATCH)[chunk::chunks] for split in splits[span]]
    return {"folds": experiment.run(own)[0]}


def analyse(analysis: str, **given: Any) -> dict[str, pd.DataFrame]:
    return cross_validate.analyse(load_experiment(**given), analysis)


def save_classifier(outputs: Mapping[str, str], **given: Any) -> None:
    _model(load_experiment(**given)).save(outputs["model"])


def compare(predictions: Mapping[str, str], **given: Any) -> dict[str, pd.DataFrame]:
    experiment = load_experiment(**given)
    views, study, settings = experiment.views, experiment.study, experiment.settings
    held_out = {method: read_table(path) for method, path in predictions.items()}
    return {
        "comparisons": comparisons(held_out, study),
        "design": design_table(views, study, settings.priors),
        "features": feature_table(views, study, settings.top_features),
        "stratification": stratification(views, study),
    }


def load_experiment(
    method: str,
    views: list[str],
    graphs: Sequence[str],
    sheet: str,
    alike: Mapping[str, str],
    columns: Mapping[str, str],
    settings: Mapping[str, Any],
    seed: int,
    covariates: str | None = None,
) -> Experiment:
    """`columns` names the sheet's `label`, and its `group` and `split` if there are any."""
    prepared, table = load_views(views), load_sheet(sheet)
    chosen = from_config(ClassifySettings, settings)
    study = cross_validate.checked_study(
        prepared,
        load_sheet(covariates) if covariates else None,
        table[columns["label"]],
        table.get(columns.get("group")),
        table.get(columns.get("split")),
        chosen,
        seed,
        {name: read_table(path) for name, path in alike.items()},
    )
    return Experiment(method, prepared, chosen, study, load_graphs(graphs))


def _model(experiment: Experiment) -> Model:
    study, learner = experiment.study, experiment.final_learner
    return Model.train(learner, study.training_labels(), study.classes.tolist())[0]  # type: ignore[arg-type]
