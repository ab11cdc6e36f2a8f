"""The subtypes: what each is, and how stable they are."""

from omigraph.plots.consensus import consensus_map
from omigraph.plots.samples import criterion_curve
from omigraph.plots.tree import subtype_tree
from omigraph.report.blocks import (
    Block,
    Folded,
    Picture,
    Section,
    coloured,
    picture,
    ranged,
    shown,
    table,
)
from omigraph.report.findings.subtypes import DISSOLVED, STABLE, structure, trust
from omigraph.report.results import Folder, Results
from omigraph.report.sections.levels import levels
from omigraph.report.sections.profiles import profiles
from omigraph.report.words import decimal, percent


def subtypes(results: Results, folder: Folder) -> Section:
    found = [structure(results, folder), *trust(results, folder)]
    blocks = [profiles(results, folder), *_number(results, folder), _stability(results, folder)]
    files = folder.paths(
        "clusters", "levels", "tree", "profiles", "stability", "confounding", "left_out"
    )
    return Section("Subtypes", found, blocks, files, open=True)


def _number(results: Results, folder: Folder) -> list[Block]:
    """How the number of subtypes came about."""
    if folder.entry.tree:
        groups = results.subtypes(folder)
        caption = (
            "The tree of subtypes. At each split is the overlap of its weaker half with repeats: "
            f"above {STABLE} it comes back, and below {DISSOLVED} it does not."
        )
        marks = groups.colours, groups.names
        tree = picture(folder.figure("tree"), caption, subtype_tree, folder.table("tree"), *marks)
        return [[tree], Folded("Switch between the levels of the tree", [levels(results, folder)])]
    why = "The method's score for each number of subtypes. The ring marks the number used."
    criterion = picture(folder.figure("criterion"), why, criterion_curve, folder.table("criterion"))
    return [Folded("How the samples were divided", [[similarities(results, folder), criterion]])]


def similarities(results: Results, folder: Folder) -> Picture | None:
    """The heat map of similarities, unless it would show only some of the samples."""
    run, groups = folder.rows("run")[0], results.subtypes(folder)
    if run["shown"] < run["samples"]:
        return None
    return picture(
        folder.figure("consensus"),
        "How alike each pair of samples is, over all views. Dark blocks are subtypes.",
        consensus_map,
        folder.table("consensus"),
        folder.table("dendrogram"),
        results.variables if results.sample_ids else None,
        groups.colours,
        groups.names,
    )


def _stability(results: Results, folder: Folder) -> Block:
    overlap = ranged(["jaccard", "jaccard_low", "jaccard_high"], decimal, reference=STABLE)
    return table(
        "How well each subtype comes back",
        [row for row in folder.rows("stability") if row["jaccard"] is not None],
        {
            "Subtype": coloured("cluster", results.subtypes(folder)),
            "Samples": "samples",
            "Overlap (middle 80% of repeats)": overlap,
            "Repeats that find it": shown("recovered", percent),
        },
        "Overlap is the share of samples that a subtype and its best match in a repeat have in "
        f"common (Jaccard index). From {STABLE} it is stable. Below that it comes back only in "
        f"part, and below {DISSOLVED} it dissolves.",
        folded=True,
    )
