from omigraph.subtype.methods import METHODS as SUBTYPE_METHODS

SUBTYPE = config["subtype"]
SUBTYPE_K = None if SUBTYPE["k"] == "auto" else int(SUBTYPE["k"])
CLUSTER_TABLES = (
    "clusters",
    "criterion",
    "consensus",
    "dendrogram",
    "left_out",
    "views",
    "single_views",
)
STABILITY_TABLES = ("stability", "stability_samples", "run")
RESAMPLES = 20
subtype_views = per_view("results/{dataset}/work/prepared/top/{view}.npz")


def subtype_targets(dataset):
    if "subtype" not in DATASETS[dataset]["tasks"]:
        return []
    return [
        f"results/{dataset}/subtype/structure.tsv",
        *(
            f"results/{dataset}/subtype/{method}/{table}.tsv"
            for method in SUBTYPE["methods"]
            for table in (*CLUSTER_TABLES, *STABILITY_TABLES)
        ),
    ]


def subtype_settings(wildcards):
    """Only what the method reads, so that another method's setting does not rerun it."""
    settings = {key: SUBTYPE[key] for key in SUBTYPE_METHODS[wildcards.method].settings}
    filtered = [method for method in SUBTYPE["gini_filter"] if method == wildcards.method]
    return {**settings, "gini_filter": filtered}


def subtype_code(script):
    return lambda wildcards: code(script, SUBTYPE_METHODS[wildcards.method].module)


def fuzzy_relations(wildcards):
    """The default method's relations, unless it sees other features than they were made from."""
    if wildcards.method != "fhclust" or "fhclust" in SUBTYPE["gini_filter"]:
        return []
    return per_view("results/{dataset}/work/relations/{view}.npz")(wildcards)


def resample_count(wildcards):
    if SUBTYPE["resamples"] is None:
        return 0 if SUBTYPE_METHODS[wildcards.method].costly else RESAMPLES
    return int(SUBTYPE["resamples"])


def resample_numbers(wildcards):
    """The resamples of the job's chunk. The job that gathers the chunks does the first itself."""
    first = int(wildcards.get("chunk", 0))
    return list(range(first, resample_count(wildcards), int(SUBTYPE["chunks"])))


def other_resample_chunks(wildcards):
    return [
        f"results/{wildcards.dataset}/work/subtype/{wildcards.method}/resamples/{chunk}.npz"
        for chunk in range(1, min(int(SUBTYPE["chunks"]), resample_count(wildcards)))
    ]


def subtype_memory():
    return memory(cells=16, samples=20e3, pairs=lambda w: 64 * SUBTYPE_METHODS[w.method].dense)


def subtype_minutes(fits):
    """`fits` gives how often the job runs its method."""

    def per_pair(wildcards):
        entry = SUBTYPE_METHODS[wildcards.method]
        return fits(wildcards) * entry.dense * (50 if entry.costly else 2)

    return minutes(cells=lambda wildcards: 0.1 * fits(wildcards), pairs=per_pair)
