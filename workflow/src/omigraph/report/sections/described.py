"""Subtypes and classes are described by the same tables, and so by the same blocks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from omigraph.report.blocks import Block, Cell, Column, coloured, p_column, picture, table
from omigraph.report.groups import Groups
from omigraph.report.results import Folder, Results, Row

DESCRIPTIVE = (
    "* Descriptive only: this view helped to make the subtypes, so its false discovery rate (FDR) "
    "ranks the rows but proves nothing."
)


@dataclass(frozen=True)
class Described:
    """The `groups` that the tables in `folder` describe. `noun` is what one of them is called."""

    results: Results
    folder: Folder
    groups: Groups
    noun: str

    @classmethod
    def subtypes(cls, results: Results, folder: Folder) -> "Described":
        return cls(results, folder, results.subtypes(folder), "subtype")

    @classmethod
    def classes(cls, results: Results) -> "Described":
        return cls(results, results.top / "classify", results.classes, "class")

    def table(self, name: str) -> pd.DataFrame:
        """With the group in the column `cluster`, for classes too."""
        return self.folder.table(name).rename(columns={"class": "cluster"})

    def picture(self, name: str, caption: str, plot: Callable[..., Figure], table: str) -> Block:
        """A figure of every sample, under the tracks of the clinical variables."""
        tracks = self.results.variables
        if self.noun == "class":
            tracks = tracks.drop(columns=self.results.label)
        marks = tracks if self.results.sample_ids else None, self.groups.colours, self.groups.names
        return [picture(self.folder.figure(name), caption, plot, self.folder.table(table), *marks)]

    def listing(
        self,
        caption: str,
        rows: Sequence[Row],
        columns: Mapping[str, Column | str],
        note: str = "",
        fdr: str = "q",
        folded: bool = False,
    ) -> Block:
        """A table between a column of groups and one of FDRs, which are marked if descriptive."""

        def rate(row: Row) -> Cell:
            cell = p_column(fdr, marked=not row["descriptive"])(row)
            text = cell.text + "*" * row["descriptive"]
            return Cell(text, strong=cell.strong, numeric=True, value=cell.value)

        group = {self.noun.capitalize(): coloured("cluster", self.groups)}
        marked = any(row["descriptive"] for row in rows)
        note += f" {DESCRIPTIVE}" if marked else " FDR is the false discovery rate."
        return table(caption, rows, {**group, **columns, "FDR": rate}, note, folded)
