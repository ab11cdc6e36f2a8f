"""The jobs that set groups against outcomes, variables and features, and learn risk groups."""

from collections.abc import Iterator, Mapping
from typing import Any

from omigraph.pipeline.job import Job
from omigraph.pipeline.plans.subtype import fitted_tables, named_tables
from omigraph.pipeline.project import Cohort, DatasetConfig
from omigraph.reading.formats import format_of
from omigraph.results import statistics as tables
from omigraph.results.classify import ANALYSED, SUBTYPE_SIGNATURE
from omigraph.results.quality import DESIGN
from omigraph.results.subtype import CLUSTERS
from omigraph.subtype.methods import METHODS


def jobs(dataset: DatasetConfig) -> Iterator[Job]:
    own, settings = dataset.cohort, dataset.settings.statistics
    inputs = {"views": list(dataset.per_view("prepared/top").values()), "sheet": own.sheet()}
    inputs["duplicates"] = DESIGN.paths(own.folder)["duplicates"]
    seed, methods = dataset.settings.seed, dataset.settings.subtype.methods
    methods = methods if "subtype" in dataset.tasks else ()
    if dataset.tasks:
        yield _describing(dataset, methods, inputs)
    if "risk" in dataset.tasks:
        yield Job(
            "statistics.risk",
            own,
            inputs={**inputs, "lookalikes": DESIGN.paths(own.folder)["lookalikes"]},
            params={"roles": _roles(own), "permutations": settings.risk_permutations, "seed": seed},
            outputs=tables.RISK.paths(own.folder),
            memory={"cells": 8, "samples": 60 * settings.risk_permutations},
            time={"cells": 0.1, "samples": 30 * settings.risk_permutations},
        )
    if methods and (new := dataset.new_cohort):
        assigned = {method: CLUSTERS.paths(new.folder, method)["clusters"] for method in methods}
        yield Job(
            "statistics.evaluate_subtypes",
            new,
            inputs={"assigned": assigned, "sheet": new.sheet()},
            params=_testing(dataset, new),
            outputs=_by_path(new, *(paths for m in methods for paths in _tests(new, m))),
            memory={"samples": 5e3},
            time={"samples": 5e3 * len(methods)},
            local=new.small,
        )


def _roles(cohort: Cohort) -> dict[str, Any]:
    """The fields of `Roles`: the sheet's columns by what they are for."""
    keys, survival = cohort.keys, cohort.keys.get("survival") or {}
    label = [keys["label"]] if keys.get("label") else []
    return {
        "label": keys.get("label"),
        "group": keys.get("group"),
        "known": list(dict.fromkeys([*keys["known_labels"], *label])),
        "clinical": list(keys["clinical"]),
        "regressed": list(keys["regress_out"]),
        "endpoints": sorted(keys.get("endpoints") or ()),
        **{key: survival[key] for key in ("adjust_for", "times", "unit") if key in survival},
    }


def _describing(dataset: DatasetConfig, methods: tuple[str, ...], inputs: dict[str, Any]) -> Job:
    own, views = dataset.cohort, dataset.keys["views"].values()
    images = any(format_of(view) == "images" for view in views)
    needs = ["", *["gene sets"] * any("gene_sets" in view for view in views), *["images"] * images]
    outputs = [tables.SAMPLES.paths(own.folder)]
    fitted: dict[str, str] = {}
    signature_size = dataset.settings.classify.signature_size if methods else 0
    for method in methods:
        written = [tables.CHECKS, *(tables.MEANING[need] for need in needs)]
        written += [tables.LEVEL_TESTS] * METHODS[method].tree
        written += [SUBTYPE_SIGNATURE] * bool(signature_size)
        outputs += [group.paths(own.folder, method) for group in written]
        outputs += [*_tests(own, method), named_tables(dataset, method)]
        read = {"single_views", "levels", *named_tables(dataset, method)}
        found = fitted_tables(dataset, method)
        fitted |= {f"{method}/{name}": path for name, path in found.items() if name in read}
    if classes := "classify" in dataset.tasks:
        written = [tables.CLASS_TABLE, *(tables.CLASS_MEANING[need] for need in needs)]
        outputs += [group.paths(own.folder) for group in written]
        if images and "regions" in (classify := dataset.settings.classify).analyses:
            ranked = ANALYSED["regions"].paths(own.folder, classify.methods[0])
            inputs = {**inputs, "regions": ranked["regions"]}
    groupings = len(methods) + classes
    return Job(
        "statistics.statistics",
        own,
        inputs={**inputs, "raw": own.raw, "alignment": own.alignment, "fitted": fitted},
        params={
            **_testing(dataset, own),
            "options": _options(dataset),
            "classes": classes,
            "n_markers": dataset.settings.statistics.markers,
            "signature_size": signature_size,
        },
        outputs=_by_path(own, *outputs),
        folders={"maps": f"{own.folder}/maps"} if images else {},
        memory={"raw": 12, "cells": 6, "samples": 5e3},
        time={"raw": 0.06 * groupings, "cells": 0.05, "samples": 10e3 * groupings},
    )


def _testing(dataset: DatasetConfig, cohort: Cohort) -> dict[str, Any]:
    settings = dataset.settings
    names = {str(number): name for number, name in settings.subtype.names.items()}
    cap = settings.statistics.permutations
    methods = list(settings.subtype.methods) if "subtype" in dataset.tasks else []
    own = {"methods": methods, "names": names, "cap": cap, "seed": settings.seed}
    return {"roles": _roles(cohort), **own}


def _tests(cohort: Cohort, method: str) -> Iterator[dict[str, str]]:
    yield tables.VARIABLES.paths(cohort.folder, method)
    for folder in ("", *(f"/endpoints/{name}" for name in _roles(cohort)["endpoints"])):
        yield tables.SURVIVAL.paths(cohort.folder, method + folder)


def _options(dataset: DatasetConfig) -> dict[str, dict[str, Any]]:
    """The keys of each view that its description depends on."""
    read = (
        "transform",
        "max_missing",
        "min_call_rate",
        "min_maf",
        "ancestry",
        "weight",
    )
    return {
        name: {key: view[key] for key in read if key in view}
        | {"regress_out": dataset.regress_out(name)}
        for name, view in dataset.keys["views"].items()
    }


def _by_path(cohort: Cohort, *groups: Mapping[str, str]) -> dict[str, str]:
    """Outputs are named by their place in the cohort's folder, such as `subtype/nemo/tests`."""
    paths = (path for group in groups for path in group.values())
    return {path.removeprefix(f"{cohort.folder}/").removesuffix(".tsv"): path for path in paths}
