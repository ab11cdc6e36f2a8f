"""One dataset's result tables and settings, as the report reads them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.classify.methods import METHODS as CLASSIFIERS
from omigraph.core.storage import read_table
from omigraph.plots.style import CLASS_PALETTE, RISK_COLOURS, colours
from omigraph.reading.annotations import load_sheet, variables
from omigraph.subtype.methods import METHODS as SUBTYPE_METHODS

Row = dict[str, Any]
TITLES = {name: entry.title for name, entry in (SUBTYPE_METHODS | CLASSIFIERS).items()}


@dataclass(frozen=True)
class Folder:
    """The tables under `place` in a dataset's results.

    Only those in `listed` count, so that a table left by an earlier config is never shown. Any
    other reads as empty.
    """

    root: Path
    listed: frozenset[str]
    place: str = ""
    _read: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    def __truediv__(self, name: str) -> "Folder":
        return replace(self, place=f"{self.place}{name}/")

    @property
    def method(self) -> str:
        """The last part of the place, which names the method in a method's folder."""
        return Path(self.place).name

    @property
    def title(self) -> str:
        return TITLES[self.method]

    def paths(self, *names: str) -> list[str]:
        """Of those of the tables that exist, from the dataset's folder."""
        return [path for name in names if (path := f"{self.place}{name}.tsv") in self.listed]

    def table(self, name: str) -> pd.DataFrame:
        for path in self.paths(name):
            if path not in self._read:
                self._read[path] = read_table(self.root / path, ["note", "reason", "model"])
            return self._read[path]
        return pd.DataFrame()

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

    def figure(self, name: str) -> Path:
        return self.root / "figures" / f"{self.place.replace('/', '-')}{name}.svg"


def records(table: pd.DataFrame) -> list[Row]:
    """The table's rows, with None for what is missing."""
    columns = list(table.columns)
    cells = table.to_numpy(object)
    return [
        dict(zip(columns, (None if pd.isna(cell) else cell for cell in row), strict=True))
        for row in cells
    ]


class Results:
    """`files` are the dataset's results under `root`; `config` is the whole resolved config."""

    def __init__(self, root: Path, files: Iterable[str | Path], config: Mapping[str, Any]) -> None:
        own = (Path(file).relative_to(root) for file in files if Path(file).is_relative_to(root))
        self.name, self.config = root.name, config
        self.settings: Mapping[str, Any] = config["datasets"][self.name]
        self.top = Folder(root, frozenset(path.as_posix() for path in own))
        self.clusterings = self._methods("subtype", "clusters")
        self.classifiers = self._methods("classify", "scores")
        self.unit = (self.settings.get("survival") or {}).get("unit")

    def _methods(self, task: str, table: str) -> list[Folder]:
        folders = (self.top / task / name for name in self.config.get(task, {}).get("methods", []))
        return [folder for folder in folders if folder.paths(table)]

    @cached_property
    def variables(self) -> pd.DataFrame:
        """The label, the known labels and the clinical variables, by sample."""
        sheet, settings = load_sheet(self.top.root / "work" / "sheet.tsv"), self.settings
        return variables(
            sheet, [settings.get("label", ""), *settings["known_labels"], *settings["clinical"]]
        )

    @cached_property
    def class_colours(self) -> dict[str, str]:
        """For the label's classes, or without a label for those that a saved model predicts."""
        label = self.settings.get("label")
        if label in self.variables:
            return colours(sorted(self.variables[label].dropna().unique()), CLASS_PALETTE)
        columns = self.top.table("predictions").columns
        names = [c.removeprefix("probability ") for c in columns if c.startswith("probability ")]
        return colours(sorted(names), CLASS_PALETTE)

    def group_colours(self, folder: Folder) -> dict[Any, str]:
        """For the clusters or the risk groups of `folder`. New samples keep the clusters' own."""
        if folder.method == "risk":
            return RISK_COLOURS
        return colours((self.top / "subtype" / folder.method).counts("clusters", "cluster"))

    def assigned(self) -> list[Folder]:
        """Where new samples were assigned to clusters, for each method that did so."""
        folders = (self.top / "new_samples/subtype" / own.method for own in self.clusterings)
        return [folder for folder in folders if folder.paths("clusters")]
