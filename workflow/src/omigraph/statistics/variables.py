"""What the tests take from a user's tables: survival and variables, matched by sample."""

from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.reading.variables import MAX_CODES


def is_numeric(variable: pd.Series) -> bool:
    """Floats are numbers, and so are integers of more than ten values. The rest are categories."""
    kind = variable.dtype.kind
    return kind == "f" or (kind in "iu" and variable.nunique() > MAX_CODES)


def assigned(clusters: Any, *tables: pd.DataFrame | None) -> pd.Series:
    """The samples that have a cluster. An array has an entry for each row of the tables."""
    if not isinstance(clusters, pd.Series):
        indexes = [table.index for table in tables if table is not None]
        if (
            not indexes
            or any(not index.equals(indexes[0]) for index in indexes)
            or (np.shape(clusters) != (len(indexes[0]),))
        ):
            raise InputError(
                "Give the clusters as a Series indexed by sample, or as an array with an entry for "
                "each row of tables that have the same rows."
            )
        clusters = pd.Series(clusters, indexes[0])
    return clusters.dropna()


def by_sample(table: pd.DataFrame, samples: pd.Index) -> pd.DataFrame:
    """A row for each of `samples`. Each variable stays numeric or categorical despite gaps."""
    if not table.index.is_unique:
        repeated = listing(table.index[table.index.duplicated()], 3)
        raise InputError(f"The table has several rows for {repeated}. Give each sample one.")
    if table.size and len(samples) and not table.index.isin(samples).any():
        raise InputError(
            f"The table is indexed by {listing(table.index, 3)}, and the clusters by "
            f"{listing(samples, 3)}. Index both by the same sample ids."
        )
    types = {name: float if is_numeric(column) else object for name, column in table.items()}
    return table.astype(types).reindex(samples)


def known_outcomes(survival: pd.DataFrame, samples: pd.Index) -> pd.DataFrame:
    """`time` and `event` as floats, for those of `samples` that have both."""
    if not {"time", "event"} <= set(survival):
        raise InputError(
            f"Survival needs the columns 'time' and 'event', and has {listing(survival, 8)}."
        )
    given = by_sample(survival[["time", "event"]], samples).dropna()
    known = given.apply(pd.to_numeric, errors="coerce").astype(float)
    for column, right, rule in (
        ("time", known["time"].between(0, np.inf, "left"), "a number of at least 0"),
        ("event", known["event"].isin([0, 1]), "1 for an event and 0 for censoring"),
    ):
        if not right.all():
            wrong = listing(given.loc[~right, column].unique(), 3)
            raise InputError(f"Survival's {column!r} holds {wrong}. It must be {rule}.")
    return known


def followed(clusters: pd.Series, survival: pd.DataFrame | None) -> pd.DataFrame:
    """`cluster`, `time` and `event` of the clustered samples whose survival is known."""
    if survival is None:
        return pd.DataFrame(columns=["cluster", "time", "event"])
    known = known_outcomes(survival, (clusters := assigned(clusters, survival)).index)
    return known.assign(cluster=clusters[known.index])
