"""Findings about what the subtypes go with: clinical variables, known classes and views."""

from collections.abc import Iterator

from omigraph.report.findings.base import Finding, permutation_p
from omigraph.report.results import Folder
from omigraph.report.words import counted, decimal, joined, percent

MATCHES = {0.7: "closely match", 0.25: "partly match", 0.05: "only weakly match"}
FEW_SAMPLES, FEW_SHARE = 20, 0.1


def clinical(folder: Folder) -> Iterator[Finding]:
    """Which clinical variables differ. One that nearly all samples share does not lead."""
    rows = [row for row in folder.rows("tests") if row["test"] != "logrank"]
    if not rows:
        return
    tested = [row for row in rows if row["p_adjusted"] is not None]
    found = sorted((row for row in tested if row["significant"]), key=lambda r: r["p_adjusted"])
    thin = {r["variable"]: few for r in found if (few := _few_exceptions(folder, r["variable"]))}
    finding = Finding("nothing", "No clinical variable could be tested.")
    if firm := [row for row in found if row["variable"] not in thin]:
        finding.tone = "found"
        finding.lead = f"The subtypes differ in {joined((row['variable'] for row in firm), 5)}."
        each = (f"{row['variable']}, {permutation_p(row, 'p_adjusted')}" for row in firm[:6])
        how = f"Allowing for the {len(tested)} variables tested: " if len(tested) > 1 else "For "
        finding.details.append(f"{how}{'; '.join(each)}.")
    elif tested:
        finding.lead = "No clinical variable clearly differs between the subtypes."
    finding.caveats += [
        f"A difference in {name} rests on only {few}." for name, few in thin.items()
    ]
    if rest := [row["variable"] for row in tested if not row["significant"]]:
        finding.details.append(f"No difference was shown in {joined(rest, 6)}.")
    if skipped := [row["variable"] for row in rows if row["p_adjusted"] is None]:
        finding.caveats.append(f"It was not possible to test {joined(skipped, 6)}.")
    yield finding


def _few_exceptions(folder: Folder, variable: str) -> str:
    """The samples outside the commonest level, if they are very few."""
    table = folder.table("enrichment")
    counts = table[table["variable"] == variable].groupby("level")["count"].sum().sort_values()
    others = counts.iloc[:-1]
    if not 0 < others.sum() < min(FEW_SAMPLES, FEW_SHARE * counts.sum()):
        return ""
    return f"{counted(others.sum(), 'sample')} ({joined(others.index, 3)})"


def known_labels(folder: Folder) -> Iterator[Finding]:
    """How far the subtypes rediscover each known grouping."""
    for row in folder.rows("agreement"):
        if row["ami"] is not None:
            verb = next((verb for least, verb in MATCHES.items() if row["ami"] >= least), None)
            lead = f"The subtypes {verb or 'do not match'} the known classes of {row['variable']}."
            detail = (
                f"Of the {counted(row['samples'], 'sample')} with a known {row['variable']}, "
                f"{round(row['purity'] * row['samples']):,} are in their subtype's main class. "
                f"Agreement is {decimal(row['ami'])}, where 0 is chance and 1 is identical."
            )
            yield Finding("found" if row["ami"] >= 0.25 else "nothing", lead, [detail])


def drivers(folder: Folder) -> str:
    """A sentence on the view that separates the subtypes most, if there are several."""
    views = [row for row in folder.rows("views") if row["contribution"]]
    views.sort(key=lambda row: -row["contribution"])
    if len(views) < 2:
        return ""
    shares = joined((f"{row['view']} ({percent(row['contribution'])})" for row in views), 4)
    return f"What separates the subtypes comes from {shares}."
