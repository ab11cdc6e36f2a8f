PREPARATION = ("transform", "top_variance", "max_missing", "min_call_rate", "min_maf")


def preparation_options(wildcards):
    view = DATASETS[wildcards.dataset]["views"][wildcards.view]
    return {key: view[key] for key in PREPARATION if key in view}
