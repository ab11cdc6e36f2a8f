"""The tables and the page over all datasets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.classify.validation.comparison import summary_row
from omigraph.core.storage import write_table
from omigraph.pipeline.provenance import write_jobs
from omigraph.pipeline.receipts import set_aside
from omigraph.pipeline.terminal import show_findings
from omigraph.report.findings.summary import headlines
from omigraph.report.page import write_page
from omigraph.report.results import Results
from omigraph.statistics.summary import subtype_summary


def summarise(
    made: list[str],
    reports: Mapping[str, Mapping[str, Any]],
    receipts: list[str],
    current: list[str],
    needed: list[str],
    outputs: Mapping[str, str],
) -> None:
    """`reports` holds the arguments of each dataset's own report. `made` is only waited for."""
    root = Path(outputs["page"]).parent
    for name in (*reports, "summary"):
        set_aside(root / name, current, [*needed, *outputs.values()])
    write_jobs(receipts)
    datasets = [
        Results(root / name, given["tables"], given["config"]) for name, given in reports.items()
    ]
    for task, rows in (("subtype", _subtypes), ("classify", _classifiers)):
        if task in outputs:
            parts = [rows(results) for results in datasets if task in results.settings["tasks"]]
            write_table(pd.concat(parts), outputs[task])
    write_page(datasets, root / "provenance/versions.tsv", outputs["page"])
    Path(outputs["headlines"]).write_text(headlines(datasets), encoding="utf-8")
    show_findings(outputs["headlines"], outputs["page"])


def _subtypes(results: Results) -> pd.DataFrame:
    methods = results.config["subtype"]["methods"]
    return subtype_summary(results.top.root.parent, [results.name], methods)


def _classifiers(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"dataset": results.name, "method": method}
        | summary_row(results.top.root / "classify" / method)
        for method in results.config["classify"]["methods"]
    )
