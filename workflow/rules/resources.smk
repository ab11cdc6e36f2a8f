# Memory, time and threads from the size of a job's input. Each retry doubles the first two.
import functools
import math

from omigraph.preprocessing.defaults import top_variance

BASE_MB = 700
BASE_MINUTES = 10
SMALL_BYTES = 20e6
PACKED = re.compile(r"\.(b?gz|bz2|xz|zst|zip|xlsx|bed|bcf|parquet|h5ad|h5mu)$", re.IGNORECASE)


def file_bytes(wildcards):
    """The rough unpacked size of the files behind the job's view, or behind all views of its dataset."""
    views = cohort_settings(wildcards.get("cohort") or wildcards.dataset)["views"]
    chosen = [views[wildcards.view]] if wildcards.get("view") in views else views.values()
    paths = [path for view in chosen for path in view_files(view) if os.path.isfile(path)]
    return sum(os.path.getsize(path) * (5 if PACKED.search(path) else 1) for path in paths)


@functools.cache
def stored(path, modified):
    return json.loads(path.read_text(encoding="utf-8"))


def extent(wildcards):
    """Counts of what the job works on: zeros until the dataset has been aligned."""
    dataset = dataset_of(wildcards)
    path = Path("results", wildcards.get("cohort", dataset), "work", "alignment.json")
    shapes = stored(path, path.stat().st_mtime) if path.exists() else {"samples": 0, "views": {}}
    raw = cells = 0
    for name, shape in shapes["views"].items():
        if wildcards.get("view", name) == name:
            options = DATASETS[dataset]["views"].get(name, {})
            top = top_variance(options, shape.get("kind")) or shape["features"]
            raw += shape["samples"] * shape["features"]
            cells += shape["samples"] * min(shape["features"], top)
    samples = shapes["samples"]
    return {"raw": raw, "cells": cells, "samples": samples, "pairs": samples**2}


def estimate(wildcards, rates):
    """Sums rate x count. A rate may be a function of the wildcards."""
    if not rates:
        return 0
    counts = {**extent(wildcards), "file": file_bytes(wildcards)}
    return sum(
        counts[unit] * (rate(wildcards) if callable(rate) else rate) for unit, rate in rates.items()
    )


def memory(**bytes_per):
    """`mem_mb`, from bytes per `file` byte, `raw` cell, prepared cell, sample and pair."""
    return lambda wildcards, attempt: math.ceil(
        (BASE_MB + estimate(wildcards, bytes_per) / 1e6)
        * config["memory_factor"]
        * 2 ** (attempt - 1)
    )


def minutes(**microseconds_per):
    """`runtime`, from one core's microseconds per the same units, with a fivefold margin."""
    return lambda wildcards, attempt: math.ceil(
        (BASE_MINUTES + 5 * estimate(wildcards, microseconds_per) / 6e7)
        * config["time_factor"]
        * 2 ** (attempt - 1)
    )


def job_threads(wildcards):
    """One thread on a small dataset, where running jobs side by side gains more."""
    return config["threads"] if file_bytes(wildcards) > SMALL_BYTES else 1
