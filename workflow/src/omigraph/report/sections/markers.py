"""What sets subtypes or classes apart: their markers, and the views that these come from."""

from omigraph.plots.heatmap import marker_heatmap
from omigraph.report.blocks import Block, Section, bar, p_column, shown, table
from omigraph.report.findings.meaning import drivers
from omigraph.report.results import Folder, Results, records
from omigraph.report.sections.described import Described
from omigraph.report.words import decimal, number

SHOWN_RANKS = 10


def markers(results: Results, folder: Folder) -> Section:
    blocks = [*marker_blocks(Described.subtypes(results, folder)), _views(folder)]
    summary = drivers(folder) or "The features that set each subtype apart."
    return Section("Markers", [], blocks, folder.paths("markers", "views", "single_views"), summary)


def marker_blocks(own: Described) -> list[Block]:
    found = own.table("markers")
    best = records(found[found["rank"] <= SHOWN_RANKS].sort_values(["rank", "cluster"]))
    features = own.listing(
        f"The strongest markers of each {own.noun}",
        best,
        {
            "View": "view",
            "Feature": "feature",
            "Gene or region": lambda row: row["region"] or row["symbol"],
            "Mostly": lambda row: "higher" if row["direction"] == "up" else "lower",
            "Mean in it": shown("mean_in", number),
            "In the rest": shown("mean_rest", number),
            "Unit": lambda row: None if row["unit"] == "as given" else row["unit"],
            "Effect": shown("effect", lambda value: decimal(value, 1)),
        },
        "The effect is the difference from all other samples, in standard deviations. A few "
        "extreme values can set it against what most samples show.",
        "fdr",
    )
    caption = f"The features that are highest in each {own.noun}. Each column is a sample."
    return [own.picture("markers", caption, marker_heatmap, "marker_values"), features]


def _views(folder: Folder) -> Block:
    alone = {row["view"]: row for row in folder.rows("single_view_tests", test="logrank")}
    rows = [{**alone.get(row["view"], {}), **row} for row in folder.rows("views")]
    return table(
        "What each view adds",
        rows if len(rows) > 1 else [],
        {
            "View": "view",
            "Weight": shown("weight"),
            "Share of the separation": bar("contribution"),
            "Subtypes from it alone": "k_alone",
            "Their agreement": shown("ami_alone"),
            "Their survival p": p_column("p_permutation", bounded=True),
            "Agreement without it": shown("ari_without"),
        },
        "Each view was also analysed alone, and left out in turn. Agreement with the subtypes "
        "from all views runs from 0 (chance) to 1 (identical).",
        folded=True,
    )
