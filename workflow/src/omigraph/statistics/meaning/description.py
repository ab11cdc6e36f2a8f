"""Everything that the measurements say of some groups of samples, be they subtypes or classes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from omigraph.core.errors import InputError, suggestion
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.prepared import Prepared
from omigraph.statistics.exact import false_discovery_rate
from omigraph.statistics.meaning import alterations, brain, markers, pathways, variants
from omigraph.statistics.meaning.measured import Measured
from omigraph.statistics.settings import StatisticsSettings

COLUMNS = {
    name: columns
    for topic in (markers, pathways, alterations, variants, brain)
    for name, columns in topic.COLUMNS.items()
}
BY_SAMPLE = ("marker_values", "pathway_scores", "oncoprint")
FEWEST_SAMPLES = 3


@dataclass(frozen=True)
class Description:
    """`tables` by name, as the workflow writes them. `maps` holds NIfTI images by file name."""

    tables: dict[str, pd.DataFrame]
    maps: dict[str, Any]


class Describer:
    """Describes any number of groupings of one dataset. What reads no group is done once."""

    def __init__(
        self,
        data: Dataset,
        most_markers: int = StatisticsSettings.markers,
        prepared: Sequence[Prepared] = (),
    ) -> None:
        self.most_markers, at_hand = most_markers, {view.name: view for view in prepared}
        self._views = [
            Measured.of(view, data.options[view.name], data.sheet, at_hand.get(view.name))
            for view in data.matrices
            if view.kind != "similarity" and len(view.samples)
        ]
        self._sets = {v.view.name: pathways.set_scores(v) for v in self._views if v.view.gene_sets}
        self._altered = {view.view.name for view in self._views if alterations.measures(view)}

    def __call__(self, groups: pd.Series, clustered: bool = True) -> Description:
        """`groups` is indexed by sample id. They are `clustered` if the views made them."""
        parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
        maps: dict[str, Any] = {}
        groups = groups.dropna()
        for view in self._views:
            view = replace(view.among(groups), descriptive=view.descriptive and clustered)
            if len(view.samples) >= FEWEST_SAMPLES and groups[view.samples].nunique() > 1:
                found = self._of_view(view, groups)
                maps |= found.maps
                for name, table in found.tables.items():
                    parts[name] += [table] if table.size else []
        parts["gene_set_matches"] = [sets.matches for sets in self._sets.values()]
        tables = {}
        for name, columns in COLUMNS.items():
            table = pd.concat(parts[name], ignore_index=True) if parts[name] else pd.DataFrame()
            if "q" in columns and "q" not in table and len(table):
                table["q"] = table.groupby("descriptive")["p"].transform(false_discovery_rate)
            tables[name] = table.reindex(columns=columns)
        for name in BY_SAMPLE:
            table = pd.concat(parts[name] or [pd.DataFrame()], axis=1).sort_index()
            table.insert(0, "cluster", groups.reindex(table.index))
            tables[name] = table.reset_index(names="sample")
        return Description(tables, maps)

    def _of_view(self, view: Measured, groups: pd.Series) -> Description:
        name, contrast = view.view.name, view.contrast(groups)
        tables = markers.marker_tables(view, contrast, self.most_markers)
        if name in self._altered:
            tables |= alterations.alteration_tables(view, groups)
        else:
            drawn = len(self._views) - len(self._altered)
            tables["marker_values"] = markers.marker_values(view, contrast, drawn)
        if sets := self._sets.get(name):
            tables["pathways"] = pathways.pathway_table(view, sets, groups)
            scores = sets.scores.loc[view.samples].round(3)
            tables["pathway_scores"] = view.by_sample(scores.to_numpy(), scores.columns)
        if view.view.kind == "genotype":
            tables["variants"] = variants.variant_table(view, contrast)
        if view.view.grid:
            regions, maps = brain.brain_tables(view, contrast)
            return Description(tables | regions, maps)
        return Description(tables, {})


def describe_groups(
    groups: Any,
    data: Any,
    *,
    clustered: bool = True,
    gene_sets: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
) -> Description:
    """Markers, pathways, alterations, SNPs and brain maps of each group against the rest.

    Parameters
    ----------
    groups : A column of the sample table, a Series by sample, or an array with an entry per row.
    data : A `Dataset`, or whatever makes one.
    clustered : Whether the groups were made from `data`. If so, p-values are marked `descriptive`,
        except in views of weight 0. Give False for classes that were known beforehand.
    gene_sets : By view, each set's feature names; for a view that was not read with its own.

    Examples
    --------
    >>> rna = pd.DataFrame({"ESR1": [1.0, 2, 1, 8, 9, 7], "ACTB": [5.0, 6, 4, 5, 4, 6]})
    >>> found = describe_groups(["basal"] * 3 + ["luminal"] * 3, {"rna": rna}, clustered=False)
    >>> found.tables["markers"].query("rank == 1")[["cluster", "feature", "difference"]].round(1)
       cluster feature  difference
    0    basal    ESR1        -6.7
    2  luminal    ESR1         6.7
    """
    data = with_gene_sets(Dataset.of(data), gene_sets or {})
    return Describer(data)(data.align(groups, "groups").dropna().infer_objects(), clustered)


def with_gene_sets(data: Dataset, gene_sets: Mapping[str, Mapping[str, Sequence[str]]]) -> Dataset:
    """The dataset with these sets of feature names in the views that they are given for."""
    views = {view.name: view for view in data.matrices}
    for name, sets in gene_sets.items():
        if name not in views:
            raise InputError(f"`gene_sets` names no view with {name!r}. {suggestion(name, views)}")
        listed = {title: list(genes) for title, genes in sets.items()}
        views[name] = replace(views[name], gene_sets=listed, groups=views[name].groups | listed)
    return data.with_views(list(views.values()), data.options)
