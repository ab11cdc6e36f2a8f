"""The names and colours of subtypes, classes and risk groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, cycle
from typing import Any

import pandas as pd

from omigraph.plots.style import PALETTE, RISK_COLOURS
from omigraph.report.words import joined
from omigraph.statistics.names import group_name


@dataclass(frozen=True)
class Groups:
    colours: Mapping[Any, str]
    names: Mapping[Any, str] = field(default_factory=dict)

    def name(self, group: Any) -> str:
        """A cluster's number may come as a float, from a column with gaps."""
        return group_name(int(group) if isinstance(group, float) else group, self.names)

    def listed(self, groups: list[Any]) -> str:
        """Such as `Subtypes 2 and 5`, or their names."""
        if len(groups) > 1 and not any(isinstance(g, str) or g in self.names for g in groups):
            return f"Subtypes {joined(groups)}"
        return joined(map(self.name, groups))


RISK_GROUPS = Groups(RISK_COLOURS, {name: f"{name} risk" for name in RISK_COLOURS})


def matched_colours(own: pd.Series, first: pd.Series, colours: Mapping[Any, str]) -> dict[Any, str]:
    """For the clusters `own`, by sample, beside the clusters `first` and their `colours`.

    Two clusters share a colour only if most of the samples of each are in the other.
    """
    counts = pd.crosstab(own, first)
    shared = counts.gt(counts.sum(axis=1) / 2, axis=0) & counts.gt(counts.sum() / 2)
    twins = {cluster: colours[row.idxmax()] for cluster, row in shared.iterrows() if row.any()}
    spare = chain((c for c in PALETTE if c not in colours.values()), cycle(PALETTE[::-1]))
    free = (
        colour for colour in spare if colour not in twins.values() or len(twins) >= len(PALETTE)
    )
    return {cluster: twins.get(cluster) or next(free) for cluster in sorted(own.unique())}
