"""The jobs that draw both papers' figures and judge their claims."""

from collections.abc import Mapping, Sequence
from typing import Any

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.core.errors import InputError
from omigraph.pipeline.config import resolve
from omigraph.pipeline.job import Job
from omigraph.pipeline.plans import prepare, read
from omigraph.pipeline.project import DatasetConfig
from omigraph.subtype.methods import METHODS as SUBTYPERS

TARGETS = ("paper_gssl", "paper_fhclust", "paper")
# The patients and subtypes of the cohorts that stand in for real ones.
SIMULATIONS = {"paper_sim_a": (100, 2), "paper_sim_b": (140, 3), "paper_sim_c": (180, 4)}
SIMULATED_FILES = ("samples", "expression", "methylation", "mirna")
GSSL_VIEWS = ("fmri", "methylation", "snp")
WORK = "results/paper/work"


def jobs(config: Mapping[str, Any], datasets: Sequence[DatasetConfig]) -> dict[str, list[Job]]:
    """The jobs behind each of TARGETS, and those that make the `simulated` cohorts."""
    by_name = {dataset.name: dataset for dataset in datasets}
    common = {"reduced": config["paper"]["reduced"], "seed": config["seed"]}
    cohorts, simulated = _cohorts(config, by_name)
    gssl = _gssl(config["paper"]["gssl"]["dataset"], by_name, common)
    fhclust = _fhclust(config, cohorts, common)
    parts = [job.outputs["claims"] for job in (*gssl, *fhclust) if "claims" in job.outputs]
    claims = Job(
        "paper.claims",
        inputs={"parts": parts},
        outputs={"claims": "results/paper/claims.tsv"},
        local=True,
    )
    return {"simulated": simulated, "paper_gssl": gssl, "paper_fhclust": fhclust, "paper": [claims]}


def _items(paper: str, part: str, *names: str) -> dict[str, str]:
    """Each figure or table in both formats, with the numbers behind it, and the part's claims."""
    files = [f"{name}.{form}" for name in names for form in ("pdf", "png", "tsv")]
    claims = f"{WORK}/claims/{paper}_{part}.tsv"
    return {**{file: f"results/paper/{paper}/{file}" for file in files}, "claims": claims}


def _gssl(
    name: str | None, datasets: Mapping[str, DatasetConfig], common: Mapping[str, Any]
) -> list[Job]:
    modules = [entry.module for entry in CLASSIFIERS.values()]
    toys = _items("gssl", "toys", "iris", "figS1", "fig2", "fig3")
    outputs = _items("gssl", "cohort", "figS2", "fig4", "fig5", "fig6", "figS3", "fig7")
    first = Job("paper.gssl_toys", params=common, outputs=toys, modules=modules)
    if not name:
        return [first, Job("paper.gssl_cohort", params=common, outputs=outputs, modules=modules)]
    dataset = _gssl_dataset(name, datasets)
    views = {
        features: [dataset.per_view(f"prepared/{features}")[view] for view in GSSL_VIEWS]
        for features in ("all", "top")
    }
    keys = {"name": name} | {key: dataset.keys[key] for key in ("label", "clinical", "simulated")}
    second = Job(
        "paper.gssl_cohort",
        dataset.cohort,
        inputs={**views, "sheet": dataset.cohort.sheet()},
        params={**common, "dataset": keys},
        outputs=outputs,
        modules=modules,
        memory={"raw": 40, "pairs": 500},
        time={"raw": 10, "pairs": 5000},
    )
    return [first, second]


def _gssl_dataset(name: str, datasets: Mapping[str, DatasetConfig]) -> DatasetConfig:
    keys = datasets[name].keys if name in datasets else {}
    if not (keys.get("label") and set(GSSL_VIEWS) <= set(keys["views"])):
        raise InputError(
            f"Config, paper.gssl.dataset: {name!r} is not a dataset with a `label` and views "
            f"called {', '.join(GSSL_VIEWS)}. Describe it so under `datasets`, as config/mcic.yaml "
            "does, or remove the key."
        )
    if keys.get("group") or keys.get("split"):
        raise InputError(
            f"Config, paper.gssl.dataset: {name!r} has a `group` or a `split`, but the paper draws "
            "its own splits of unrelated subjects. Name a dataset without these keys."
        )
    return datasets[name]


