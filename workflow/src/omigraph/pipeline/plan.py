"""Every job that a config allows, linked by their files."""

import re
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from omigraph.core.errors import InputError
from omigraph.core.settings import from_config
from omigraph.pipeline.job import Job
from omigraph.pipeline.plans import classify, dataset_jobs, generated, paper, provenance, summary
from omigraph.pipeline.project import DatasetConfig
from omigraph.pipeline.settings import Settings
from omigraph.pipeline.step import Step
from omigraph.results.quality import CHECKS
from omigraph.results.reuse import OVERLAP


class Plan:
    """The `steps` of a resolved config, and the files behind each of the named `targets`.

    `wanted` are the steps of a plain run, of which the summary is the last.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.settings = from_config(Settings, {k: v for k, v in config.items() if k != "datasets"})
        self.datasets = [DatasetConfig(name, config) for name in config["datasets"]]
        classify.check(self.datasets)
        self.steps: dict[str, Step] = {}
        self._writers: dict[str, Step] = {}
        own = self._add(job for dataset in self.datasets for job in dataset_jobs(dataset))
        papers = {part: self._add(jobs) for part, jobs in paper.jobs(config, self.datasets).items()}
        self._add(generated.jobs(_user_files(self.steps.values()), config["downloads"]))
        self._refuse_circles()

        wanted = _with_sources(step for step in own if not step.job.optional)
        wanted += self._add([provenance.job(config, _user_files(own))])
        self.current = [step.receipt for step in own]
        self.needed = sorted({path for step in wanted for path in (*step.outputs, *step.inputs)})
        last = summary.job(self.datasets, wanted, self.current, self.needed)
        self.wanted = [*wanted, *self._add([last])]
        self.targets = {
            "all": _files(self.wanted),
            "check": [path for dataset in self.datasets for path in _overviews(dataset)],
            **{name: _files(_with_sources(papers[name])) for name in paper.TARGETS},
        }

    def _add(self, jobs: Iterable[Job]) -> list[Step]:
        added = []
        for job in jobs:
            words = [job.action, job.cohort.name if job.cohort else "", job.detail]
            name = re.sub(r"\W", "_", "_".join(filter(None, words)), flags=re.ASCII)
            while name in self.steps:
                name += "_"
            step = self.steps[name] = Step(job, name, self.settings, self._writers)
            self._writers.update(dict.fromkeys(step.outputs, step))
            added.append(step)
        return added

    def _refuse_circles(self) -> None:
        try:
            TopologicalSorter({step: step.sources for step in self.steps.values()}).prepare()
        except CycleError as error:
            made = {path for step in error.args[1] for path in step.outputs}
            path = min(made.intersection(_user_files(error.args[1])), default="a result")
            raise InputError(
                f"Config: {path} is an input of the analysis that writes it. Copy it out of "
                "results/, and name the copy."
            ) from None


def _overviews(dataset: DatasetConfig) -> list[str]:
    """The texts that `check` prints."""
    paths = [CHECKS.paths(cohort.folder)["overview"] for cohort in dataset.cohorts]
    return paths + [OVERLAP.paths(new.folder)["comparison"] for new in dataset.cohorts[1:]]


def _with_sources(steps: Iterable[Step]) -> list[Step]:
    found = list(steps)
    for step in found:
        found += [source for source in step.sources if source not in found]
    return found


def _files(steps: Iterable[Step]) -> list[str]:
    return [path for step in steps for path in (step.receipt, *step.outputs)]


def _user_files(steps: Iterable[Step]) -> list[str]:
    return sorted({path for step in steps for path in step.job.files})
