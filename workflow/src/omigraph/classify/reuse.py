"""Saved models from a run's files, and their answers for a cohort that a run has read."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.gssl.parameters import GSSLParameters
from omigraph.classify.model import Model
from omigraph.classify.validation.study import Study
from omigraph.core.errors import listing
from omigraph.core.storage import read_table
from omigraph.graphs.neighbours import load_graphs
from omigraph.preprocessing.prepared import load_views
from omigraph.reading.annotations import load_sheet
from omigraph.reading.cohort import load_view

logger = logging.getLogger("omigraph")


def subtype_model(files: Mapping[str, Any], seed: int) -> Model:
    """A model whose classes are the `clusters` found in the `views`, given their `graphs`."""
    classifier = DefaultGSSL(
        load_views(files["views"]), GSSLParameters(), seed, load_graphs(files["graphs"])
    )
    clusters = read_table(files["clusters"]).set_index("sample")["cluster"]
    study = Study.of(clusters.astype("Int64").reindex(classifier.samples))
    return Model.train(classifier, study.y, study.classes.astype(int).tolist())[0]


def predictions(model: str, files: Mapping[str, Any], options: Mapping[str, Any]) -> pd.DataFrame:
    """`Model.predict` with `options`, for the cohort in `raw` views, `alignment` and `sheet`."""
    views = [load_view(path, files["alignment"]) for path in files["raw"]]
    table = Model.load(model).predict(views, load_sheet(files["sheet"]), **options)
    if len(noted := table.loc[table["note"] != "", "sample"]):
        logger.warning("See the column `note` for %s", listing(noted))
    return table


def assigned_subtypes(files: Mapping[str, Any], options: Mapping[str, Any]) -> pd.DataFrame:
    """`predictions` by a subtype `model`, laid out as clusters.tsv: no row lacks a cluster."""
    table = predictions(files["model"], files, options)
    return table.dropna(subset="predicted").rename(columns={"predicted": "cluster"})
