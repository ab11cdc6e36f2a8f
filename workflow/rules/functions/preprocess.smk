def preparation_options(wildcards):
    return preparation(DATASETS[wildcards.dataset]["views"][wildcards.view])


def regressed_columns(wildcards):
    """A view's own `regress_out` replaces its dataset's."""
    dataset = DATASETS[wildcards.dataset]
    return list(dataset["views"][wildcards.view].get("regress_out", dataset["regress_out"]))


def covariate_sheet(wildcards):
    return (
        [f"results/{wildcards.dataset}/work/covariates.tsv"] if regressed_columns(wildcards) else []
    )
