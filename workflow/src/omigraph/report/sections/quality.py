"""The data: what was read, who was kept, and a map of the samples."""

from omigraph.report.blocks import Block, Section, p_column, pictures, shown, table
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, number, percent


def data(results: Results) -> Section:
    folder = results.top / "qc"
    linked = table(
        f"Do the classes of {results.settings.get('label')} differ in other variables?",
        folder.rows("associations"),
        {
            "Variable": "variable",
            "Samples": "samples",
            "Corrected p": p_column("p_adjusted", marked=True, bounded=True),
            "Note": "note",
        },
        "A classifier can learn such a variable in place of the class.",
    )
    maps = pictures(
        (folder.figure("map-clusters"), "The samples by cluster. Similar samples lie close."),
        (folder.figure("map-classes"), "The samples by their given class."),
        (folder.figure("map"), "The samples. Similar ones lie close."),
    )
    files = folder.paths("views", "samples", "associations", "map")
    return Section("data", "Data and quality", [*cohort(folder), linked, maps], files)


def cohort(folder: Folder) -> list[Block]:
    """The views and the samples in a folder `qc`."""
    samples = folder.table("samples")
    kept = int(samples["kept"].sum())
    whole = int(samples.iloc[:, 1:-2].all(axis=1).sum())
    text = f"The analysis has {counted(kept, 'sample')}"
    text += f", of which {whole:,} have every view." if whole < kept else "."
    text += f" Another {len(samples) - kept:,} were left out." if kept < len(samples) else ""
    views = table(
        "Views",
        folder.rows("views"),
        {
            "View": "view",
            "Kind": "kind",
            "Samples kept": lambda row: _of(row["samples_kept"], row["samples"]),
            "Usable features": lambda row: _of(row["features_kept"], row["features"]),
            "Missing": shown("missing", percent),
            "Range": lambda row: f"{number(row['minimum'])} to {number(row['maximum'])}",
            "Transform": "transform",
            "Note": "note",
        },
    )
    reasons = table(
        "Samples that were left out, wholly or in part",
        [row for row in folder.rows("samples") if row["reason"]],
        {"Sample": "sample", "Kept": lambda r: "yes" if r["kept"] else "no", "Reason": "reason"},
        folded=True,
    )
    return [text, views, reasons]


def _of(part: int, whole: int) -> str:
    return f"{part:,}" if part == whole else f"{part:,} of {whole:,}"
