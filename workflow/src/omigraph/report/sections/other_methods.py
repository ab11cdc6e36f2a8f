"""The other methods' subtypes, beside the first method's."""

import pandas as pd

from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Folded,
    Section,
    coloured,
    p_column,
    shown,
    table,
)
from omigraph.report.findings.subtypes import stability
from omigraph.report.results import Folder, Results, Row
from omigraph.report.sections.survival import curves
from omigraph.report.words import joined
from omigraph.statistics.summary import method_summary


def other_methods(results: Results, first: Folder) -> Section | None:
    if not (others := results.clusterings[1:]):
        return None
    rows = []
    for folder in results.clusterings:
        row = {key: None if pd.isna(v) else v for key, v in method_summary(folder.table).items()}
        row.update(reached=row.get("survival_reached"), title=folder.title)
        rows.append({**row, "verdict": stability(results, folder).brief[0]})
    overview = table(
        "Each method's subtypes",
        rows,
        {
            "Method": "title",
            "Subtypes": "k",
            "Smallest": "smallest_cluster",
            "Stability": "verdict",
            "Survival p": p_column("survival_p", marked=True, bounded=True),
            "Clinical variables that differ": lambda r: (
                (r["tested"] and f"{r['enriched']} of {r['tested']}") or ""
            ),
            "Agreement with known classes": shown("ami"),
        },
        "The p-values do not allow for trying several methods: choosing the method with the "
        "smallest overstates the evidence.",
    )
    summary = f"Compared with {joined(folder.title for folder in others)}."
    if unstable := [row["title"] for row in rows[1:] if row["verdict"] == "Unstable"]:
        summary += f" The subtypes of {joined(unstable)} are unstable."
    blocks: list[Block] = [overview]
    for folder in others:
        figure = curves(results, folder, results.subtypes(folder))
        own: list[Block] = [stability(results, folder).lead, _crossed(results, folder), [figure]]
        blocks.append(Folded(folder.title, own))
    files = [path for folder in others for path in folder.paths("clusters")]
    return Section("Other methods", [], blocks, files, summary)


def _crossed(results: Results, folder: Folder) -> Block:
    first = results.clusterings[0]
    counts = pd.crosstab(*(own.by_sample("clusters")["cluster"] for own in (folder, first)))

    def shared(cluster: int) -> Column:
        def cell(row: Row) -> Cell:
            own = counts.loc[row["cluster"]]
            return Cell(f"{own[cluster]:,}", shade=-own[cluster] / own.sum(), numeric=True)

        return cell

    return table(
        f"Samples shared with the subtypes of {first.title}",
        [{"cluster": cluster} for cluster in counts.index],
        [
            (folder.title, coloured("cluster", results.subtypes(folder))),
            *((results.subtypes(first).name(cluster), shared(cluster)) for cluster in counts),
        ],
        "Each method numbers its own subtypes. Two have the same colour only if they hold mostly "
        "the same samples.",
    )
