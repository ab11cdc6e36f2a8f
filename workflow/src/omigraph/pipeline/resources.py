"""A job's memory, time and threads, from the size of its cohort.

The units are: a byte of the views' `file`s; a byte of all the job's `input`; a `raw` value; a value
among the most variable features (`cells`); a sample (`samples`); and a pair (`pairs`).
"""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from omigraph.pipeline.job import Job
from omigraph.pipeline.settings import Settings
from omigraph.preprocessing.defaults import top_variance

BASE_MB = 700
BASE_MINUTES = 10
TIME_MARGIN = 5


def memory_mb(job: Job, settings: Settings, attempt: int) -> int:
    """Each retry doubles it."""
    estimate = BASE_MB + _total(job, job.memory) / 1e6
    return math.ceil(estimate * settings.memory_factor * 2 ** (attempt - 1))


def minutes(job: Job, settings: Settings, attempt: int) -> int:
    """Each retry doubles it."""
    estimate = BASE_MINUTES + TIME_MARGIN * _total(job, job.time) / 6e7
    return math.ceil(estimate * settings.time_factor * 2 ** (attempt - 1))


def threads(job: Job, settings: Settings) -> int:
    """One on a small dataset, where running jobs side by side gains more."""
    return 1 if job.cohort is None or job.cohort.small or job.local else settings.threads


def _total(job: Job, rates: Mapping[str, float]) -> float:
    counts = _counts(job) if rates else {}
    return sum(counts[unit] * rate for unit, rate in rates.items())


def _counts(job: Job) -> dict[str, int]:
    """Values and samples count as zero until the cohort has been aligned."""
    counts = dict.fromkeys(("file", "raw", "cells", "samples", "pairs"), 0)
    stored = filter(Path.is_file, map(Path, job.reads))
    counts["input"] = sum(path.stat().st_size for path in stored)
    if (cohort := job.cohort) is None:
        return counts
    views = cohort.views if job.views is None else job.views
    counts["file"] = sum(cohort.view_bytes[view] for view in views)
    if (path := Path(cohort.alignment)).is_file():
        aligned = json.loads(path.read_text(encoding="utf-8"))
        for view in aligned["views"].keys() & views:
            shape = aligned["views"][view]
            top = top_variance(cohort.keys["views"][view], shape["kind"]) or shape["features"]
            counts["raw"] += shape["samples"] * shape["features"]
            counts["cells"] += shape["samples"] * min(shape["features"], top)
        counts.update(samples=aligned["samples"], pairs=aligned["samples"] ** 2)
    return counts
