"""Clinical variables and known classes, by subtype."""

from omigraph.report.blocks import Block, Cell, Column, Section, coloured, p_column, table
from omigraph.report.findings import meaning
from omigraph.report.findings.base import ALPHA
from omigraph.report.groups import Groups
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import percent


def clinical(results: Results, folder: Folder) -> Section:
    found = [*meaning.known_labels(folder), *meaning.clinical(folder)]
    blocks = clinical_blocks(folder, results.subtypes(folder))
    files = folder.paths("table1", "tests", "enrichment", "agreement")
    return Section("Clinical", found, blocks, files)


def clinical_blocks(folder: Folder, groups: Groups) -> list[Block]:
    known = folder.rows("agreement")
    return [
        *(_known_classes(folder, groups, row["variable"]) for row in known),
        table_one(folder, folder.rows("enrichment"), folder.rows("tests"), groups),
    ]


def table_one(folder: Folder, enrichment: list[Row], tests: list[Row], groups: Groups) -> Block:
    """Shaded by `enrichment`, and with the corrected p of `tests`, where they have a row."""
    if len(rows := folder.rows("table1")) < 2:
        return None
    residuals = {
        (row["variable"], row["level"] or "median (quartiles)", groups.name(row["cluster"])): row[
            "residual"
        ]
        for row in enrichment
        if row["fdr"] < ALPHA
    }
    tested = {row["variable"]: row for row in tests if row["test"] != "logrank"}

    def counts(title: str) -> Column:
        def cell(row: Row) -> Cell:
            shade = (residuals.get((row["variable"], row["level"], title)) or 0) / 8
            return Cell(str(row[title] or ""), shade=min(max(shade, -1), 1), numeric=True)

        return cell

    def first(column: Column, key: str) -> Column:
        return lambda row: column(row | tested.get(row["variable"], {})) if row[key] else None

    columns: list[tuple[str, Column | str]] = [
        ("Variable", "variable"),
        ("Level", "level"),
        *((title, counts(title)) for title in list(rows[0])[2:-3]),
        ("p", first(p_column("p", bounded=True), "test")),
        ("Corrected p", first(p_column("p_adjusted", True, True), "test")),
    ]
    note = (
        "Percentages are of the samples that have a value. The p-values are by permutation, and "
        "the corrected ones allow for the number of variables."
    )
    note += " Red is clearly more than in the other subtypes, and blue less." * bool(enrichment)
    return table("Table 1: characteristics", rows, columns, note)


def _known_classes(folder: Folder, groups: Groups, variable: str) -> Block:
    cells = {(r["cluster"], r["level"]): r for r in folder.rows("enrichment", variable=variable)}

    def count(level: str) -> Column:
        def cell(row: Row) -> Cell:
            own = cells[row["cluster"], level]
            text = f"{own['count']:,.0f} ({percent(own['share'])})"
            return Cell(text, shade=-own["share"], numeric=True)

        return cell

    classes = dict.fromkeys(level for _, level in cells if level is not None)
    return table(
        f"The known classes of {variable} in each subtype",
        list({cluster: row for (cluster, _), row in cells.items()}.values()) if classes else [],
        [
            ("Subtype", coloured("cluster", groups)),
            ("With a class", "samples"),
            *((level, count(level)) for level in classes),
        ],
    )
