"""One dataset's result tables and settings, as the report reads them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.core.storage import read_table
from omigraph.plots.style import CLASS_PALETTE, colours
from omigraph.reading.annotations import load_sheet, variables
from omigraph.report.groups import Groups, matched_colours
from omigraph.results import require_declared
from omigraph.subtype.methods import METHODS as SUBTYPERS

Row = dict[str, Any]
_TEXT = (
    "note",
    "reason",
    "model",
    "cluster_name",
    "variables",
    "covariates",
    "design",
    "All",
    "markers",
)


@dataclass(frozen=True)
class Folder:
    """The tables under `place` in a dataset's results.

    Only those in `listed` count, so that a table left by an earlier config is never shown. One
    that this run did not write reads as empty, and one that no run writes is an error.
    """

    root: Path
    listed: tuple[str, ...]
    place: str = ""
    _read: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False, compare=False)

    def __truediv__(self, name: str) -> "Folder":
        return replace(self, place=f"{self.place}{name}/")

    @property
    def method(self) -> str:
        """The last part of the place, which names the method in a method's folder."""
        return Path(self.place).name

    @property
    def entry(self) -> Any:
        """The method's line in its table: its `title`, `description` and `reference`."""
        return (SUBTYPERS if "subtype/" in self.place else CLASSIFIERS)[self.method]

    @property
    def title(self) -> str:
        return self.entry.title

    def folders(self, name: str) -> list["Folder"]:
        """The folders in this one that have the table, in the order of the config."""
        paths = (Path(path) for path in self.listed)
        own = (p.parent for p in paths if p.stem == name and p.parent.parent == Path(self.place))
        return [self / folder.name for folder in own]

    def table(self, name: str) -> pd.DataFrame:
        if (path := f"{self.place}{name}.tsv") not in self.listed:
            self.about(name)
            return pd.DataFrame()
        if path not in self._read:
            self._read[path] = read_table(self.root / path, _TEXT)
        return self._read[path]

    def about(self, name: str) -> str:
        """What the table holds."""
        return require_declared(*f"{self.place}{name}".rpartition("/")[::2])

    def has(self, name: str) -> bool:
        """Whether the table has rows."""
        return len(self.table(name)) > 0

    def paths(self, *names: str) -> list[str]:
        """Of those of the tables that have rows, from the dataset's folder."""
        return [f"{self.place}{name}.tsv" for name in names if self.has(name)]

    def rows(self, name: str, **where: object) -> list[Row]:
        """The rows that have the given values, with None for what is missing."""
        table = self.table(name)
        for column, value in where.items():
            table = table[table[column] == value] if len(table) else table
        return records(table)

    def row(self, name: str, **where: object) -> Row | None:
        return next(iter(self.rows(name, **where)), None)

    def counts(self, name: str, column: str) -> dict[Any, int]:
        """How many rows have each value of the column, in the values' order."""
        table = self.table(name)
        return table[column].value_counts().sort_index().to_dict() if len(table) else {}

    def by_sample(self, name: str) -> pd.DataFrame:
        return self.table(name).set_index("sample")

    def figure(self, name: str) -> str:
        """The stem of the files of a figure about this folder."""
        return f"{self.place.replace('/', '-')}{name}"


def records(table: pd.DataFrame) -> list[Row]:
    """The table's rows, with None for what is missing."""
    columns, cells = list(table.columns), table.to_numpy(object, na_value=None).tolist()
    return [dict(zip(columns, row, strict=True)) for row in cells]


class Results:
    """`files` are the dataset's tables under `root`, with each task's first method first.

    `settings` are the dataset's keys with the config's sections, and `versions` are those of the
    packages. Without `sample_ids`, nothing may name a sample.
    """

    def __init__(
        self,
        root: Path,
        files: Iterable[str | Path],
        sheet: str | Path,
        settings: Mapping[str, Any],
        versions: Mapping[str, str],
    ) -> None:
        self.name, self.settings, self.versions = root.name, settings, versions
        self.sheet = load_sheet(sheet)
        self.sample_ids: bool = settings["report"]["sample_ids"]
        self.top = Folder(root, tuple(Path(file).relative_to(root).as_posix() for file in files))
        self.clusterings = (self.top / "subtype").folders("clusters")
        self.classifiers = (self.top / "classify").folders("scores")
        self.assigned = (self.top / "new_samples/subtype").folders("clusters")
        self.simulated = bool(settings.get("simulated"))
        self.label: str = settings.get("label") or ""
        self.unit = (settings.get("survival") or {}).get("unit")
        self._subtypes: dict[str, Groups] = {}

    @cached_property
    def kept(self) -> pd.Index:
        """The samples of the analysis."""
        samples = self.top.table("qc/samples")
        return pd.Index(samples.iloc[:, 0][samples.iloc[:, -2]])

    @cached_property
    def variables(self) -> pd.DataFrame:
        """The label, the known labels and the clinical variables, by sample."""
        names = [self.label, *self.settings["known_labels"], *self.settings["clinical"]]
        return variables(self.sheet, names)

    @cached_property
    def classes(self) -> Groups:
        """The label's classes, or without a label those that a saved model predicts."""
        if self.label in self.variables:
            return Groups(colours(sorted(self.sheet[self.label].dropna().unique()), CLASS_PALETTE))
        return Groups(colours(self.top.counts("predictions", "predicted"), CLASS_PALETTE))

    def subtypes(self, folder: Folder) -> Groups:
        """Those of a method. Colours follow the first method's, and new samples keep both."""
        if folder.method not in self._subtypes:
            first, own = self.clusterings[0], self.top / "subtype" / folder.method
            clusters, palette = (
                own.by_sample("clusters"),
                colours(first.counts("clusters", "cluster")),
            )
            if own != first:
                reference = first.by_sample("clusters")["cluster"]
                palette = matched_colours(clusters["cluster"], reference, palette)
            named = clusters.reindex(columns=["cluster", "cluster_name"]).dropna().drop_duplicates()
            self._subtypes[folder.method] = Groups(palette, dict(named.to_numpy().tolist()))
        return self._subtypes[folder.method]
