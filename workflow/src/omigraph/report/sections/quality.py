"""The data: what was read, and who was kept."""

from omigraph.report.blocks import Block, Section, p_column, shown, table
from omigraph.report.findings.data import duplicates, missing_covariates
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, number, percent


def data(results: Results) -> Section:
    folder = results.top / "qc"
    adjusted = table(
        "What the measurements are adjusted for",
        folder.rows("covariates"),
        {"Variable": "variable", "Samples without a value": "missing", "Treatment": "treatment"},
    )
    copies = table(
        "Samples that look like copies",
        folder.rows("duplicates"),
        {"Sample": "sample", "Copy of": "duplicate_of", "In": "views"},
        folded=True,
    )
    linked = table(
        f"Do the classes of {results.label} differ in other variables?",
        folder.rows("associations"),
        {
            "Variable": "variable",
            "Samples": "samples",
            "p, allowing for all variables": p_column("p_adjusted", marked=True, bounded=True),
            "Note": "note",
        },
        "A classifier can learn such a variable in place of the class.",
        folded=True,
    )
    summary, *blocks = cohort(results, folder)
    found = [*duplicates(results), *missing_covariates(results)]
    blocks = [summary if found else None, *blocks, adjusted, copies, linked]
    files = folder.paths(
        "views", "samples", "duplicates", "lookalikes", "covariates", "associations"
    )
    return Section("Data", found, blocks, files, str(summary), open=not results.settings["tasks"])


def cohort(results: Results, folder: Folder) -> list[Block]:
    """A sentence on the samples in a folder `qc`, then its views and the samples left out."""
    samples = folder.table("samples")
    kept = int(samples.iloc[:, -2].sum())
    whole = int(samples.iloc[:, 1:-2].all(axis=1).sum())
    text = f"The analysis has {counted(kept, 'sample')}"
    text += f", of which {whole:,} have every view." if whole < kept else "."
    text += f" It leaves out {len(samples) - kept:,} more." if kept < len(samples) else ""
    views = table(
        "Views: the kinds of measurement",
        folder.rows("views"),
        {
            "View": "view",
            "Kind": "kind",
            "Samples kept": lambda row: _of(row["samples_kept"], row["samples"]),
            "Usable features": lambda row: _of(row["features_kept"], row["features"]),
            "For classes": "features_used" if results.classifiers else "",
            "For subtypes": "features_clustered" if results.clusterings else "",
            "Missing": shown("missing", percent),
            "Range": lambda row: f"{number(row['minimum'])} to {number(row['maximum'])}",
            "Transform": "transform",
            "Note": lambda row: row["note"] if results.sample_ids else None,  # It may quote ids.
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
