"""A job in its plan: what it waits for, and the key of everything that it reads."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from omigraph.pipeline import resources
from omigraph.pipeline.fingerprint import fingerprint
from omigraph.pipeline.job import Job
from omigraph.pipeline.locations import LIBRARY, ROOT
from omigraph.pipeline.settings import Settings
from omigraph.results.quality import CHECKS

INDEX = "omigraph-files.txt"


@dataclass(frozen=True, eq=False)
class Step:
    """A job as its rule takes it. `writers` gives the step behind each output of the plan."""

    job: Job
    name: str
    settings: Settings
    writers: Mapping[str, "Step"]

    @cached_property
    def sources(self) -> list["Step"]:
        """The steps that write what this one reads."""
        found = (self.writers.get(os.path.relpath(path)) for path in self.job.reads)
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def key(self) -> str:
        """A hash of the job's code, its settings, the user's files and its sources' keys."""
        job, writers = self.job, self.writers
        stage = f"omigraph.pipeline.stages.{job.stage.partition('.')[0]}"
        code = fingerprint(LIBRARY, ["omigraph.pipeline.runner", stage, *job.modules])
        stamps = [_stamp(path) for path in job.files if os.path.relpath(path) not in writers]
        parts = [job.stage, job.inputs, job.params, job.outputs, job.folders, code, stamps]
        text = json.dumps([*parts, [source.key for source in self.sources]])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @property
    def home(self) -> str:
        """The folder whose `work` holds the receipt."""
        topic, cohort = self.job.stage.partition(".")[0], self.job.cohort
        if topic in ("paper", "summary"):
            return f"results/{topic}"
        return f"results/{cohort.name.partition('/')[0]}" if cohort else "results/provenance"

    @property
    def receipt(self) -> str:
        return f"{self.home}/work/receipts/{self.name}.{self.key}.json"

    @property
    def log(self) -> str:
        job = self.job
        name = "-".join(filter(None, [job.action, job.detail]))
        return f"logs/{job.cohort.name}/{name}.log" if job.cohort else f"logs/{name}.log"

    @cached_property
    def outputs(self) -> list[str]:
        """The files that the job is known to write, but for its receipt."""
        return [*self.job.outputs.values(), *(f"{f}/{INDEX}" for f in self.job.folders.values())]

    @property
    def drafts(self) -> dict[str, str]:
        """The private folders in which the job fills its `folders`."""
        return {name: f"{self.home}/work/drafts/{self.name}/{name}" for name in self.job.folders}

    @property
    def inputs(self) -> list[str]:
        """A missing file of the user's is for the job to report. `{` would start a wildcard."""
        made = (os.path.relpath(path) for path in self.job.reads)
        own = [path for path in self.job.files if "{" not in path and Path(path).exists()]
        receipts = [source.receipt for source in self.sources]
        return list(dict.fromkeys([*(p for p in made if p in self.writers), *own, *receipts]))

    @property
    def gate(self) -> list[str]:
        """What the job waits for, but does not read."""
        cohort = self.job.cohort
        return [CHECKS.paths(cohort.folder)["views"]] if cohort and self.job.checked else []

    @property
    def done(self) -> bool:
        """Whether the job's files are there, and were made from what it would read now."""
        return all(Path(path).exists() for path in (self.receipt, *self.outputs))

    @property
    def call(self) -> str:
        """All that `pipeline.runner` is told, as JSON."""
        job = self.job
        cohort = job.cohort.name if job.cohort else ""
        return json.dumps({
            "label": {"rule": self.name, "stage": job.action, "cohort": cohort},
            "stage": job.stage,
            "arguments": {**job.inputs, **job.params},
            "outputs": job.outputs,
            "folders": [
                [name, draft, f"{job.folders[name]}/{INDEX}"] for name, draft in self.drafts.items()
            ],
            "receipt": self.receipt,
        })  # fmt: skip

    @property
    def environment(self) -> str:
        return str(ROOT / "envs" / f"{self.job.environment}.yaml")

    @property
    def threads(self) -> int:
        return resources.threads(self.job, self.settings)

    def memory_mb(self, wildcards: Any, attempt: int) -> int:
        return resources.memory_mb(self.job, self.settings, attempt)

    def minutes(self, wildcards: Any, attempt: int) -> int:
        return resources.minutes(self.job, self.settings, attempt)


def _stamp(path: str) -> list[int] | None:
    """The time of the last change of status shows even a file that was given back its date."""
    if not Path(path).exists():
        return None
    status = Path(path).stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
