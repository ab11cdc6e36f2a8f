PAPER_METHODS = list(dict.fromkeys(["fhclust_paper", *PAPER["methods"]]))
PAPER_MODULES = [entry.module for entry in SUBTYPE_METHODS.values()]
# The patients and subtypes of the cohorts that stand in for real ones.
PAPER_SIMULATIONS = {"paper_sim_a": (100, 2), "paper_sim_b": (140, 3), "paper_sim_c": (180, 4)}
PAPER_FILES = {
    name: f"resources/paper/fhclust/{{dataset}}/{name}.tsv"
    for name in ("samples", "expression", "methylation", "mirna")
}


def paper_cohorts():
    """The datasets of FH-Clust's benchmark. Simulated ones join DATASETS, but no other target."""
    for name in PAPER["cohorts"]:
        if not DATASETS.get(name, {}).get("survival"):
            raise WorkflowError(
                f"Config, paper.cohorts: {name!r} is not a dataset with the key 'survival'. "
                "Describe it so under `datasets`, or take it off the list."
            )
    real = [
        name
        for name, dataset in DATASETS.items()
        if dataset.get("survival") and not dataset["simulated"] and "model" not in dataset
    ]
    if chosen := PAPER["cohorts"] or real:
        return chosen
    names = list(PAPER_SIMULATIONS)[: 1 if PAPER["reduced"] else None]
    entries = {name: simulated_entry(name) for name in names if name not in DATASETS}
    DATASETS.update(checked_config({"datasets": entries})["datasets"] if entries else {})
    return names


def simulated_entry(dataset):
    paths = {name: path.format(dataset=dataset) for name, path in PAPER_FILES.items()}
    return {
        "simulated": True,
        "samples": paths.pop("samples"),
        "views": {name: {"path": path} for name, path in paths.items()},
        "survival": {"time": "time", "event": "event"},
        "clinical": ["age", "sex", "stage"],
    }


PAPER_COHORTS = paper_cohorts()
