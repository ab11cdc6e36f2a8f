"""Covariates, such as batch, site, age or sex, as the columns of a design matrix."""

from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.variables import level_key, numbers, variable

Terms = list[dict[str, Any]]

# A level with fewer samples is a block, such as a matched pair: no other fold can tell its effect.
MIN_LEVEL = 5


def typed(covariates: pd.DataFrame) -> pd.DataFrame:
    """With each column of integers as numbers or as codes, by the rule for a sample table's."""
    whole = [name for name in covariates if pd.api.types.infer_dtype(covariates[name]) == "integer"]
    table = covariates.copy()
    for name in whole:
        table[name] = variable(table[name].astype(object).map(str, "ignore"), {})
    return table


def describe(covariates: pd.DataFrame) -> Terms:
    """How to code each column: a float column by mean and spread, any other by its levels."""
    terms: Terms = []
    for name, column in covariates.items():
        known = column.dropna()
        if pd.api.types.is_float_dtype(column) and len(known):
            terms.append({"name": name, "mean": known.mean(), "spread": known.std(ddof=0) or 1.0})
        else:
            shares = known.astype(str).value_counts(normalize=True).sort_index()
            terms.append({"name": name, "levels": list(shares.index), "shares": list(shares)})
    return terms


def width_of(term: dict[str, Any]) -> int:
    """How many columns of the design matrix a term has."""
    return len(term["levels"]) if "levels" in term else 1


def small_levels(column: pd.Series) -> np.ndarray:
    """A mask of the samples whose level has fewer than MIN_LEVEL. A float column has none."""
    if pd.api.types.is_float_dtype(column):
        return np.zeros(len(column), bool)
    codes = pd.factorize(column)[0] + 1
    return (codes > 0) & (np.bincount(codes)[codes] < MIN_LEVEL)


def design(covariates: pd.DataFrame | None, terms: Terms, samples: np.ndarray) -> np.ndarray:
    """The centred design matrix. A missing value, or a level that its term lists under
    `average`, counts as the average sample. A computed term brings its own `scores`."""
    parts = [np.empty((len(samples), 0))]
    for term in terms:
        name = term["name"]
        if "scores" in term:
            parts.append(pd.Series(term["scores"], term["samples"])[samples].to_numpy()[:, None])
            continue
        if covariates is None or name not in covariates:
            raise InputError(
                f"The model removes the effect of {name!r} from its views. Give the new samples a "
                "sample table with that column."
            )
        column = _like(covariates[name].reindex(samples), term)
        column = column.mask(column.isin(term.get("average", [])))
        known = column.notna().to_numpy()[:, None]
        if "levels" in term:
            if unseen := sorted(set(column.dropna().astype(str)) - set(term["levels"])):
                raise InputError(
                    f"Column {name!r} has {listing(unseen)}, which the training samples did not "
                    f"have ({listing(term['levels'])}), so its effect is unknown. Train with "
                    "samples of that level, or set `rescale` to adjust the new cohort by its own "
                    "statistics."
                )
            coded = column.to_numpy(str)[:, None] == np.array(term["levels"], str)
            parts.append(np.where(known, coded - np.array(term["shares"]), 0))
        else:
            scaled = (column.to_numpy(float)[:, None] - term["mean"]) / term["spread"]
            parts.append(np.where(known, scaled, 0))
    return np.hstack(parts)


def _like(column: pd.Series, term: dict[str, Any]) -> pd.Series:
    """A new cohort's column in the training column's type, which a few samples cannot show."""
    if "levels" not in term:
        return (
            column
            if column.dtype.kind == "f"
            else numbers(column.astype(object).map(str, "ignore"))
        )
    spelled = {level_key(level): level for level in (*term["levels"], *term.get("average", []))}
    return column.map(lambda cell: spelled.get(level_key(cell), cell), "ignore").astype(object)


def typed_like(covariates: pd.DataFrame, terms: Terms) -> pd.DataFrame:
    """The columns that `terms` names, numeric or categorical as they were in training."""
    given = (term for term in terms if "scores" not in term)
    return pd.concat([_like(covariates[term["name"]], term) for term in given], axis=1)


def covariate_table(covariates: pd.DataFrame) -> pd.DataFrame:
    """For each column, the samples that cannot be adjusted as the others are, and what is done."""
    rows = []
    for name, column in covariates.items():
        numeric, missing = pd.api.types.is_float_dtype(column), int(column.isna().sum())
        small = int(small_levels(column).sum())
        treatment = "Each feature's " + (
            "linear trend was removed."
            if numeric
            else "mean was made equal across levels, as was its spread in continuous views."
        )
        if missing:
            treatment += f" The {missing:,} samples without a value were kept, as average."
        if small:
            treatment += (
                f" In prediction, the {small:,} samples in levels of under {MIN_LEVEL} were not "
                "adjusted for it; each such level stayed in one fold."
            )
        kind, levels = ("numeric", None) if numeric else ("categorical", column.nunique())
        rows.append((name, kind, levels, missing, small, treatment))
    columns = ["variable", "kind", "levels", "missing", "in_small_blocks", "treatment"]
    return pd.DataFrame(rows, columns=columns)
