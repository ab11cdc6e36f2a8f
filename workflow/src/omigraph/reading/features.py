"""What is known of a view's features: their symbols, their groups, and those to leave out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.layout import split
from omigraph.reading.numbers import NO_NUMBER
from omigraph.reading.raw import Raw, across
from omigraph.reading.tables import column_of, filled, read_text_table
from omigraph.reading.text import lines
from omigraph.reading.words import SYMBOL

_VERSION = r"^(ENS[A-Z]*\d+)\.\d+$"


def annotate(raw: Raw, settings: Mapping[str, Any]) -> None:
    """Apply a table with a row per feature, or per feature and group."""
    table = read_text_table(settings)
    ids = column_of(table, settings.get("id_column", table.columns[0]))
    ids = ids.str.replace(_VERSION, r"\1", regex=True)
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

    def by_feature(column: str) -> pd.Series:
        cells = filled(column_of(table, column)).set_axis(ids).dropna().rename("cell")
        return own.rename("name").to_frame().join(cells, how="inner").set_index("name")["cell"]

    if "group_by" in settings:
        groups = by_feature(settings["group_by"])
        raw.groups |= {str(name): list(part.index) for name, part in groups.groupby(groups)}
    likely = (name for name in table if name != ids.name and SYMBOL.fullmatch(name))
    if column := settings.get("symbol_column", next(likely, None)):
        symbols = by_feature(column).groupby(level=0).first()
        for side in _feature_sides(raw):
            known = symbols.reindex(raw.names(side), fill_value="").to_numpy(str)
            raw.annotation.setdefault(side, {})["symbol"] = known


def add_gene_sets(raw: Raw, path: str) -> None:
    """Read a GMT file: on each line a name, a description and the members."""
    for _, line in lines(path):
        name, _, *genes = [*split(line, next((mark for mark in "\t;," if mark in line), "\t")), ""]
        raw.gene_sets.setdefault(name, []).extend(filter(None, genes))
    members = {member for listed in raw.gene_sets.values() for member in listed}
    sides = _feature_sides(raw)
    spellings = (_spellings(raw.names(s), raw.annotation.get(s, {})) for s in sides)
    if not any(known.index.isin(members).any() for known in spellings):
        raise InputError(
            f"{path} names {listing(sorted(members), 3)}, none of which is in {raw.source} "
            f"({listing(raw.names(sides[0]), 3)}). Use the same feature ids in both, or give the "
            "view an `annotation` whose `symbol_column` translates them."
        )


def gene_set_groups(
    gene_sets: Mapping[str, list[str]], features: np.ndarray, about: Mapping[str, np.ndarray]
) -> dict[str, list[str]]:
    """The features in each set that has any, matched by name or by symbol."""
    named: dict[str, list[str]] = {}
    for spelling, at in _spellings(about.get("name", features), about).items() if gene_sets else []:
        named.setdefault(spelling, []).append(str(features[at]))
    found = {
        name: list(dict.fromkeys(feature for gene in genes for feature in named.get(gene, [])))
        for name, genes in gene_sets.items()
    }
    return {name: members for name, members in found.items() if members}


def symbols_of(names: np.ndarray, about: Mapping[str, np.ndarray]) -> np.ndarray | None:
    """The first symbol of each feature, or "": as annotated, or from names such as `TP53|7157`."""
    if "symbol" in about:
        symbols = (
            pd.Series(about["symbol"], dtype=object).str.extract(r"^([^;,/|]*)")[0].str.strip()
        )
    elif np.char.find(names[:200], "|").max(initial=-1) >= 0:
        parts = pd.Series(names, dtype=object).str.extract(
            r"^(?:([^|]+)\|\d+|ENS\w+[.\d]*\|([^|]+))$"
        )
        symbols = parts[0].where(parts[0].notna(), parts[1])
    else:
        return None
    known = symbols.notna() & ~symbols.astype(str).str.lower().isin([*NO_NUMBER, "---"])
    return np.where(known, symbols, "").astype(str) if known.any() else None


def _feature_sides(raw: Raw) -> list[str]:
    return [across(raw.samples_in)] if raw.samples_in else ["rows", "columns"]


def _spellings(names: np.ndarray, about: Mapping[str, np.ndarray]) -> pd.Series:
    """The features' positions, indexed by every name under which another file may list them."""
    written = pd.Index(names, object)
    ways = [written, about.get("variant"), symbols_of(names, about)]
    if written[:200].str.contains(_VERSION.replace("(", "(?:")).any():
        ways.append(written.str.replace(_VERSION, r"\1", regex=True))
    places = [pd.Series(range(len(names)), pd.Index(w, object)) for w in ways if w is not None]
    return pd.concat(places).drop("", errors="ignore")


def _own_names(raw: Raw, ids: pd.Series, path: str) -> pd.Series:
    """The view's feature names, indexed by how the annotation spells them."""
    sides, parts = _feature_sides(raw), []
    for side in sides:
        names = raw.names(side).astype(object)
        about = dict(raw.annotation.get(side, {}))
        if raw.kind == "genotype":
            about.setdefault("variant", pd.Index(names).str.rsplit("_", n=1).str[0])
        places = _spellings(raw.names(side), about)
        parts.append(pd.Series(names[places], places.index))
    own = pd.concat(parts)
    own = own[own.index.isin(ids)].drop_duplicates()
    if own.empty:
        raise InputError(
            f"{path} names {listing(ids, 3)}, none of which is in {raw.source} "
            f"({listing(raw.names(sides[0]), 3)}). Use the same feature ids in both, or name "
            "their column with the annotation's `id_column`."
        )
    return own
