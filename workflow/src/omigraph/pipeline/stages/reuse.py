"""Saving models, and applying them to samples that they have not seen."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from omigraph.classify.model import Model
from omigraph.classify.signature.table import Signature
from omigraph.classify.validation.external import SEEN, UNSCORED, external_validation, seen_before
from omigraph.core.errors import InputError, listing
from omigraph.core.storage import read_table
from omigraph.data.dataset import Dataset
from omigraph.preprocessing import second_cohort
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.new_samples import prepare_like
from omigraph.preprocessing.prepare import prepare
from omigraph.preprocessing.prepared import Prepared, load_views
from omigraph.reading.annotations import load_sheet
from omigraph.reading.cohort import load_view
from omigraph.statistics.reproducibility import assessed

Paths = Mapping[str, str]
Tables = dict[str, pd.DataFrame]


def predict(
    model: str,
    raw: Paths,
    alignment: str,
    sheet: str,
    transforms: Mapping[str, str],
    **options: Any,
) -> Tables:
    data = _cohort(raw, alignment, load_sheet(sheet), transforms)
    if is_zipfile(model) or model.endswith(".npz"):
        return {"predictions": _noted(Model.load(model).predict(data, **options))}
    calls = Signature.load(model).predict_table(data, **options)
    return {"predictions": _noted(calls.sort_index().reset_index(names="sample"))}


def save_subtypes(views: list[str], clusters: str, seed: int, outputs: Paths) -> None:
    _subtype_model(load_views(views), read_table(clusters), seed).save(outputs["model"])


def match(
    raw: Paths,
    alignment: str,
    options: Mapping[str, Mapping[str, Any]],
    regressed: Mapping[str, list[str]],
    new_raw: Paths,
    new_alignment: str,
    new_sheet: str,
    transforms: Mapping[str, str],
    name: str,
    kept: Sequence[str],
    columns: Mapping[str, list[str]],
    required: Sequence[str],
    covariates: str | None = None,
    rescale: bool = False,
    min_overlap: float = MIN_OVERLAP,
) -> Iterator[tuple[str, Any]]:
    """One view at a time, so that only one is in memory."""
    sheet, table = load_sheet(new_sheet), load_sheet(covariates) if covariates else pd.DataFrame()
    present, overlaps = second_cohort.column_table(sheet, columns, required), []
    for view, path in raw.items():
        training = Dataset([load_view(path, alignment)], options={view: options[view]})
        new = _cohort({view: new_raw[view]}, new_alignment, sheet, transforms)
        shared = second_cohort.shared_features(training, new, min_overlap)
        removed = table[regressed[view]]
        for part in kept or ["top"]:
            trained = prepare(shared.matrices[0], shared.options[view], removed, part == "all")
            if kept:
                yield f"{part}/{view}", trained
        unseen = prepare_like(new, [trained], None, rescale, min_overlap)
        overlaps.append(second_cohort.overlap_table(training, new, unseen))
    overlap = pd.concat(overlaps)
    yield "overlap", overlap
    yield "columns", present
    yield "comparison", second_cohort.overview(name, overlap, present)


def classify_new(
    model: str,
    raw: Paths,
    alignment: str,
    sheet: str,
    transforms: Mapping[str, str],
    training_sheet: str,
    label: str | None,
    group: str | None,
    training_group: str | None,
    **options: Any,
) -> Tables:
    trained, table = Model.load(model), load_sheet(sheet)
    data, known = _cohort(raw, alignment, table, transforms), [v.examples for v in trained.views]
    new = prepare_like(data, known, **options)
    calls = trained.predict_prepared({view.name: view for view in new}, np.sort(data.ids))
    repeated = seen_before(known, new)
    calls, table = _noted(_marked(calls, repeated)), table.drop(repeated)
    tables = {name: pd.DataFrame(columns=own) for name, own in UNSCORED.items()}
    if label in table and table[label].notna().any():
        seen = load_sheet(training_sheet).get(training_group, ())
        tables = external_validation(
            calls.set_index("sample"),
            table[label],
            table.get(group),
            trained.predictor.priors,
            seen,
        )
    return tables | {"predictions": calls}


def assign(
    views: list[str],
    clusters: str,
    raw: Paths,
    alignment: str,
    sheet: str,
    transforms: Mapping[str, str],
    group: str | None,
    seed: int,
    outputs: Paths,
    **options: Any,
) -> Tables:
    training, found = load_views(views), read_table(clusters)
    model = _subtype_model(training, found, seed)
    model.save(outputs["model"])
    data = _cohort({v: raw[v] for v in model.view_names}, alignment, load_sheet(sheet), transforms)
    new = prepare_like(data, training, **options)
    labels, groups = found.set_index("sample")["cluster"], data.sheet.get(group)
    assigned, evidence = assessed(model, training, labels, new, groups, seed)
    return {
        "clusters": _noted(_marked(assigned, seen_before(training, new))),
        "reproducibility": evidence,
    }


def _subtype_model(views: Sequence[Prepared], clusters: pd.DataFrame, seed: int) -> Model:
    """Learned from the views that made the subtypes."""
    if not (deciding := [view for view in views if view.weight != 0]):
        raise InputError(
            "The new samples have only views of `weight: 0`, which had no say in the subtypes. "
            "Give them one of the other views."
        )
    model = Model.of_labels(deciding, clusters.set_index("sample")["cluster"].astype(object), seed)
    if "cluster_name" not in clusters:
        return model
    names = clusters.dropna(subset="cluster_name").groupby("cluster")["cluster_name"].first()
    return replace(model, names={str(number): str(name) for number, name in names.items()})


def _cohort(
    raw: Paths, alignment: str, sheet: pd.DataFrame, transforms: Mapping[str, str]
) -> Dataset:
    views = [load_view(path, alignment) for path in raw.values()]
    return Dataset(views, sheet, {view: {"transform": transforms[view]} for view in raw})


def _marked(table: pd.DataFrame, repeated: Sequence[str]) -> pd.DataFrame:
    notes = (table["note"] + f"; {SEEN}").str.removeprefix("; ")
    return table.assign(note=notes.where(table["sample"].isin(repeated), table["note"]))


def _noted(table: pd.DataFrame) -> pd.DataFrame:
    if len(noted := table.loc[table["note"] != "", "sample"]):
        logging.getLogger("omigraph").warning("See the column `note` for %s", listing(noted))
    return table
