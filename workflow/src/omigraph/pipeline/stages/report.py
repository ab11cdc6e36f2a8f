"""Drawing a dataset's figures and writing its page, its patients and its workbook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from omigraph.pipeline.provenance import versions
from omigraph.report.page import write_page
from omigraph.report.part import dataset_part
from omigraph.report.patients import patients
from omigraph.report.results import Results
from omigraph.report.workbook import dataset_tables, write_workbook


def report(
    tables: list[str],
    sheet: str,
    maps: list[str],
    settings: Mapping[str, Any],
    snakemake: str,
    figures: Path,
    outputs: Mapping[str, str],
) -> dict[str, Any]:
    """`maps` lists the brain maps, which the tables name. It makes the job wait for them."""
    page = Path(outputs["report"])
    results = Results(page.parent, tables, sheet, settings, versions(snakemake))
    part = dataset_part(results, figures)
    write_page([part], page, joint=False)
    write_workbook(dataset_tables(results), outputs["tables"])
    return {"part": part, "patients": patients(results)}
