"""All of a dataset's tables as one Excel workbook."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from omigraph.report.patients import patients
from omigraph.report.results import Results

MOST_ROWS, MOST_COLUMNS = 50_000, 250
MOST_RANKED_ROWS = 2_000
# These only feed a figure, and would take most of the time.
DRAWN = ("consensus", "dendrogram", "level_curves", "marker_values", "oncoprint")
_NAME_LENGTH = 31  # Excel's limit.


def dataset_tables(results: Results) -> dict[str, tuple[pd.DataFrame, str]]:
    """Each table that has rows, and its description, by its file."""
    top = results.top
    tables = {"patients": patients(results)}
    tables |= {name: top.table(name) for name in (path.removesuffix(".tsv") for path in top.listed)}
    if not results.sample_ids:
        # A view's note may quote ids, a group may be a patient, and curves have exact times.
        tables = {
            name: table.drop(columns=["note", "first_samples"] * name.endswith("qc/views"))
            for name, table in tables.items()
            if not {"sample", "group", "censored"} & set(table)
        }
    return {f"{name}.tsv": (table, top.about(name)) for name, table in tables.items() if len(table)}


def write_workbook(tables: Mapping[str, tuple[pd.DataFrame, str]], path: str | Path) -> None:
    """A sheet of contents, then one for each table, which comes by its file with a description."""
    sheets, contents = {}, []
    for number, (file, (table, description)) in enumerate(tables.items(), 1):
        name = f"{number} {' '.join(Path(file).with_suffix('').parts[-2:])}"[:_NAME_LENGTH]
        if table.shape[1] > MOST_COLUMNS or Path(file).stem in DRAWN:
            contents.append(("only in the file", file, len(table), 0, description))
            continue
        ranked = "rank" in table and len(table) > MOST_RANKED_ROWS
        kept = table.nsmallest(MOST_RANKED_ROWS, "rank").sort_index() if ranked else table
        sheets[name] = kept[:MOST_ROWS]
        contents.append((name, file, len(table), len(sheets[name]), description))
    header = ["sheet", "file", "rows in the file", "rows here", "content"]
    first = pd.DataFrame(contents, columns=header)
    with Workbook(path, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So that reruns agree.
        bold = book.add_format({"bold": True})
        for name, table in {"Contents": first, **sheets}.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, type(sheet).write_string)  # Never a formula or a link.
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.shape[1] - 1, 34 if table is first else 16)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            sheet.write_row(0, 0, table.columns, bold)
            cells = table.replace({np.inf: "inf", -np.inf: "-inf"}).astype(object)
            for row, values in enumerate(cells.where(table.notna(), None).to_numpy().tolist(), 1):
                sheet.write_row(row, 0, values)
