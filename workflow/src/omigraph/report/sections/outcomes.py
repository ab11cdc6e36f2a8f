"""Survival and clinical variables, by cluster or by risk group."""

import math

from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Section,
    coloured,
    p_column,
    pictures,
    ranged,
    shown,
    table,
)
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import decimal, number, percent

RARE = 0.05
TESTS = {"logrank": "log-rank", "chi2": "chi-square", "kruskal": "Kruskal-Wallis"}
MODELS = {"views": "The measurements", "clinical": "Clinical variables", "both": "Both"}


def survival(results: Results, folder: Folder) -> Section:
    blocks = survival_blocks(results, folder)
    files = folder.paths("tests", "survival_summary", "hazard_ratios", "survival_curves")
    return Section("survival", "Survival", blocks, files)


def survival_blocks(results: Results, folder: Folder) -> list[Block]:
    """The curves first, then medians, the test and hazard ratios."""
    colours = results.group_colours(folder)
    caption = "Kaplan-Meier curves. Ticks mark censoring, and any bands are 95% intervals."
    medians = table(
        f"Median survival{f' ({results.unit})' if results.unit else ''}",
        folder.rows("survival_summary"),
        {
            "Group" if folder.method == "risk" else "Cluster": coloured("cluster", colours),
            "Samples": "samples",
            "Events": "events",
            "Median": lambda row: Cell(_time(row["median"]), numeric=True),
            "95% interval": lambda row: (
                row["lower"] and f"{_time(row['lower'])} to {_time(row['upper'])}"
            ),
        },
    )
    return [
        pictures((folder.figure("survival"), caption)),
        medians,
        _tests("Does survival differ?", folder.rows("tests", test="logrank")),
        *(_hazards(folder, model, colours) for model in ("unadjusted", "adjusted")),
    ]


def _time(value: float | None) -> str:
    return "not reached" if value is None else number(value)


def _tests(caption: str, rows: list[Row]) -> Block:
    several = len(rows) > 1
    return table(
        caption,
        rows,
        {
            "Variable": "variable",
            "Test": lambda row: TESTS[row["test"]],
            "Samples": "samples",
            "Permutation p": p_column("p_permutation", marked=not several, bounded=True),
            **({"Corrected p": p_column("p_adjusted", True, True)} if several else {}),
            "Approximate p": p_column("p_asymptotic"),
            "Note": "note",
        },
        "Trust the permutation p: the usual approximation is too small when groups are small."
        * any(row["p_asymptotic"] is not None for row in rows),
    )


def _hazards(folder: Folder, model: str, colours: dict) -> Block:
    def level(row: Row) -> Cell:
        if row["variable"] == "cluster" and row["level"] is not None:
            return Cell(
                f"Cluster\N{NO-BREAK SPACE}{row['level']}", swatch=colours.get(int(row["level"]))
            )
        return Cell(f"{row['variable']}: {row['level']}" if row["level"] else row["variable"])

    def placed(ratio: float) -> float:
        return 0.5 + math.log10(max(ratio, 1e-9)) / 2

    return table(
        f"Hazard ratios, {model}",
        folder.rows("hazard_ratios", model=model),
        {
            "Group": level,
            "Events": "events",
            "Ratio (95% interval)": ranged(["hazard_ratio", "lower", "upper"], number, placed, 1),
            "p": p_column("p", marked=True),
            "Constant over time, p": p_column("p_proportional"),
            "Note": "note",
        },
        "From a Cox model. A ratio above 1 means earlier events than in the reference. A small "
        "p for constancy means that the ratio changes over time, and is an average.",
    )


def clinical(results: Results, folder: Folder) -> Section:
    files = folder.paths("tests", "enrichment", "agreement")
    return Section("clinical", "Clinical variables", clinical_blocks(results, folder), files)


def clinical_blocks(results: Results, folder: Folder) -> list[Block]:
    profile: dict[tuple, Row] = {}
    rows = folder.rows("enrichment")
    telling = {
        (r["variable"], r["level"]) for r in rows if r["share"] is None or r["share"] >= RARE
    }
    for row in rows:
        if (name := (row["variable"], row["level"])) not in telling:
            continue
        profile.setdefault(name, {"variable": name[0], "level": name[1]})[row["cluster"]] = row
    columns: list[tuple[str, Column | str]] = [
        ("Variable", "variable"),
        ("Level", lambda row: row["level"] or "median"),
    ]
    columns += [(f"Cluster {n}", _share(n)) for n in folder.counts("clusters", "cluster")]
    tests = [row for row in folder.rows("tests") if row["test"] != "logrank"]
    return [
        _tests("Do the clusters differ?", tests),
        table(
            "What each cluster is made of",
            list(profile.values()),
            columns,
            "Red is more than in the other clusters, and blue is less. Bold has a false discovery "
            f"rate under 5%. Levels below {percent(RARE)} in every cluster are left out.",
        ),
    ]


def _share(cluster: int) -> Column:
    def cell(row: dict) -> Cell | None:
        if (own := row.get(cluster)) is None:
            return None
        text = number(own["median"]) if own["share"] is None else percent(own["share"])
        shade = min(max((own["residual"] or 0) / 8, -1), 1)
        return Cell(text, shade=shade, strong=own["fdr"] < 0.05, numeric=True)

    return cell


def risk(results: Results) -> Section:
    folder = results.top / "risk"
    concordance = table(
        "Concordance on held-out patients",
        folder.rows("concordance"),
        {
            "Model": lambda row: MODELS[row["model"]],
            "Concordance": shown("concordance", lambda value: decimal(value, 3)),
            "Permutation p": p_column("p_permutation", marked=True, bounded=True),
            "Note": "note",
        },
        "Unlike the clusters, the risk groups are learned from survival. Each patient's group "
        "comes from models that did not see that patient.",
    )
    blocks = [concordance, *survival_blocks(results, folder)] if concordance else []
    return Section("risk", "Risk groups", blocks, folder.paths("groups", "concordance", "tests"))
