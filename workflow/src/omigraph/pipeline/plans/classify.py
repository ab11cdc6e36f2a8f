"""The jobs that validate classifiers, and predict the unlabelled samples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from omigraph.classify.methods import ANALYSES, BATCH, METHODS
from omigraph.core.errors import InputError, suggestion
from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.classify import ANALYSED, COMPARISON, VALIDATION


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    if "classify" not in dataset.tasks:
        return
    settings, cohort = dataset.settings.classify, dataset.cohort
    for method in settings.methods:
        yield from _validation(dataset, method)
    for analysis in settings.analyses:
        if analysis != "view_ablation" or len(cohort.views) > 1:
            yield from (_analysis(dataset, m, analysis) for m in _analysed(dataset, analysis))
    held_out = {m: VALIDATION.paths(dataset.folder, m)["cv_predictions"] for m in settings.methods}
    yield Job(
        "classify.compare",
        cohort,
        inputs={
            "views": list(dataset.per_view("prepared/all").values()),
            "sheet": cohort.sheet("labels"),
            "predictions": held_out,
        },
        params={"design": design(dataset), "top": settings.top_features},
        outputs=COMPARISON.paths(dataset.folder),
        memory={"raw": 10},
        time={"raw": 0.05},
        local=cohort.small,
    )


def design(dataset: DatasetConfig, repeats: int | None = None) -> dict[str, Any]:
    """The settings that `load_study` reads."""
    return {
        **{key: dataset.keys[key] for key in ("label", "group", "split") if dataset.keys.get(key)},
        **dataset.section("classify", ("folds", "min_class_size")),
        "repeats": repeats or dataset.settings.classify.repeats,
        "seed": dataset.settings.seed,
    }


def check(datasets: Sequence[DatasetConfig]) -> None:
    """Refuse faults that the schema cannot see, because they lie between keys."""
    views = sorted({view for dataset in datasets for view in dataset.cohort.views})
    for dataset in datasets:
        settings = dataset.settings.classify
        for key, known, given in (
            ("analysed_methods", settings.methods, settings.analysed_methods),
            ("selection.skip", views, settings.selection.skip),
        ):
            for name in set(given) - set(known):
                raise InputError(
                    f"Config, classify.{key}: {name!r} is not in this run. "
                    + suggestion(name, known)
                )
        if "graph_types" in settings.analyses and not _analysed(dataset, "graph_types"):
            raise InputError(
                "Config, classify.analyses: graph_types needs gssl_paper, gssl_fixed or harmonic. "
                "Add one to classify.methods."
            )


def _validation(dataset: DatasetConfig, method: str) -> Iterator[Job]:
    """If one chunk would hold every fold, the method's own job runs them."""
    settings = dataset.settings.classify
    job = _fitting(dataset, method, "classify.classify", settings.repeats)
    count = min(settings.chunks, math.ceil(_folds(dataset, settings.repeats) / BATCH))
    chunks = [f"{dataset.folder}/work/classify/{method}/{n}.npz" for n in range(count) if count > 1]
    for chunk, path in enumerate(chunks):
        yield replace(
            job,
            stage="classify.folds",
            detail=f"{method}-{chunk}",
            params={**job.params, "chunk": chunk, "chunks": count},
            outputs={"folds": path},
        )
    outputs = VALIDATION.paths(dataset.folder, method)
    yield replace(job, inputs={**job.inputs, "chunks": chunks}, outputs=outputs)


def _analysis(dataset: DatasetConfig, method: str, analysis: str) -> Job:
    settings, views, entry = dataset.settings.classify, dataset.cohort.views, ANALYSES[analysis]
    runs = {
        "view_ablation": len(views) + 1,
        "view_subsets": len(views) ** 2,
        "graph_types": 2 * len(views) ** 2,
        "learning_curve": len(settings.label_shares),
        "permutation": settings.permutations + 1,
        "regions": 200,
    }[analysis]
    job = _fitting(dataset, method, "classify.analyse", settings.analysis_repeats, runs)
    own = job.params["settings"] | dataset.section("classify", entry.settings)
    return replace(
        job,
        detail=f"{method}-{analysis}",
        params={**job.params, "analysis": analysis, "settings": own},
        outputs=ANALYSED[analysis].paths(dataset.folder, method),
        modules=[*job.modules, entry.module],
    )


def _fitting(dataset: DatasetConfig, method: str, stage: str, repeats: int, runs: int = 1) -> Job:
    """A job that fits the method to every fold of `repeats`, `runs` times over."""
    entry, cohort = METHODS[method], dataset.cohort
    fits = 1 + runs * _folds(dataset, repeats)
    threads = 1 if cohort.small else dataset.settings.threads
    return Job(
        stage,
        cohort,
        method,
        inputs={
            "views": list(dataset.per_view("prepared/all").values()),
            "graphs": list(dataset.per_view("graphs").values()) if entry.graphs else [],
            "sheet": cohort.sheet("labels"),
        },
        params={
            "method": method,
            "design": design(dataset, repeats),
            "settings": dataset.section("classify", entry.settings),
        },
        modules=[entry.module],
        memory={
            "raw": 16,
            "samples": 20e3,
            "pairs": 8 * (3 * len(cohort.views) + 4) * threads * entry.dense,
        },
        time={unit: fits * rate for unit, rate in entry.cost.items()},
    )


def _analysed(dataset: DatasetConfig, analysis: str) -> Sequence[str]:
    settings = dataset.settings.classify
    if analysis == "graph_types":
        return [method for method in settings.methods if METHODS[method].bandwidths]
    return settings.analysed_methods or settings.methods[:1]


def _folds(dataset: DatasetConfig, repeats: int) -> int:
    return 1 if dataset.keys.get("split") else dataset.settings.classify.folds * repeats
