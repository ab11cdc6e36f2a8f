from omigraph.pipeline.config import regressed
from omigraph.reading.formats import FORMATS, format_of, sample_tables, view_files

# Keys of a view that say how to prepare it, not how to read it.
PREPARATION = ("transform", "top_variance", "max_missing", "min_call_rate", "min_maf")
NAMING = ("ids", "sample_types")
SHEET_PARTS = {
    "labels": ("label", "group", "split"),
    "covariates": ("regress_out",),
    "sheet": ("label", "known_labels", "group", "split", "clinical", "survival", "regress_out"),
}


def cohorts(dataset):
    return [dataset, *([f"{dataset}/new_samples"] if DATASETS[dataset].get("new_samples") else [])]


def cohort_settings(cohort):
    """A dataset's settings. Its new samples have their own files, and share the other keys."""
    dataset, _, new = cohort.partition("/")
    settings = {**DATASETS[dataset], "regress_out": regressed(DATASETS[dataset])}
    return (
        {**settings, "samples": None, "filter": {}, **settings["new_samples"]} if new else settings
    )


def is_new(wildcards):
    """Whether a fitted model, and not the cohort itself, decides how its views are prepared."""
    return wildcards.cohort not in DATASETS or "model" in DATASETS[wildcards.cohort]


def read_targets(dataset):
    names = ("qc/samples.tsv", "qc/views.tsv", "work/sheet.tsv")
    return [f"results/{cohort}/{name}" for cohort in cohorts(dataset) for name in names]


def dataset_files(dataset):
    """All of the user's files that the dataset is read from."""
    return [
        path
        for settings in map(cohort_settings, cohorts(dataset))
        for path in (
            *(path for view in settings["views"].values() for path in view_files(view)),
            *(table["path"] for table in sample_tables(settings)),
            *([settings["model"]] if "model" in settings else []),
        )
    ]


def view_source(wildcards):
    view = cohort_settings(wildcards.cohort)["views"][wildcards.view]
    return {key: value for key, value in view.items() if key not in (*PREPARATION, "regress_out")}


def preparation(view):
    return {key: view[key] for key in PREPARATION if key in view}


def view_options(wildcards):
    views = cohort_settings(wildcards.cohort)["views"]
    return {name: preparation(view) for name, view in views.items()}


def raw_views(wildcards):
    views = cohort_settings(wildcards.cohort)["views"]
    return [f"results/{wildcards.cohort}/work/raw/{view}.npz" for view in views]


def table_files(wildcards):
    return available(*(table["path"] for table in sample_tables(cohort_settings(wildcards.cohort))))


def table_settings(*keys):
    """A param: the cohort's sample tables and these keys, or else those of the sheet's part."""

    def settings(wildcards):
        cohort = cohort_settings(wildcards.cohort)
        wanted = (*NAMING, *(keys or SHEET_PARTS[wildcards.get("part", "sheet")]))
        tables = sample_tables(cohort)
        files = {"samples": tables, "stamps": stamps(*(table["path"] for table in tables))}
        chosen = {key: cohort.get(key) for key in wanted}
        if wildcards.get("part") and isinstance(cohort["clinical"], dict):
            # A column's `type`, `missing` and `merge` hold wherever it is used.
            used = {chosen.get("label"), *chosen.get("regress_out", [])}
            chosen["clinical"] = {
                name: own for name, own in cohort["clinical"].items() if name in used
            }
        return files | chosen

    return settings


def view_environment(wildcards):
    return str(ROOT / "envs" / f"{FORMATS[format_of(view_source(wildcards))].extra}.yaml")


def table_environment(wildcards):
    formats = map(format_of, sample_tables(cohort_settings(wildcards.cohort)))
    return str(ROOT / "envs" / ("anndata.yaml" if "anndata" in formats else "analysis.yaml"))


def reader_code(wildcards):
    reader = FORMATS[format_of(view_source(wildcards))].reader.split(".")[0]
    return code("read_view", f"omigraph.reading.{reader}")
