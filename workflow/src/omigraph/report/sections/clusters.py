"""The clusters: their picture, their number, their stability, and other methods' clusters."""

import pandas as pd

from omigraph.report.blocks import (
    Block,
    Folded,
    Section,
    bar,
    coloured,
    p_column,
    pictures,
    ranged,
    shown,
    table,
)
from omigraph.report.results import Folder, Results, records
from omigraph.report.sections.outcomes import survival_blocks
from omigraph.report.words import decimal, percent
from omigraph.statistics.summary import method_summary

UNSURE = 0.5


def clusters(results: Results, folder: Folder) -> Section:
    structure = results.top.row("subtype/structure")
    why = "The criterion for each number of clusters. The ring marks the number used."
    blocks: list[Block] = [
        _heat_map(folder),
        pictures((folder.figure("criterion"), why)),
        structure["note"] if structure else None,
    ]
    files = folder.paths("clusters", "criterion", "left_out", "confounding")
    return Section("clusters", "Clusters", blocks, files + results.top.paths("subtype/structure"))


def _heat_map(folder: Folder) -> Block:
    run = folder.rows("run")[0]
    caption = "How similar each pair of samples is over all views. Dark blocks are clusters."
    if run["shown"] < run["samples"]:
        caption += f" It shows a random {run['shown']:,} of the {run['samples']:,} samples."
    return pictures((folder.figure("consensus"), caption))


def stability(results: Results, folder: Folder) -> Section:
    run, colours = folder.rows("run")[0], results.group_colours(folder)
    per_cluster = table(
        "How well each cluster comes back",
        folder.rows("stability"),
        {
            "Cluster": coloured("cluster", colours),
            "Samples": "samples",
            "Overlap (middle 80% of repeats)": ranged(
                ["jaccard", "jaccard_low", "jaccard_high"], decimal, reference=0.75
            ),
            "Repeats that recover it": shown("recovered", percent),
        },
        "Overlap is the Jaccard index with the best matching cluster. Above 0.75 a cluster is "
        "stable, and below 0.5 it dissolves.",
    )
    rows = [row for row in folder.rows("stability_samples") if row["stability"] is not None]
    wandering = table(
        "Samples that change cluster in most repeats",
        sorted((row for row in rows if row["stability"] < UNSURE), key=lambda r: r["stability"]),
        {"Sample": "sample", "Cluster": coloured("cluster", colours), "Stays": bar("stability")},
        folded=True,
    )
    text = None
    if run["resamples"]:
        text = (
            f"The clustering was repeated {run['resamples']} times, each without a fifth of the "
            f"samples. Its mean agreement with the full result is {decimal(run['stability'])} "
            "(adjusted Rand index: 0 is chance, 1 is identical)."
        )
        if not run["k_given"]:
            text += f" The same number of clusters was chosen in {percent(run['same_k'])}."
    files = folder.paths("stability", "stability_samples")
    return Section("stability", "Stability", [text, per_cluster, wandering], files)


def comparison(results: Results) -> Section:
    if len(results.clusterings) < 2:
        return Section("comparison", "", [])
    rows = []
    for folder in results.clusterings:
        row = method_summary(folder.table)
        rows.append({**row, "title": folder.title, "reached": row.get("survival_reached")})
    overview = table(
        "Each method's clusters",
        records(pd.DataFrame(rows)),
        {
            "Method": "title",
            "Clusters": "k",
            "Smallest": "smallest_cluster",
            "Survival p": p_column("survival_p", marked=True, bounded=True),
            "Clinical variables": lambda r: (
                f"{r['enriched']} of {r['tested']}" if r["tested"] else ""
            ),
            "Agreement with known classes": shown("ami"),
            "Stability": shown("stability"),
            "Seconds": shown("seconds", lambda seconds: decimal(seconds, 1)),
        },
        "The p-values are by permutation, and not corrected for trying several methods: choosing "
        "the method with the smallest overstates the evidence.",
    )
    others: list[Block] = [
        Folded(folder.title, [_heat_map(folder), *survival_blocks(results, folder)[:1]])
        for folder in results.clusterings[1:]
    ]
    files = [path for own in results.clusterings[1:] for path in own.paths("clusters", "tests")]
    return Section("comparison", "Other methods", [overview, *others], files)
