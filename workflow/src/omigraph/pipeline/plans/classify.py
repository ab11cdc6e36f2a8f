"""The jobs that validate classifiers, and predict the unlabelled samples."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from omigraph.classify.methods import ANALYSES, BATCH, METHODS
from omigraph.core.errors import InputError, suggestion
from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.read import SHEET_PARTS
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.classify import ANALYSED, COMPARISON, SIGNATURE, VALIDATION
from omigraph.results.quality import DESIGN
from omigraph.results.reuse import CLASSIFIER

# The default analysis shares its method's job, and so the work that reads no label.
SHARED = "view_ablation"
VALIDATED_BY = ("folds", "repeats", "min_class_size", "priors")


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    if "classify" not in dataset.tasks:
        return
    settings = dataset.settings.classify
    for method in settings.methods:
        yield from _validation(dataset, method)
    for analysis in (analysis for analysis in settings.analyses if analysis != SHARED):
        yield from (_analysis(dataset, m, analysis) for m in _analysed(dataset, analysis))
    if "gssl" not in settings.methods:
        job = fitting(dataset, "gssl", "classify.save_classifier", 1)
        yield replace(job, outputs=CLASSIFIER.paths(dataset.folder, "gssl"), optional=True)
    held_out = {m: VALIDATION.paths(dataset.folder, m)["cv_predictions"] for m in settings.methods}
    job = fitting(dataset, settings.methods[0], "classify.compare", 0, ["top_features"])
    yield replace(
        job,
        detail="",
        inputs={**job.inputs, "graphs": [], "predictions": held_out},
        outputs=COMPARISON.paths(dataset.folder),
        memory={"raw": 10},
        time={"raw": 0.05},
        local=dataset.cohort.small,
    )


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


def fitting(
    dataset: DatasetConfig, method: str, stage: str, fits: int, keys: Sequence[str] = ()
) -> Job:
    """A job that loads the method's experiment, with further `keys` of the settings."""
    entry, cohort = METHODS[method], dataset.cohort
    threads = 1 if cohort.small else dataset.settings.threads
    regresses = bool(cohort.keys["regress_out"])
    adjusts = regresses or any(view.get("ancestry") for view in cohort.keys["views"].values())
    # Each fold of an adjusted view has its own values, and so its own graph.
    costs = Counter(entry.cost) + Counter({"raw": 0.2, "pairs": 0.01} if adjusts else {})
    return Job(
        stage,
        cohort,
        method,
        inputs={
            "views": list(dataset.per_view("prepared/all").values()),
            "graphs": list(dataset.per_view("graphs").values()) if entry.graphs else [],
            "sheet": cohort.sheet("labels"),
            "alike": {n: DESIGN.paths(dataset.folder)[n] for n in ("duplicates", "lookalikes")},
            **({"covariates": cohort.sheet("covariates")} if regresses else {}),
        },
        params={
            "method": method,
            "columns": {k: dataset.keys[k] for k in SHEET_PARTS["labels"] if dataset.keys.get(k)},
            "settings": dataset.section("classify", (*VALIDATED_BY, *entry.settings, *keys)),
            "seed": dataset.settings.seed,
        },
        modules=[entry.module],
        memory={
            "raw": 16 + 8 * adjusts,
            "samples": 20e3,
            "pairs": 8 * (3 * len(cohort.views) + 4) * threads * entry.dense,
        },
        time={unit: fits * rate for unit, rate in costs.items()},
    )


def _validation(dataset: DatasetConfig, method: str) -> Iterator[Job]:
    """If one chunk would hold every fold, the method's own job runs them."""
    settings, views = dataset.settings.classify, dataset.cohort.views
    folds = _folds(dataset, settings.repeats)
    count = min(settings.chunks, math.ceil(folds / BATCH))
    chunks = [f"{dataset.folder}/work/classify/{method}/{n}.npz" for n in range(count) if count > 1]
    for chunk, path in enumerate(chunks):
        job = fitting(dataset, method, "classify.folds", math.ceil(folds / count))
        params = {**job.params, "chunk": chunk, "chunks": count}
        yield replace(job, detail=f"{method}-{chunk}", params=params, outputs={"folds": path})
    outputs = VALIDATION.paths(dataset.folder, method)
    keys = []
    if method == "gssl":
        outputs |= CLASSIFIER.paths(dataset.folder, method)
        outputs |= SIGNATURE.paths(dataset.folder, method) if settings.signature_size else {}
        keys = ["signature_size"]
    ablates = SHARED in settings.analyses and method in _analysed(dataset, SHARED)
    analyses = [SHARED] if ablates and len(views) > 1 else []
    for analysis in analyses:
        outputs |= ANALYSED[analysis].paths(dataset.folder, method)
        folds += len(views) * _folds(dataset, settings.analysis_repeats)
        keys.append("analysis_repeats")
    job = fitting(dataset, method, "classify.classify", folds + 2, keys)
    yield replace(
        job,
        inputs={**job.inputs, "chunks": chunks},
        params={**job.params, "analyses": analyses},
        outputs=outputs,
        modules=[*job.modules, *(ANALYSES[analysis].module for analysis in analyses)],
    )


def _analysis(dataset: DatasetConfig, method: str, analysis: str) -> Job:
    settings, views, entry = dataset.settings.classify, dataset.cohort.views, ANALYSES[analysis]
    runs = {
        "view_subsets": len(views) ** 2,
        "graph_types": 2 * len(views) ** 2,
        "learning_curve": len(settings.label_shares),
        "permutation": settings.permutations + 1,
        "regions": 200,
    }[analysis]
    fits = runs * _folds(dataset, settings.analysis_repeats)
    job = fitting(dataset, method, "classify.analyse", fits, ["analysis_repeats", *entry.settings])
    return replace(
        job,
        detail=f"{method}-{analysis}",
        params={**job.params, "analysis": analysis},
        outputs=ANALYSED[analysis].paths(dataset.folder, method),
        modules=[*job.modules, entry.module],
    )


def _analysed(dataset: DatasetConfig, analysis: str) -> Sequence[str]:
    settings = dataset.settings.classify
    if analysis == "graph_types":
        return [method for method in settings.methods if METHODS[method].bandwidths]
    return settings.analysed_methods or settings.methods[:1]


def _folds(dataset: DatasetConfig, repeats: int) -> int:
    return 1 if dataset.keys.get("split") else dataset.settings.classify.folds * repeats
