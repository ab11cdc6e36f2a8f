"""The jobs that save models, and apply them to samples that they have not seen."""

from collections.abc import Iterator
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import Cohort, DatasetConfig
from omigraph.results.reuse import APPLIED, CLASSIFIER, NEW_CLASSES, SUBTYPER
from omigraph.results.subtype import CLUSTERS


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    own, new, settings = dataset.cohort, dataset.new_cohort, dataset.settings
    if model := dataset.keys.get("model"):
        yield _applying("reuse.predict", own, dataset.keys, model, APPLIED.paths(own.folder))
    if "classify" in dataset.tasks:
        saved = CLASSIFIER.paths(own.folder, "gssl")
        if new:
            outputs = NEW_CLASSES.paths(new.folder)
            yield _applying(
                "reuse.predict", new, dataset.keys["new_samples"], saved["model"], outputs
            )
    for method in settings.subtype.methods if "subtype" in dataset.tasks else ():
        saved = SUBTYPER.paths(own.folder, method)
        yield _training(
            "reuse.save_subtypes",
            dataset,
            {"clusters": CLUSTERS.paths(own.folder, method)["clusters"]},
            detail=method,
            params={"seed": settings.seed},
            outputs=saved,
            optional=True,
        )
        if new:
            outputs = {"clusters": CLUSTERS.paths(new.folder, method)["clusters"]}
            keys = dataset.keys["new_samples"]
            yield _applying("reuse.assign", new, keys, saved["model"], outputs, method)


def _training(stage: str, dataset: DatasetConfig, labels: dict[str, str], **fields: Any) -> Job:
    views, graphs = (list(dataset.per_view(part).values()) for part in ("prepared/all", "graphs"))
    return Job(
        stage,
        dataset.cohort,
        inputs={"views": views, "graphs": graphs, **labels},
        memory={"raw": 10, "samples": 40e3},
        time={"raw": 0.1},
        local=dataset.cohort.small,
        **fields,
    )


def _applying(
    stage: str,
    cohort: Cohort,
    keys: dict[str, Any],
    model: str,
    outputs: dict[str, str],
    detail: str = "",
) -> Job:
    options = {key: keys[key] for key in ("rescale", "min_overlap") if key in keys}
    raw = list(cohort.raw.values())
    return Job(
        stage,
        cohort,
        detail,
        inputs={"raw": raw, "alignment": cohort.alignment, "sheet": cohort.sheet()},
        params={"model": model, "options": options},
        files=[model],
        outputs=outputs,
        memory={"input": 8},
        time={"raw": 0.5},
    )