def _fhclust(
    config: Mapping[str, Any], cohorts: Sequence[DatasetConfig], common: Mapping[str, Any]
) -> list[Job]:
    modules = [entry.module for entry in SUBTYPERS.values()]
    comparisons = [
        Job(
            "paper.fhclust_comparison",
            dataset.cohort,
            inputs={
                "views": list(dataset.per_view("prepared/top").values()),
                "sheet": dataset.cohort.sheet(),
                "alignment": dataset.cohort.alignment,
            },
            params={
                "name": dataset.name,
                "clinical": list(dataset.keys["clinical"]),
                "methods": list(dict.fromkeys(["fhclust_paper", *config["paper"]["methods"]])),
                "permutations": 2000 if common["reduced"] else config["statistics"]["permutations"],
                "seed": common["seed"],
            },
            outputs={part: f"{WORK}/{part}/{dataset.name}.tsv" for part in ("scores", "counts")},
            modules=modules,
            memory={"cells": 30, "samples": 20e3, "pairs": 100},
            time={"cells": 20, "pairs": 200},
        )
        for dataset in cohorts
    ]
    examples = _items("fhclust", "examples", "fig2", "fig4", "fig5")
    names = [*(f"fig{n}" for n in range(6, 10)), *(f"table{n}" for n in range(1, 7))]
    benchmark = Job(
        "paper.fhclust_benchmark",
        inputs={part: [job.outputs[part] for job in comparisons] for part in ("scores", "counts")},
        params={"simulated": [dataset.name for dataset in cohorts if dataset.keys["simulated"]]},
        outputs=_items("fhclust", "benchmark", *names),
    )
    first = Job("paper.fhclust_examples", params=common, outputs=examples, modules=modules)
    return [first, *comparisons, benchmark]


def _cohorts(
    config: Mapping[str, Any], datasets: Mapping[str, DatasetConfig]
) -> tuple[list[DatasetConfig], list[Job]]:
    """The datasets of FH-Clust's benchmark, and the jobs that simulate them if there are none."""
    usable = {name: dataset for name, dataset in datasets.items() if dataset.keys.get("survival")}
    for name in set(config["paper"]["cohorts"]) - set(usable):
        raise InputError(
            f"Config, paper.cohorts: {name!r} is not a dataset with the key 'survival'. Describe "
            "it so under `datasets`, or take it off the list."
        )
    real = [name for name, d in usable.items() if not (d.keys["simulated"] or d.cohort.new)]
    if chosen := config["paper"]["cohorts"] or real:
        return [usable[name] for name in chosen], []
    cohorts, made = [], []
    for name in list(SIMULATIONS)[: 1 if config["paper"]["reduced"] else None]:
        paths = {file: f"resources/paper/fhclust/{name}/{file}.tsv" for file in SIMULATED_FILES}
        params = {"shape": SIMULATIONS[name], "seed": config["seed"]}
        made.append(Job("paper.simulate", detail=name, params=params, outputs=paths, local=True))
        if not (dataset := datasets.get(name)):
            dataset = DatasetConfig(name, resolve({"datasets": {name: _simulated(paths)}}))
            made += [*read.jobs(dataset), *prepare.jobs(dataset)]
        cohorts.append(dataset)
    return cohorts, made


def _simulated(paths: Mapping[str, str]) -> dict[str, Any]:
    return {
        "simulated": True,
        "samples": paths["samples"],
        "views": {name: {"path": path} for name, path in paths.items() if name != "samples"},
        "survival": {"time": "time", "event": "event"},
        "clinical": ["age", "sex", "stage"],
    }
