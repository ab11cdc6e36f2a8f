"""Every sample: on a map, and in a table."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from omigraph.plots.samples import sample_map
from omigraph.plots.style import CLASS_PALETTE, colours
from omigraph.reading.annotations import endpoints, outcome_columns
from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Map,
    Picture,
    Section,
    coloured,
    shown,
    table,
)
from omigraph.report.groups import RISK_GROUPS, Groups
from omigraph.report.patients import patients
from omigraph.report.results import Results, Row, records
from omigraph.report.sections.levels import level_groups
from omigraph.report.words import percent

LEAST_MEMBERSHIP = 0.05
MOST_LEVELS = 60
STEPS = 1000  # The map's script takes whole coordinates up to this.


def samples(results: Results) -> Section:
    everyone = patients(results)
    summary = "A map of the samples."
    if results.sample_ids:
        summary = "Look up any sample, in a table and on a map."
    files = ["patients.tsv"]
    return Section(
        "Samples", [], [_map(results, everyone), _table(results, everyone)], files, summary
    )


def _table(results: Results, everyone: pd.DataFrame) -> Block:
    columns: dict[str, Column | str] = {"Sample": "sample", "Cohort": "cohort"}
    for folder in results.clusterings[:1]:
        groups = results.subtypes(folder)
        columns["Subtype"] = coloured("cluster", groups)
        columns["Membership"] = shown("membership", percent)
        columns["Also resembles"] = partial(_memberships, groups)
        columns["Stays in repeats"] = shown("stability", percent)
    columns["Given class"] = "label"
    columns["Predicted class"] = coloured("predicted", results.classes)
    columns["Confidence"] = lambda row: Cell(percent(row.get("confidence")), numeric=True)
    columns["Risk"] = "risk_group"
    columns["Note"] = _note
    note = (
        "Membership says how a sample lies among the subtypes as drawn. It is no certainty that "
        "they are real. "
    ) * ("membership" in everyone)
    note += (
        "A sample with a given class is predicted by models that did not see its label; where "
        "their calls differ, the commonest is shown."
    ) * bool(results.classifiers)
    rows = records(everyone)
    return table("All samples", rows, columns, note, most=len(rows))


def _memberships(groups: Groups, row: Row) -> str:
    others = ((row.get(f"membership {c}") or 0, c) for c in groups.colours if c != row["cluster"])
    near = sorted((pair for pair in others if pair[0] >= LEAST_MEMBERSHIP), reverse=True)
    return ", ".join(f"{groups.name(cluster)} ({percent(share)})" for share, cluster in near[:2])


def _note(row: Row) -> str:
    notes = [row["reason"], row.get("note")]
    if row.get("repeats_agreeing") != row.get("repeats"):
        notes.append(f"this call in {row['repeats_agreeing']} of {row['repeats']} repeats")
    if row.get("duplicate_of"):
        notes.append(f"a copy of {row['duplicate_of']}")
    if row.get("unlike_training") or row.get("cluster_unlike_training"):
        notes.append("unlike the training data")
    return "; ".join(dict.fromkeys(filter(None, notes)))


def _map(results: Results, everyone: pd.DataFrame) -> Block:
    folder = results.top / "qc"
    if not folder.has("map"):
        return None
    points = folder.table("map").sort_values(["x", "y"])  # The order of ids would give them away.
    own = everyone.drop_duplicates("sample").set_index("sample").reindex(points["sample"])
    variables = list(_variables(results, own))
    data: dict[str, Any] = {
        "ids": points["sample"].tolist() if results.sample_ids else None,
        **{axis: _stepped(points[axis]) for axis in "xy"},
        "variables": [_coded(*variable) for variable in variables],
    }
    name, caption = (
        "map",
        "The two main axes of variation. Groups that overlap here may be apart on others.",
    )
    draw = partial(sample_map, points)
    for title, values, groups in variables[:1]:
        if groups and (results.clusterings or title == results.label):
            name = "map-clusters" if results.clusterings else "map-classes"
            draw = partial(draw, values, groups.colours, groups.names)
    return Map(data, Picture(folder.figure(name), caption, draw))


def _variables(
    results: Results, own: pd.DataFrame
) -> Iterator[tuple[str, pd.Series, Groups | None]]:
    """What the map can be coloured by. A page without ids gets no patient's clinical data."""
    for place, folder in enumerate(results.clusterings):
        title, column = (
            (f"Subtype by {folder.title}", f"cluster {folder.method}")
            if place
            else ("Subtype", "cluster")
        )
        yield title, own[column], results.subtypes(folder)
    for folder in results.clusterings[:1]:
        for k, groups in level_groups(results, folder).items():
            yield f"Level {k}", own[f"k{k}"], groups
    if "label" in own:
        yield results.label, own["label"], results.classes
    if "predicted" in own:
        yield "Predicted class", own["predicted"], results.classes
    if "risk_group" in own:
        yield "Risk group", own["risk_group"], RISK_GROUPS
    for column, title in (("membership", "Membership"), ("confidence", "Confidence")):
        if column in own:
            yield title, own[column].astype(float), None
    events = [outcome_columns(name)[1] for name in endpoints(results.sheet)]
    others = results.sheet.drop(columns=results.label, errors="ignore").reindex(own.index)
    for title, values in others.items() if results.sample_ids else ():
        if title in events:
            values = values.map({0: "no event", 1: "event"})
        if values.dtype.kind == "f" and values.count():
            yield title, values, None
        elif 0 < values.nunique() <= MOST_LEVELS:
            yield title, values, Groups(colours(sorted(values.dropna().unique()), CLASS_PALETTE))


def _coded(name: str, values: pd.Series, groups: Groups | None) -> dict[str, Any]:
    if groups is None:
        numbers = [None if pd.isna(value) else float(f"{value:.4g}") for value in values]
        known = [value for value in numbers if value is not None] or [0]
        return {"name": name, "values": numbers, "low": min(known), "high": max(known)}
    places = {group: place for place, group in enumerate(groups.colours)}
    return {
        "name": name,
        "values": [places.get(value) for value in values],
        "levels": list(map(groups.name, groups.colours)),
        "colours": list(groups.colours.values()),
    }


def _stepped(values: pd.Series) -> list[int]:
    low, high = values.min(), values.max()
    return (STEPS * (values - low) / (high - low or 1)).round().astype(int).tolist()
