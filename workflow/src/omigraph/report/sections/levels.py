"""The levels of the tree: a switch between them, and each one's subtypes and tests."""

from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from omigraph.plots.style import tint
from omigraph.report.blocks import (
    Block,
    Cell,
    Curves,
    Level,
    Levels,
    coloured,
    p_column,
    table,
)
from omigraph.report.findings.base import permutation_p
from omigraph.report.groups import Groups
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import decimal, joined, number, share

CURVE_STEPS = 200


def level_groups(results: Results, folder: Folder) -> dict[int, Groups]:
    """Each level's subtypes in the tree's order, named and coloured after the reported ones."""
    if not folder.has("levels"):
        return {}
    levels, reported = folder.by_sample("levels"), results.subtypes(folder)
    paths = levels.assign(cluster=folder.by_sample("clusters")["cluster"]).drop_duplicates()
    paths, found = paths.sort_values(list(levels)), {}
    for column in levels:
        colours, names = {}, {}
        for group, own in paths.groupby(column, sort=False):
            first, *others = sorted(own["cluster"].unique().tolist())
            siblings = sorted(paths.loc[paths["cluster"] == first, column].unique())
            place = siblings.index(group)
            part = f", part {ascii_lowercase[place % 26]}" * (len(siblings) > 1)
            colours[group] = tint(reported.colours[first], place)
            names[group] = reported.listed([first, *others]) + part
        found[int(column[1:])] = Groups(colours, names)
    return found


def levels(results: Results, folder: Folder) -> Block:
    """Nothing, unless the tree has several levels."""
    if len(by_level := level_groups(results, folder)) < 2:
        return None
    tested, rows = bool(folder.row("level_tests", test="logrank")), []
    for k, groups in by_level.items():
        sizes = folder.counts("levels", f"k{k}")
        stability = (folder.row("level_stability", k=k) or {}).get("stability")
        cells = [Cell(folder.rows("tree", k=k)[0]["split"]), Cell(decimal(stability))]
        if tested:
            test = next((row for row in _tests(folder, k) if row["test"] == "logrank"), {})
            cells.append(p_column("p_adjusted", marked=True, bounded=True)(test))
        parts = [(groups.name(g), colour, sizes[g]) for g, colour in groups.colours.items()]
        blocks = [_members(results, folder, k, groups), _curves(results, folder, k, groups)]
        rows.append(Level(k, parts, cells, [*blocks, _differences(folder, k)]))
    note = (
        "★ is the level reported. Agreement is that of the whole level with repeats on subsets of "
        "the samples, from 0 (chance) to 1."
    )
    if folder.has("level_tests"):
        note += " The other levels' p-values allow for a search of all levels."
    header = ["New split", "Agreement", "Survival p"][: 2 + tested]
    return Levels(header, rows, folder.rows("run")[0]["k"], note)


def _tests(folder: Folder, k: int) -> list[Row]:
    """The reported level was not searched for, so it keeps the tests of the rest of the page."""
    return (
        folder.rows("tests") if k == folder.rows("run")[0]["k"] else folder.rows("level_tests", k=k)
    )


def _members(results: Results, folder: Folder, k: int, groups: Groups) -> Block:
    labels = folder.by_sample("levels")[f"k{k}"]
    known = results.variables.filter([results.label, *results.settings["known_labels"]])
    columns: dict[str, Any] = {"Subtype": coloured("group", groups), "Samples": "samples"}
    rows = {g: {"group": g, "samples": int((labels == g).sum())} for g in groups.colours}
    for name, classes in list(known.items())[:1]:
        columns[f"Commonest {name}"] = "class"
        for group, own in classes.dropna().groupby(labels):
            counts = own.value_counts()
            rows[group]["class"] = f"{counts.index[0]}: {share(counts.iloc[0], len(own))}"
    columns[f"k{k} in levels.tsv"] = "group"
    return table(f"With {k} subtypes", list(rows.values()), columns)


def _curves(results: Results, folder: Folder, k: int, groups: Groups) -> Block:
    curves = folder.table("level_curves")
    if not len(curves) or not (end := curves["time"].max()):
        return None
    lines = [
        (groups.name(group), groups.colours[group], _steps(curve, end))
        for group, curve in curves[curves["k"] == k].groupby("cluster")
    ]
    return Curves(lines, f"{number(end)} {results.unit or ''}")


def _steps(curve: pd.DataFrame, end: float) -> str:
    """An SVG path in a square of CURVE_STEPS, which has a point only where the curve drops."""
    x = np.rint(CURVE_STEPS * curve["time"].to_numpy() / end).astype(int)
    y = np.rint(CURVE_STEPS * (1 - curve["survival"].to_numpy())).astype(int)
    drops = np.flatnonzero(np.diff(y, prepend=0))
    return f"M0 0{''.join(f'H{x[n]}V{y[n]}' for n in drops)}H{x[-1]}"


def _differences(folder: Folder, k: int) -> Block:
    if not (tests := [row for row in _tests(folder, k) if row["p_adjusted"] is not None]):
        return None
    found = [
        f"{r['variable']} ({permutation_p(r, 'p_adjusted')})" for r in tests if r["significant"]
    ]
    if not found:
        return "At this level, no variable was shown to differ."
    return f"At this level, the subtypes differ in {joined(found)}."
