"""The jobs that find subtypes. None of them is given a label or an outcome."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.subtype import CLUSTERS, STRUCTURE, TREE
from omigraph.subtype.methods import METHODS

# The tables with a `cluster` column. A later job adds `subtype.names`, so that those refit nothing.
NAMED = ("clusters", "stability", "stability_samples", "tree")
# The method whose tree says whether there are distinct groups, whichever others run.
VERDICT = "fhclust"


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    if "subtype" not in dataset.tasks:
        return
    settings = dataset.settings.subtype
    verdict = STRUCTURE.paths(dataset.folder)
    if VERDICT not in settings.methods:
        yield replace(_fitting(dataset, VERDICT, "structure", 1), outputs=verdict)
    for method in settings.methods:
        count = settings.resample_count(method)
        parts = min(settings.chunks, count)
        chunks = [
            f"{dataset.folder}/work/subtype/{method}/{n}.npz" for n in range(parts) if parts > 1
        ]
        for part, path in enumerate(chunks):
            numbers = list(range(count * part // parts, count * (part + 1) // parts))
            job = _fitting(dataset, method, "resamples", len(numbers))
            params = {**job.params, "numbers": numbers}
            yield replace(
                job, detail=f"{method}_{part}", params=params, outputs={"resamples": path}
            )
        fits = 1 + 2 * len(dataset.cohort.views) + (0 if chunks else count)
        job = _fitting(dataset, method, "subtype", fits)
        outputs = fitted_tables(dataset, method) | (verdict if method == VERDICT else {})
        yield replace(job, inputs={**job.inputs, "chunks": chunks}, outputs=outputs)


def _fitting(dataset: DatasetConfig, method: str, stage: str, fits: int) -> Job:
    """A job that runs the method `fits` times."""
    entry, settings = METHODS[method], asdict(dataset.settings.subtype.read_by(method))
    return Job(
        f"subtype.{stage}",
        dataset.cohort,
        method,
        inputs={"views": list(dataset.per_view("prepared/top").values())},
        params={"method": method, "settings": settings, "seed": dataset.settings.seed},
        modules=[entry.module],
        memory={"cells": 16, "samples": 20e3, "pairs": 64 * entry.dense},
        time={"cells": 0.1 * fits, "pairs": fits * entry.dense * (50 if entry.costly else 2)},
    )


def fitted_tables(dataset: DatasetConfig, method: str) -> dict[str, str]:
    """Where the method's job writes each of its tables."""
    work = f"{dataset.folder}/work/subtype/{method}"
    return _tables(dataset, method) | {n: f"{work}/{n}.tsv" for n in named_tables(dataset, method)}


def named_tables(dataset: DatasetConfig, method: str) -> dict[str, str]:
    """Where those of them that take the subtypes' names end up."""
    return {name: path for name, path in _tables(dataset, method).items() if name in NAMED}


def _tables(dataset: DatasetConfig, method: str) -> dict[str, str]:
    tree = TREE.paths(dataset.folder, method) if METHODS[method].tree else {}
    return CLUSTERS.paths(dataset.folder, method) | tree
