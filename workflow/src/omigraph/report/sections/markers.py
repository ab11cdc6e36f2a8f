"""What sets the clusters apart: views, and their features."""

from omigraph.report.blocks import Cell, Column, Section, bar, coloured, p_column, shown, table
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import decimal

SHOWN_FEATURES = 24


def markers(results: Results, folder: Folder) -> Section:
    alone = {row["view"]: row for row in folder.rows("single_view_tests", test="logrank")}
    views = table(
        "What each view adds",
        [{**alone.get(row["view"], {}), **row} for row in folder.rows("views")],
        {
            "View": "view",
            "Share of the separation": bar("contribution"),
            "Clusters alone": "k_alone",
            "Agreement alone": shown("ami_alone"),
            "Survival p alone": p_column("p_permutation", bounded=True),
            "Agreement without it": shown("ari_without"),
        },
        "Each view was also clustered alone, and left out in turn. Agreement with the clusters "
        "of all views runs from 0 (chance) to 1 (identical).",
    )
    colours = results.group_colours(folder)
    means = {
        (r["view"], r["feature"], r["cluster"]): r["mean"] for r in folder.rows("marker_means")
    }
    depth = max(SHOWN_FEATURES // (len(colours) * len(folder.table("views"))), 1)
    rows = [
        row
        for row in folder.rows("markers")
        if row["rank"] <= depth and (row["view"], row["feature"], row["cluster"]) in means
    ]

    def mean(cluster: int) -> Column:
        def cell(row: Row) -> Cell:
            value = means.get((row["view"], row["feature"], cluster))
            return Cell(decimal(value, 1), shade=min(max((value or 0) / 2, -1), 1), numeric=True)

        return cell

    features = table(
        "The strongest markers of each cluster",
        sorted(rows, key=lambda row: row["cluster"]),
        {
            "Marks": coloured("cluster", colours),
            "View": "view",
            "Feature": "feature",
            "Effect": shown("effect", lambda value: decimal(value, 1)),
            "FDR": p_column("fdr"),
            **{f"In {cluster}": mean(cluster) for cluster in colours},
        },
        "The effect is Cohen's d against all other samples, and the coloured columns are each "
        "cluster's mean z-score. These figures are descriptive: the clusters came from the same "
        "data, so the false discovery rates (FDR) are too small.",
    )
    blocks = [views if len(folder.table("views")) > 1 else None, features]
    return Section(
        "markers", "Markers", list(blocks), folder.paths("markers", "views", "single_views")
    )
