import json
import re

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from omigraph.pipeline.config import resolve
from omigraph.core.errors import InputError
from omigraph.pipeline.fingerprint import fingerprint

# Inputs in these folders are made by rules, so they need not exist yet.
GENERATED = ("resources/demo/", "resources/downloads/", "resources/paper/")
PROVENANCE = [
    f"results/provenance/{name}" for name in ("versions.tsv", "config.yaml", "inputs.tsv")
]


def typed(node):
    """Snakemake hands over the numbers in `--config 'subtype={k: 3}'` as text."""
    if isinstance(node, dict):
        return {key: typed(value) for key, value in node.items()}
    if isinstance(node, list):
        return [typed(item) for item in node]
    plain = isinstance(node, str) and re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?|true|false|null", node)
    return json.loads(node) if plain else node


def checked_config(given):
    """The config with its defaults. One that names no datasets changes config/config.yaml."""
    update_config(given, typed(dict(workflow.config_settings.config)))
    if "datasets" not in given:
        own = Path("config/config.yaml")
        base = load_configfile(own if own.exists() else ROOT / own)
        update_config(base, given)
        given = base
    try:
        return resolve(given)
    except InputError as error:
        raise WorkflowError(str(error)) from None


# A module that is given no config takes that of the command line.
config.update(checked_config(config or workflow.config_settings.overwrite_config))
SEED = config["seed"]
DATASETS = dict(config["datasets"])
ANALYSED = list(DATASETS)


wildcard_constraints:
    dataset=r"[^/]+",
    cohort=r"[^/]+(/new_samples)?",
    view=r"[^/]+",
    method=r"[a-z_]+",
    features="top|all",
    chunk=r"\d+",


def code(script, *modules):
    """A hash of the library code behind scripts/<script>.py. As a param, it makes edits rerun.

    `modules` names what is not imported by name, such as a method or a folder of templates.
    """
    return fingerprint(LIBRARY, ROOT / "scripts" / f"{script}.py", modules)


def setting(*keys):
    """A param: the dataset's setting under these keys, which may hold wildcards; None if unset."""

    def find(wildcards):
        node = DATASETS[dataset_of(wildcards)]
        for key in keys:
            node = (node or {}).get(key.format(**wildcards))
        return node

    return find


def dataset_of(wildcards):
    return wildcards.get("dataset") or wildcards.cohort.split("/")[0]


def available(*paths):
    """Those of the user's files that can be inputs. A missing one is for its job to report."""
    plain = [path for path in paths if "{" not in path]  # Snakemake would see a wildcard.
    return [path for path in plain if os.path.exists(path) or path.startswith(GENERATED)]


def stamps(*paths):
    """As a param, reruns a job when one of the user's files is replaced, even by an older one."""
    own = [path for path in paths if os.path.exists(path) and not path.startswith(GENERATED)]
    return [(os.path.getsize(path), int(os.path.getmtime(path))) for path in own]


def per_view(pattern):
    """An input function: `pattern` for each of the dataset's views."""
    return lambda wildcards: [
        pattern.format(**wildcards, view=view)
        for view in sorted(DATASETS[dataset_of(wildcards)]["views"])
    ]


def dataset_targets(dataset):
    """Every result of one dataset but its report."""
    stages = (read_targets, subtype_targets, statistics_targets, classify_targets, reuse_targets)
    return [path for stage in stages for path in stage(dataset)]


def summary_targets():
    return [
        f"results/summary/{task}.tsv"
        for task in ("subtype", "classify")
        if any(task in DATASETS[dataset]["tasks"] for dataset in ANALYSED)
    ]


def all_targets(wildcards):
    # As with --rerun-incomplete. The setting exists only once the rules have been read.
    workflow.dag_settings.force_incomplete = True
    own = [path for name in ANALYSED for path in (*dataset_targets(name), *report_targets(name))]
    return [*own, *summary_targets(), *PROVENANCE, "results/report.html"]


def method_tables(task, names, cohort="dataset"):
    """A rule's outputs by name: tables in the folder of the job's method."""
    return {name: f"results/{{{cohort}}}/{task}/{{method}}/{name}.tsv" for name in names}
