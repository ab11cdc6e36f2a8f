"""The jobs that save models, and apply them to samples that they have not seen."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.classify import fitting
from omigraph.pipeline.plans.prepare import preparing
from omigraph.pipeline.plans.read import preparation
from omigraph.pipeline.project import Cohort, DatasetConfig
from omigraph.results.reuse import (
    APPLIED,
    CLASSIFIER,
    NEW_CLASSES,
    OVERLAP,
    REPRODUCIBILITY,
    SUBTYPER,
)
from omigraph.results.subtype import CLUSTERS


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    own, new = dataset.cohort, dataset.new_cohort
    methods = dataset.settings.subtype.methods if "subtype" in dataset.tasks else ()
    if model := dataset.keys.get("model"):
        yield Job(
            "reuse.predict",
            own,
            inputs=_files(own),
            params={"model": model, **_matching(own, dataset.keys)},
            files=[model],
            outputs=APPLIED.paths(own.folder),
            memory={"input": 8},
            time={"raw": 0.5},
        )
    for method in methods:
        views = list(dataset.per_view("prepared/top").values())
        job = _subtype_job(dataset, method, "reuse.save_subtypes", own, {"views": views})
        yield replace(job, outputs=SUBTYPER.paths(own.folder, method), optional=not new)
    if new:
        yield _match(dataset, new)
        yield from _classifying(dataset, new) if "classify" in dataset.tasks else ()
        yield from (_assigning(dataset, new, method) for method in methods)


def _match(dataset: DatasetConfig, new: Cohort) -> Job:
    """The training cohort on the features that both have. It is part of `check`."""
    inputs, params = preparing(dataset, new.views)
    kept = [
        part for part, task in (("top", "subtype"), ("all", "classify")) if task in dataset.tasks
    ]
    named = _named_columns(new.keys)
    return Job(
        "reuse.match",
        new,
        inputs={**inputs, **{f"new_{key}": paths for key, paths in _files(new).items()}},
        params={
            **params,
            **_matching(new, dataset.keys["new_samples"]),
            "name": new.name,
            "kept": kept,
            "columns": named,
            "required": [role for role in named if role in dataset.keys["new_samples"]],
        },
        outputs=OVERLAP.paths(new.folder)
        | {f"{part}/{view}": path for part in kept for view, path in _shared(new, part).items()},
        memory={"input": 5},
        time={"input": 0.1},
    )


def _classifying(dataset: DatasetConfig, new: Cohort) -> Iterator[Job]:
    """The job that fits is given no file of the second cohort's, so its labels cannot leak."""
    job = fitting(dataset, "gssl", "classify.save_classifier", 1)
    saved = CLASSIFIER.paths(new.folder, "gssl")
    views = list(_shared(new, "all").values())
    yield replace(
        job, detail="shared", inputs={**job.inputs, "views": views, "graphs": []}, outputs=saved
    )
    yield Job(
        "reuse.classify_new",
        new,
        inputs={**saved, **_files(new), "training_sheet": dataset.cohort.sheet("labels")},
        params={
            **_matching(new, dataset.keys["new_samples"]),
            "label": new.keys.get("label"),
            "group": new.keys.get("group"),
            "training_group": dataset.keys.get("group"),
        },
        outputs=NEW_CLASSES.paths(new.folder),
        memory={"input": 8},
        time={"raw": 0.5},
        local=new.small,
    )


def _assigning(dataset: DatasetConfig, new: Cohort, method: str) -> Job:
    inputs = {"views": list(_shared(new, "top").values()), **_files(new)}
    own = {**_matching(new, dataset.keys["new_samples"]), "group": new.keys.get("group")}
    job = _subtype_job(dataset, method, "reuse.assign", new, inputs)
    return replace(
        job,
        params={**job.params, **own},
        outputs={
            "clusters": CLUSTERS.paths(new.folder, method)["clusters"],
            **SUBTYPER.paths(new.folder, method),
            **REPRODUCIBILITY.paths(new.folder, method),
        },
    )


def _subtype_job(
    dataset: DatasetConfig, method: str, stage: str, cohort: Cohort, inputs: dict[str, Any]
) -> Job:
    return Job(
        stage,
        cohort,
        method,
        inputs={**inputs, "clusters": CLUSTERS.paths(dataset.folder, method)["clusters"]},
        params={"seed": dataset.settings.seed},
        memory={"input": 12},
        time={"input": 0.1},
        local=cohort.small and dataset.cohort.small,
    )


def _shared(new: Cohort, part: str) -> dict[str, str]:
    """Where the training views are stored, with the `top` or `all` of the shared features."""
    return {view: f"{new.folder}/work/shared/{part}/{view}.npz" for view in new.views}


def _files(cohort: Cohort) -> dict[str, Any]:
    return {"raw": cohort.raw, "alignment": cohort.alignment, "sheet": cohort.sheet()}


def _matching(cohort: Cohort, keys: dict[str, Any]) -> dict[str, Any]:
    """How a model is to take the cohort's views."""
    transforms = {view: preparation(cohort, view).get("transform") for view in cohort.views}
    return {
        "transforms": transforms,
        **{k: keys[k] for k in ("rescale", "min_overlap") if k in keys},
    }


def _named_columns(keys: Any) -> dict[str, list[str]]:
    """By role, the columns that a second cohort is asked for."""
    survival = keys.get("survival") or {}
    named = {
        **{role: keys.get(role) or [] for role in ("label", "group", "clinical")},
        "survival": survival.get("event", []),
    }
    return {role: [own] if isinstance(own, str) else list(own) for role, own in named.items()}
