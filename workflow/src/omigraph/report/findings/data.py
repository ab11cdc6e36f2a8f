"""Findings about the inputs: duplicated samples, and gaps in what is adjusted for."""

from collections.abc import Iterator

from omigraph.report.findings.base import Finding
from omigraph.report.results import Results
from omigraph.report.words import counted, joined


def duplicates(results: Results) -> Iterator[Finding]:
    if not (rows := results.top.rows("qc/duplicates")):
        return
    count = counted(len(rows), "sample")
    lead = f"{count} {'looks' if len(rows) == 1 else 'look'} like a copy of another sample."
    pairs = joined((f"{row['sample']} ({row['duplicate_of']})" for row in rows), 3)
    details = [f"The copies, with their originals: {pairs}."] * results.sample_ids
    if results.classifiers or results.top.has("risk/concordance"):
        details.append("In cross-validation, a copy stays in the fold of its original.")
    if results.clusterings:
        details.append("The tests of survival and clinical variables leave the copies out.")
    brief = counted(len(rows), "duplicate"), "check the sample table"
    yield Finding("warning", lead, details, [], "Can it be believed?", brief)


def missing_covariates(results: Results) -> Iterator[Finding]:
    for row in results.top.rows("qc/covariates"):
        if row["missing"]:
            lead = (
                f"{counted(row['missing'], 'sample')} {'has' if row['missing'] == 1 else 'have'} "
                f"no value of {row['variable']}, which the measurements are adjusted for."
            )
            yield Finding("warning", lead, [f"{row['variable']}: {row['treatment']}"])
