"""Survival by subtype or by risk group."""

import math
import re

from omigraph.plots.survival import survival_curves
from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Folded,
    Picture,
    Section,
    coloured,
    p_column,
    picture,
    ranged,
    shown,
    table,
)
from omigraph.report.findings import survival as findings
from omigraph.report.findings.base import permutation_p
from omigraph.report.findings.subtypes import trusted
from omigraph.report.groups import RISK_GROUPS, Groups
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import MISSING, decimal, number, percent

THIN, DASH = "\N{DAGGER}", "\N{EN DASH}"
MODELS = {
    "views": "The measurements",
    "design": "The study's design",
    "clinical": "Clinical variables",
    "both": "Measurements and clinical variables",
}
ADULT_YEARS = 18, 100


def survival(results: Results, folder: Folder) -> Section:
    groups = results.subtypes(folder)
    found = list(findings.survival(folder, groups))
    for main in found[:1]:
        main.column = "Survival"
        if main.tone == "found" and not trusted(results, folder):
            main.tone = "nothing"
            main.caveats.insert(0, "The subtypes themselves are in doubt.")
    found += findings.over_levels(folder, found[0]) if found else ()
    blocks = survival_blocks(results, folder, groups)
    for own in (folder / "endpoints").folders("tests"):
        found += findings.survival(own, groups, f"The endpoint {own.method}")
        blocks.append(
            Folded(
                own.method,
                survival_blocks(results, own, groups, f"Without an event ({own.method})"),
            )
        )
    files = folder.paths("tests", "survival_at", "survival_summary", "hazard_ratios", "level_tests")
    return Section("Survival", found, blocks, files)


def survival_blocks(
    results: Results, folder: Folder, groups: Groups, outcome: str = "Survival"
) -> list[Block]:
    """The curves, survival at fixed times and, folded, the Cox models."""
    blocks: list[Block] = [
        [curves(results, folder, groups, outcome)],
        _fixed_times(results, folder, groups),
    ]
    if groups is not RISK_GROUPS:
        models = [_hazards(results, folder, row, groups) for row in folder.rows("cox_models")]
        blocks += [Folded("Hazard ratios", models), _pairs(folder, groups)]
    return blocks


def curves(
    results: Results, folder: Folder, groups: Groups, outcome: str = "Survival"
) -> Picture | None:
    test = folder.row("tests", test="logrank")
    note = f"Log-rank {permutation_p(test)}" if test and test["p_permutation"] else ""
    return picture(
        folder.figure("survival"),
        "Kaplan-Meier curves. Ticks mark the end of a patient's follow-up, and any bands are 95% "
        "intervals. The p-value is by permutation.",
        survival_curves,
        folder.table("survival_curves"),
        folder.table("at_risk"),
        groups.colours,
        groups.names,
        results.unit,
        note,
        outcome,
    )


def with_interval(row: Row | None) -> str:
    """A row of `survival_at`, marked if few patients are left."""
    if row is None or row["survival"] is None:
        return MISSING
    bounds = (f"{100 * row[end]:.0f}" for end in ("lower", "upper") if row[end] is not None)
    interval = f" ({DASH.join(bounds)})".removesuffix(" ()")
    return f"{percent(row['survival'])}{interval}{THIN * row['thin']}"


def _fixed_times(results: Results, folder: Folder, groups: Groups) -> Block:
    at = {(row["cluster"], row["label"]): row for row in folder.rows("survival_at")}

    def alive(label: str) -> Column:
        return lambda row: Cell(with_interval(at.get((row["cluster"], label))), numeric=True)

    def median(row: Row) -> Cell:
        text = (
            "not reached" if row["median"] is None else number(row["median"]) + THIN * row["thin"]
        )
        return Cell(text, numeric=True)

    summary = folder.rows("survival_summary")
    thin = any(row["thin"] for row in (*summary, *at.values()))
    return table(
        "Survival at fixed times, with 95% intervals",
        summary,
        {
            "Group" if groups is RISK_GROUPS else "Subtype": coloured("cluster", groups),
            "Patients": "samples",
            "Events": "events",
            **{f"At {label}": alive(label) for _, label in at},
            f"Median ({results.unit})" if results.unit else "Median": median,
        },
        f"{THIN} Few patients were still followed at that time, so the figure is unreliable."
        * thin,
    )


def _pairs(folder: Folder, groups: Groups) -> Block:
    rows = folder.rows("pairwise_survival")
    return table(
        "Each pair of subtypes",
        rows if len(rows) > 1 else [],
        {
            "Subtype": coloured("cluster", groups),
            "Against": coloured("other", groups),
            "Patients": "samples",
            "Events": "events",
            "p": p_column("p_permutation", bounded=True),
            "Corrected p": p_column("p_adjusted", marked=True, bounded=True),
            "Note": "note",
        },
        "Log-rank tests by permutation. The corrected p allows for the number of pairs (Holm).",
        folded=True,
    )


def _hazards(results: Results, folder: Folder, model: Row, groups: Groups) -> Block:
    def level(row: Row) -> Cell:
        name = row["variable"]
        if row["level"] is None:
            return Cell(f"{name}, per {_unit(results, name)}" if row["hazard_ratio"] else name)
        if name == "cluster":
            return Cell(groups.name(int(row["level"])), groups.colours.get(int(row["level"])))
        return Cell(f"{name}: {row['level']}")

    def placed(ratio: float) -> float:
        return 0.5 + math.log10(max(ratio, 1e-9)) / 2

    name = f"Adjusted for {model['covariates']}" if model["covariates"] else "Unadjusted"
    return table(
        f"{name}: {findings.basis(model)}",
        folder.rows("hazard_ratios", model=model["model"]),
        {
            "Group": level,
            "Patients": "samples",
            "Events": "events",
            "Hazard ratio (95% interval)": ranged(
                ["hazard_ratio", "lower", "upper"], number, placed, 1
            ),
            "p": p_column("p", marked=True),
            "Constant over time, p": p_column("p_proportional"),
            "Note": "note",
        },
        "From a Cox model. A ratio above 1 means earlier events than in the reference. A small "
        "p for constancy means that the ratio changes over time, and is an average.",
    )


def _unit(results: Results, name: str) -> str:
    """`year` for what has the name and the values of an adult's age."""
    words = set(re.findall("[a-z]+", name.lower()))
    if name in results.sheet and "age" in words and not words & {"days", "weeks", "months"}:
        return (
            "year" if ADULT_YEARS[0] <= results.sheet[name].median() <= ADULT_YEARS[1] else "unit"
        )
    return "unit"


def risk(results: Results) -> Section:
    folder = results.top / "risk"
    concordance = table(
        "Concordance in patients whom the model did not see",
        folder.rows("concordance"),
        {
            "Model": lambda row: MODELS[row["model"]],
            "Uses": "variables",
            "Patients": "samples",
            "Events": "events",
            "Concordance": shown("concordance", lambda value: decimal(value, 3)),
            "p": p_column("p_permutation", marked=True, bounded=True),
            "Note": lambda row: row["note"] if row["concordance"] is None else None,
        },
        "Unlike the subtypes, the risk groups are learned from survival. Each patient's group "
        "comes from models that did not see that patient.",
    )
    blocks = [concordance, *survival_blocks(results, folder, RISK_GROUPS)]
    files = folder.paths("groups", "concordance", "tests")
    return Section("Risk groups", list(findings.risk(folder)), blocks, files)
