"""The tables and the page over all datasets."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from omigraph.classify.validation.comparison import summary_row
from omigraph.core.storage import write_table
from omigraph.pipeline.provenance import write_jobs
from omigraph.pipeline.receipts import set_aside
from omigraph.pipeline.terminal import show_findings
from omigraph.report.page import headlines, write_page
from omigraph.statistics.summary import subtype_summary


def summarise(
    made: list[str],
    parts: list[str],
    datasets: Mapping[str, Mapping[str, Any]],
    receipts: list[str],
    current: list[str],
    needed: list[str],
    outputs: Mapping[str, str],
) -> None:
    """Each dataset has its part of the page, and its settings. `made` is waited for."""
    root = Path(outputs["page"]).parent
    for name in (*datasets, "summary"):
        set_aside(root / name, current, [*needed, *outputs.values()])
    write_jobs(receipts)
    for task, rows in (("subtype", _subtypes), ("classify", _classifiers)):
        if task in outputs:
            own = [rows(root / n, keys) for n, keys in datasets.items() if task in keys["tasks"]]
            write_table(pd.concat(own), outputs[task])
    shown = [json.loads(Path(part).read_bytes()) for part in parts]
    write_page(shown, outputs["page"], joint=True)
    Path(outputs["headlines"]).write_text(headlines(shown), encoding="utf-8")
    show_findings(outputs["headlines"], outputs["page"])


def _subtypes(folder: Path, settings: Mapping[str, Any]) -> pd.DataFrame:
    return subtype_summary(folder.parent, [folder.name], settings["subtype"]["methods"])


def _classifiers(folder: Path, settings: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {"dataset": folder.name, "method": method} | summary_row(folder / "classify" / method)
        for method in settings["classify"]["methods"]
    )
