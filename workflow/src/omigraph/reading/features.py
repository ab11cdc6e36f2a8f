"""What is known of a view's features: the groups that they form, and those to leave out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.raw import Raw
from omigraph.reading.tables import column_of, filled, read_text_table
from omigraph.reading.text import lines


def annotate(raw: Raw, settings: Mapping[str, Any]) -> None:
    """Apply a table with a row per feature, or per feature and group."""
    table = read_text_table(settings)
    ids = column_of(table, settings.get("id_column", table.columns[0]))
    own = _own_names(raw, ids, settings["path"])
    for column, values in settings.get("exclude", {}).items():
        cells = filled(column_of(table, column))
        listed = values if isinstance(values, list) else [values]
        hit = cells.notna() if values == "any" else cells.isin([str(value) for value in listed])
        if not hit.any():
            raise InputError(
                f"{settings['path']}: column {column!r} never has {listing(listed)}, but "
                f"{listing(cells.dropna().unique())}. Correct `exclude`."
            )
        raw.excluded += own[own.index.isin(ids[hit])].tolist()
    if "group_by" in settings:
        groups = filled(column_of(table, settings["group_by"]))
        _add_groups(raw, own, pd.Series(groups.to_numpy(), ids).dropna())


def add_gene_sets(raw: Raw, path: str) -> None:
    """Groups from a GMT file: on each line a name, a description and the members."""
    rows = [line.split("\t") for _, line in lines(path)]
    pairs = [(member.strip(), row[0]) for row in rows for member in row[2:]]
    groups = pd.Series([group for _, group in pairs], [member for member, _ in pairs], object)
    _add_groups(raw, _own_names(raw, groups.index, path), groups)


def _own_names(raw: Raw, ids: pd.Series | pd.Index, path: str) -> pd.Series:
    """The view's feature names, indexed by how the annotation spells them."""
    axes = {"rows": [raw.columns], "columns": [raw.rows]}.get(str(raw.samples_in))
    names = pd.Index(np.unique(np.concatenate(axes or [raw.rows, raw.columns])), object)
    spellings = [names, names.str.rsplit("_", n=1).str[0]] if raw.kind == "genotype" else [names]
    own = pd.concat([pd.Series(names, spelling) for spelling in spellings])
    own = own[own.index.isin(ids)].drop_duplicates()
    if own.empty:
        raise InputError(
            f"{path} names {listing(ids, 3)}, none of which is in {raw.source} "
            f"({listing((axes or [raw.rows])[0], 3)}). Use the same feature ids in both."
        )
    return own


def _add_groups(raw: Raw, own: pd.Series, groups: pd.Series) -> None:
    joined = own.rename("feature").to_frame().join(groups.rename("group"), how="inner")
    raw.groups |= {str(name): list(part) for name, part in joined.groupby("group")["feature"]}
