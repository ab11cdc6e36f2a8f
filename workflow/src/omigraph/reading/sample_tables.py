"""A cohort's sample tables, joined to its samples by sample id or patient id."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.reading.columns import is_row_number
from omigraph.reading.foreign import refuse_foreign
from omigraph.reading.formats import sample_tables
from omigraph.reading.ids import Naming, no_overlap, require_same_spelling
from omigraph.reading.tables import column_of, filled, read_text_table
from omigraph.reading.variables import level_key, meets


@dataclass(frozen=True)
class SampleTable:
    """`keys` gives each row's id, by the column `id_column`."""

    cells: pd.DataFrame
    keys: pd.Series
    id_column: str

    @property
    def path(self) -> str:
        return self.cells.attrs["path"]

    def column(self, name: str) -> pd.Series:
        """One value per id. Rows that repeat an id must agree."""
        values = pd.Series(filled(column_of(self.cells, name)).to_numpy(), self.keys.to_numpy())
        values = values.dropna()
        if values.index.has_duplicates:
            counts = values.map(level_key).groupby(level=0).nunique()
            for key in counts.index[counts > 1]:
                raise InputError(
                    f"{self.path}: the rows for {key!r} disagree in column {name!r}: "
                    f"{listing(values[key].unique())}. Keep one row for each sample, or "
                    "choose among the rows by another column, with `filter.keep`."
                )
        return values[~values.index.duplicated()]


def open_tables(cohort: Mapping[str, Any], candidates: Iterable[str]) -> list[SampleTable]:
    """`candidates` are the ids that the views may have."""
    naming, known = Naming.of(cohort), set(candidates)
    keep = (cohort.get("filter") or {}).get("keep", {})
    return [_chosen_rows(_opened(source, naming, known), keep) for source in sample_tables(cohort)]


def _chosen_rows(table: SampleTable, keep: Mapping[str, Any]) -> SampleTable:
    """Of a sample's several rows, those that meet `filter.keep`; or, if none does, the first."""
    conditions = {name: wanted for name, wanted in keep.items() if name in table.cells}
    if not conditions or table.keys.is_unique:
        return table
    hit = pd.Series(True, table.keys.index)
    for name, wanted in conditions.items():
        hit &= meets(filled(column_of(table.cells, name)), wanted)
    rows = hit | (~hit.groupby(table.keys).transform("any") & ~table.keys.duplicated())
    return SampleTable(table.cells[rows], table.keys[rows], table.id_column)


def _without_plink_codes(cells: pd.DataFrame) -> pd.DataFrame:
    """PLINK writes -9 for a missing value, and also 0 in a sex or a phenotype of 1 and 2."""
    blank = cells == "-9"
    for at, (name, column) in enumerate(cells.items()):
        coded = set(filled(column).dropna()) - {"-9", "0"} == {"1", "2"}
        if coded and name.upper().startswith(("PHENO", "SEX")):
            blank.iloc[:, at] |= column == "0"
    return cells.mask(blank, "")


def _opened(source: Mapping[str, Any], naming: Naming, known: set[str]) -> SampleTable:
    if "format" not in source:
        refuse_foreign(source["path"])
    cells = read_text_table(source)
    plink = "IID" in cells.columns[:2]
    cells = _without_plink_codes(cells) if plink else cells
    name = source.get("id_column", "SAMPLE_ID" if "SAMPLE_ID" in cells else None)
    ids = cells.iloc[:, 0] if name is None else column_of(cells, name)
    if name is None and plink:
        options = [cells["IID"], (ids + "_" + cells["IID"]).rename("IID"), ids]
        ids = max(options, key=lambda option: len(known.intersection(option)))
    if name is None and cells.shape[1] > 1 and is_row_number(ids.name, ids):
        first, second = (len(known & set(cells.iloc[:, n].map(naming.key))) for n in (0, 1))
        ids = cells.iloc[:, int(second >= first and cells.iloc[:, 1].is_unique and second > 0)]
    if name is None and known.isdisjoint(ids.map(naming.key)):
        # Numbers could match by accident, so only ids with letters are looked for.
        named = {key for key in known if not key.isdigit()}
        others = (column for _, column in cells.items() if column.is_unique)
        ids = next((c for c in others if c.map(naming.key).isin(named).mean() > 0.5), ids)
    keys, keep = ids.map(naming.key), ids != ""
    if naming.tcga:
        # Normal tissue goes, and so does any but a patient's first vial.
        ranks = ids.map(naming.rank)
        best = ranks.dropna().sort_values().groupby(keys).first()
        keep &= ranks.notna() & (ranks == keys.map(best))
    return SampleTable(cells[keep], keys[keep], str(ids.name))


