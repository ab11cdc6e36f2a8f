"""A resolved config as objects: the project, its datasets and their cohorts, with their folders."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from omigraph.core.settings import from_config
from omigraph.pipeline.config import merged, regressed
from omigraph.pipeline.schema import PER_DATASET
from omigraph.pipeline.settings import Settings
from omigraph.reading.formats import sample_tables, view_files

# Files in these folders are made by jobs, so they need not exist yet.
GENERATED = ("resources/demo/", "resources/downloads/", "resources/paper/")
SMALL_BYTES = 20e6
PACKED = ".gz .bgz .bz2 .xz .zst .zip .xlsx .bed .bcf .pgen .parquet .h5ad .h5mu .rds .rdata"
PACKING = 5


@dataclass(frozen=True)
class Cohort:
    """A dataset's own samples or its `new_samples`, with the config's `keys` for them.

    If `new`, a fitted model, and not the cohort itself, decides how its views are prepared.
    """

    name: str
    keys: Mapping[str, Any]
    new: bool

    @property
    def folder(self) -> str:
        return f"results/{self.name}"

    @property
    def views(self) -> list[str]:
        """Sorted, so that their order in the config changes nothing."""
        return sorted(self.keys["views"])

    @property
    def raw(self) -> dict[str, str]:
        """Where each view is stored as it was read."""
        return {view: f"{self.folder}/work/raw/{view}.npz" for view in self.views}

    @property
    def alignment(self) -> str:
        return f"{self.folder}/work/alignment.json"

    def sheet(self, part: str = "sheet") -> str:
        """The stored sample sheet, or its `labels` or `covariates` alone."""
        return f"{self.folder}/work/{part}.tsv"

    @cached_property
    def view_files(self) -> dict[str, list[str]]:
        """The user's files behind each view."""
        return {name: view_files(view) for name, view in self.keys["views"].items()}

    @property
    def table_files(self) -> list[str]:
        return [table["path"] for table in sample_tables(self.keys)]

    @cached_property
    def view_bytes(self) -> dict[str, int]:
        """The rough unpacked size of each view's files; 0 for those that are still to be made."""
        return {name: sum(map(file_bytes, files)) for name, files in self.view_files.items()}

    @property
    def small(self) -> bool:
        """Whether starting a job costs about as much as the job's work."""
        return sum(self.view_bytes.values()) <= SMALL_BYTES


class DatasetConfig:
    """One dataset: its `keys`, and the config's other `sections` with its own overrides."""

    def __init__(self, name: str, config: Mapping[str, Any]) -> None:
        self.name, self.keys = name, config["datasets"][name]
        shared = {key: value for key, value in config.items() if key != "datasets"}
        self.sections = merged(shared, {key: self.keys.get(key, {}) for key in PER_DATASET})
        self.settings = from_config(Settings, self.sections)
        keys = {**self.keys, "regress_out": regressed(self.keys)}
        self.cohort = Cohort(name, keys, "model" in keys)
        self.folder, self.tasks = self.cohort.folder, self.keys["tasks"]
        self.new_cohort = None
        if own := keys.get("new_samples"):
            # New samples have their own files, and share the other keys.
            keys = {**keys, "samples": None, "filter": {}, **own}
            self.new_cohort = Cohort(f"{name}/new_samples", keys, True)

    @property
    def cohorts(self) -> list[Cohort]:
        return [self.cohort, *filter(None, [self.new_cohort])]

    def section(self, name: str, keys: Iterable[str]) -> dict[str, Any]:
        """As a param, some keys of a section, so that a change to the others reruns nothing."""
        return {key: self.sections[name][key] for key in keys}

    def regress_out(self, view: str) -> list[str]:
        """The columns to remove from a view. Its own list replaces its dataset's."""
        return list(self.keys["views"][view].get("regress_out", self.keys["regress_out"]))

    def per_view(self, folder: str) -> dict[str, str]:
        """A stored array for each view, in a folder under `work`, such as `prepared/top`."""
        return {view: f"{self.folder}/work/{folder}/{view}.npz" for view in self.cohort.views}


def file_bytes(name: str) -> int:
    """The rough unpacked size of a file of the user's."""
    path = Path(name)
    if name.startswith(GENERATED) or not path.is_file():
        return 0
    return path.stat().st_size * (PACKING if path.suffix.lower() in PACKED.split() else 1)
