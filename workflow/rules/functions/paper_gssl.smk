from snakemake.iocontainers import Wildcards

from omigraph.classify.methods import METHODS as CLASSIFIERS

PAPER = config["paper"]
GSSL_DATASET = PAPER["gssl"]["dataset"]
GSSL_VIEWS = ("fmri", "methylation", "snp")
GSSL_MODULES = [entry.module for entry in CLASSIFIERS.values()]


def paper_items(paper, *names):
    """Each figure or table in both formats, with the numbers behind it."""
    return expand(
        f"results/paper/{paper}/{{name}}.{{form}}", name=names, form=("pdf", "png", "tsv")
    )


def check_gssl_dataset():
    dataset = DATASETS.get(GSSL_DATASET, {})
    if GSSL_DATASET and not (dataset.get("label") and set(GSSL_VIEWS) <= set(dataset["views"])):
        raise WorkflowError(
            f"Config, paper.gssl.dataset: {GSSL_DATASET!r} is not a dataset with a `label` and "
            f"views called {', '.join(GSSL_VIEWS)}. Describe it so under `datasets`, as "
            "config/mcic.yaml does, or remove the key."
        )
    if dataset.get("group") or dataset.get("split"):
        raise WorkflowError(
            f"Config, paper.gssl.dataset: {GSSL_DATASET!r} has a `group` or a `split`, but the "
            "paper draws its own splits of unrelated subjects. Name a dataset without these keys."
        )


def gssl_cohort_inputs(wildcards):
    """Nothing for the simulated cohort, which its job makes."""
    if not GSSL_DATASET:
        return {}
    work = f"results/{GSSL_DATASET}/work"
    views = {
        features: [f"{work}/prepared/{features}/{view}.npz" for view in GSSL_VIEWS]
        for features in ("all", "top")
    }
    return {**views, "sheet": f"{work}/sheet.tsv"}


def gssl_cohort_settings(wildcards):
    if not GSSL_DATASET:
        return None
    keys = ("label", "clinical", "simulated")
    return {"name": GSSL_DATASET} | {key: DATASETS[GSSL_DATASET].get(key) for key in keys}


def for_gssl_cohort(estimator, **rates):
    """`memory` or `minutes` by the size of the user's cohort, in a rule without wildcards."""
    if not GSSL_DATASET:
        return estimator()
    own = Wildcards(fromdict={"dataset": GSSL_DATASET})
    return lambda wildcards, attempt: estimator(**rates)(own, attempt)


check_gssl_dataset()