class Joined:
    """The tables' columns for `samples`.

    A table whose id column is also a column of another, such as PATIENT_ID, joins through it.
    """

    def __init__(self, tables: Sequence[SampleTable], samples: np.ndarray, naming: Naming) -> None:
        self.samples = pd.Index(samples, object)
        self.links: list[tuple[SampleTable, pd.Series]] = []
        own = pd.Series(self.samples, self.samples)
        waiting = sorted(tables, key=lambda table: -own.isin(table.keys).sum())
        while waiting:
            for table in waiting:
                routes = [
                    own,
                    *(keys.map(naming.key, "ignore") for keys in self._all(table.id_column)),
                ]
                keys = max(routes, key=lambda route: route.isin(table.keys).sum())
                if keys.isin(table.keys).any():
                    break
            else:
                raise self._unmatched(waiting[0], naming)
            if keys is own:
                require_same_spelling((table.path, table.keys), ("a view", own))
            self.links.append((table, keys))
            waiting = [other for other in waiting if other is not table]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for table, _ in self.links for name in table.cells if name))

    def column(self, name: str, key: str) -> pd.Series:
        """The text of the column that the config's `key` names; NaN where it is missing.

        `attrs` holds its file's `path` and `separator`.
        """
        homes = [table for table, _ in self.links if name in table.cells]
        if not homes:
            paths = " or ".join(table.path for table, _ in self.links)
            raise InputError(
                f"`{key}` names the column {name!r}, which is not in {paths}. "
                + suggestion(name, self.columns)
                if self.links
                else f"`{key}` names the column {name!r}, but there is no sample table. Give one "
                "as `samples`."
            )
        values, *others = self._all(name)
        for table, other in zip(homes[1:], others, strict=True):
            for sample in values.index[values.notna() & other.notna() & (values != other)]:
                raise InputError(
                    f"{table.path} has {other[sample]!r} for {sample!r} in column {name!r}, but "
                    f"{homes[0].path} has {values[sample]!r}. Correct one, or rename a column."
                )
            values = values.where(values.notna(), other)
        values.attrs = homes[0].cells.attrs
        return values.rename(name)

    def _all(self, name: str) -> list[pd.Series]:
        def values(table: SampleTable, keys: pd.Series) -> pd.Series:
            used = table.keys.isin(keys)
            part = SampleTable(table.cells[used], table.keys[used], table.id_column)
            return keys.map(part.column(name)).astype(object)

        return [values(table, keys) for table, keys in self.links if name and name in table.cells]

    def _unmatched(self, table: SampleTable, naming: Naming) -> InputError:
        require_same_spelling((table.path, table.keys), ("a view", self.samples))
        for name, cells in table.cells.items():
            if (
                cells.map(naming.key).isin(self.samples).sum()
                > min(len(cells), len(self.samples)) / 2
            ):
                return InputError(
                    f"{table.path}: the views' ids are in column {name!r}, not in "
                    f"{table.id_column!r}. Write `samples: {{path: ..., id_column: {name}}}`."
                )
        return no_overlap(table.path, table.keys, "the views", self.samples)
