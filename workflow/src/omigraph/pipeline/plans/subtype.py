"""The jobs that find subtypes. None of them is given a label or an outcome."""

from collections.abc import Iterator
from dataclasses import asdict

from omigraph.pipeline.job import Job
from omigraph.pipeline.project import DatasetConfig
from omigraph.results.subtype import CLUSTERS, STRUCTURE
from omigraph.subtype.methods import METHODS

# The tables with a `cluster` column. A later job adds `subtype.names`, so that those refit nothing.
NAMED = ("clusters", "stability", "stability_samples", "tree")


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    if "subtype" not in dataset.tasks:
        return
    settings = dataset.settings.subtype
    yield Job(
        "subtype.structure",
        dataset.cohort,
        inputs={"views": list(dataset.per_view("prepared/top").values())},
        params={"draws": settings.null_draws, "seed": dataset.settings.seed},
        outputs=STRUCTURE.paths(dataset.folder),
        memory={"cells": 6},
        time={"cells": 0.02},
    )
    for method in settings.methods:
        entry = METHODS[method]
        fits = 1 + 2 * len(dataset.cohort.views) + settings.resample_count(method)
        own = asdict(settings.read_by(method))
        yield Job(
            "subtype.subtype",
            dataset.cohort,
            method,
            inputs={"views": list(dataset.per_view("prepared/top").values())},
            params={"method": method, "settings": own, "seed": dataset.settings.seed},
            outputs=fitted_tables(dataset, method),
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
    return CLUSTERS.paths(dataset.folder, method)
