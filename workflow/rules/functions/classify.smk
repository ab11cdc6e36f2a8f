from omigraph.classify.methods import ANALYSES, BATCH, METHODS as CLASSIFIERS, TABLES
from omigraph.core.errors import suggestion

CLASSIFY = config["classify"]
CLASSIFIED = [dataset for dataset in ANALYSED if "classify" in DATASETS[dataset]["tasks"]]


def analysed_methods(analysis):
    if analysis == "graph_types":
        return [method for method in CLASSIFY["methods"] if CLASSIFIERS[method].bandwidths]
    return CLASSIFY["analysed_methods"] or CLASSIFY["methods"][:1]


def check_classify_config():
    """Faults that the schema cannot see, because they lie between keys."""
    views = {view for dataset in DATASETS.values() for view in dataset["views"]}
    for key, known, given in (
        ("analysed_methods", CLASSIFY["methods"], CLASSIFY["analysed_methods"]),
        ("selection.skip", sorted(views), CLASSIFY["selection"]["skip"]),
    ):
        for name in set(given) - set(known):
            raise WorkflowError(
                f"Config, classify.{key}: {name!r} is not in this run. {suggestion(name, known)}"
            )
    if "graph_types" in CLASSIFY["analyses"] and not analysed_methods("graph_types"):
        raise WorkflowError(
            "Config, classify.analyses: graph_types needs gssl_paper, gssl_fixed or harmonic. Add "
            "one to classify.methods."
        )


check_classify_config()


def classify_targets(dataset):
    if "classify" not in DATASETS[dataset]["tasks"]:
        return []
    tables = [f"{method}/{table}" for method in CLASSIFY["methods"] for table in TABLES]
    tables += [
        f"{method}/{table}"
        for analysis in CLASSIFY["analyses"]
        if analysis != "view_ablation" or len(DATASETS[dataset]["views"]) > 1
        for method in analysed_methods(analysis)
        for table in ANALYSES[analysis].tables
    ]
    return [
        f"results/{dataset}/classify/{name}.tsv" for name in (*tables, "comparisons", "features")
    ]


def classifier_inputs(wildcards):
    entry = CLASSIFIERS[wildcards.method]
    work = "results/{dataset}/work"
    return {
        "views": per_view(f"{work}/prepared/{entry.features}/{{view}}.npz")(wildcards),
        "graphs": per_view(f"{work}/graphs/{{view}}.npz")(wildcards) if entry.graphs else [],
        "sheet": f"results/{wildcards.dataset}/work/labels.tsv",
    }


def chunk_count(wildcards):
    batches = math.ceil(fold_count(wildcards, CLASSIFY["repeats"]) / BATCH)
    return min(CLASSIFY["chunks"], batches)


def chunk_files(wildcards):
    """None if one chunk would hold every fold: the method's own job then runs them."""
    folder, count = f"results/{wildcards.dataset}/work/classify", chunk_count(wildcards)
    return [f"{folder}/{wildcards.method}/{n}.npz" for n in range(count) if count > 1]


def fold_count(wildcards, repeats):
    return 1 if DATASETS[wildcards.dataset].get("split") else CLASSIFY["folds"] * repeats


def study_design(repeats="repeats"):
    """A param: the settings that `classify.study.load_study` reads."""

    def design(wildcards):
        dataset = DATASETS[wildcards.dataset]
        return {
            **{key: dataset[key] for key in ("label", "group", "split") if dataset.get(key)},
            **{key: CLASSIFY[key] for key in ("folds", "min_class_size")},
            "repeats": CLASSIFY[repeats],
            "seed": SEED,
        }

    return design


def classifier_settings(*extra):
    """A param: the keys of the `classify` section that the job's method reads, and `extra`."""
    return lambda wildcards: {
        key: CLASSIFY[key] for key in (*CLASSIFIERS[wildcards.method].settings, *extra)
    }


def classifier_code(script, *modules):
    return lambda wildcards: code(script, CLASSIFIERS[wildcards.method].module, *modules)


def classifier_memory(wildcards, attempt):
    entry, views = CLASSIFIERS[wildcards.method], len(DATASETS[wildcards.dataset]["views"])
    per_pair = 8 * (3 * views + 4) * job_threads(wildcards) if entry.dense else 0
    unit = "raw" if entry.features == "all" else "cells"
    return memory(**{unit: 16}, samples=20_000, pairs=per_pair)(wildcards, attempt)


def classifier_minutes(analysis=None):
    """`runtime` for the validation, or for an analysis, which runs it several times."""

    def runtime(wildcards, attempt):
        entry, views = CLASSIFIERS[wildcards.method], len(DATASETS[wildcards.dataset]["views"])
        runs = {
            "view_ablation": views + 1,
            "view_subsets": views**2,
            "graph_types": 2 * views**2,
            "learning_curve": len(CLASSIFY["label_shares"]),
            "permutation": CLASSIFY["permutations"] + 1,
            "regions": 200,
        }.get(analysis, 1)
        fits = 1 + runs * fold_count(
            wildcards, CLASSIFY["analysis_repeats" if analysis else "repeats"]
        )
        rates = {unit: fits * rate for unit, rate in entry.cost.items()}
        return minutes(**rates)(wildcards, attempt)

    return runtime


whole_views = per_view("results/{dataset}/work/prepared/all/{view}.npz")
