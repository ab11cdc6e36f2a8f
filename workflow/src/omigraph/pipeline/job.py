"""A job: one call of a stage, with everything that the call may read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from omigraph.pipeline.project import Cohort

Paths = str | Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Job:
    """Each job becomes one rule.

    Attributes
    ----------
    stage : `module.function` in `pipeline.stages`. It gets `inputs` and `params` as keywords, and
        nothing else, so it reruns when and only when one of them, or its code, changes.
    cohort, detail : Whose job it is, and what tells it from others of its stage, such as a method.
    inputs : Paths that other jobs write.
    params : Plain values. A mapping becomes a section's settings where the stage asks for those.
    files : The user's files that `params` name.
    outputs : The stage returns these by name, and they are stored by their ending. It writes the
        others itself, and gets the paths if it has an argument `outputs`.
    folders : For files whose names only the stage knows. It gets an empty folder under each name,
        whose files are then copied beside whatever the user keeps in the real one.
    modules : Library code that the stage finds by name, such as a method or a folder of templates.
    memory, time : Bytes and microseconds per unit of the cohort; see `pipeline.resources`.
    views : The views whose size counts there. None means all.
    environment : The name of a file in envs/.
    local : Whether a cluster runs it on the login node.
    optional : Whether it runs only if a target or another job asks for one of its outputs.
    checked : Whether it waits until its cohort's inputs have passed their check.
    """

    stage: str
    cohort: Cohort | None = None
    detail: str = ""
    inputs: Mapping[str, Paths] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[str] = ()
    outputs: Mapping[str, str] = field(default_factory=dict)
    folders: Mapping[str, str] = field(default_factory=dict)
    modules: Sequence[str] = ()
    memory: Mapping[str, float] = field(default_factory=dict)
    time: Mapping[str, float] = field(default_factory=dict)
    views: Sequence[str] | None = None
    environment: str = "analysis"
    local: bool = False
    optional: bool = False
    checked: bool = False

    @property
    def action(self) -> str:
        """The name of the stage's function."""
        return self.stage.rpartition(".")[2]

    @property
    def reads(self) -> list[str]:
        """Every path in `inputs` and `files`."""
        named = (_listed(paths) for paths in self.inputs.values())
        return list(dict.fromkeys(chain(*named, self.files)))


def _listed(paths: Paths) -> Iterable[str]:
    if isinstance(paths, str):
        return [paths]
    return paths.values() if isinstance(paths, Mapping) else paths
