"""Findings about survival: between clusters, and between risk groups."""

from collections.abc import Iterator

from omigraph.report.findings.base import ALPHA, Finding, permutation_p
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, decimal, joined, number, p_phrase, percent, sentence

FEW_EVENTS = 30
FEWEST_AT_RISK = 3


def survival(results: Results, folder: Folder, section: str = "survival") -> Iterator[Finding]:
    """The log-rank test between the clusters, which leads with its permutation p."""
    if (test := folder.row("tests", test="logrank")) is None:
        return
    whose = "" if section == "survival" else " in the new samples"
    if test["p_permutation"] is None:
        lead = f"Survival could not be compared between the clusters{whose}."
        yield Finding(section, "nothing", lead, [sentence(test["note"])])
        return
    differs, p = test["p_permutation"] < ALPHA, f"permutation {permutation_p(test)}"
    lead = "Survival differs" if differs else "No difference in survival was shown"
    finding = Finding(
        section, "found" if differs else "nothing", f"{lead} between the clusters{whose} ({p})."
    )
    finding.details.append(
        f"This rests on {counted(test['events'], 'event')} in {counted(test['samples'], 'sample')}."
    )
    if differs:
        finding.details += _landmark(folder, "cluster", results.unit)
        _add_adjustment(finding, folder)
        if section == "survival":
            finding.caveats.append(
                "This is an association in one cohort. It shows no cause, and needs confirming in "
                "independent patients."
            )
    if test["events"] < FEW_EVENTS:
        finding.caveats.append("With so few events, the comparison is imprecise.")
    elif not differs:
        finding.caveats.append("That does not show that survival is the same.")
    if test["p_asymptotic"] < ALPHA and not differs:
        finding.caveats.append(
            f"The usual chi-square approximation gives {p_phrase(test['p_asymptotic'])}, but it "
            "overstates the evidence when groups are small."
        )
    if test["missing"]:
        finding.caveats.append(f"Survival is unknown for {counted(test['missing'], 'sample')}.")
    yield finding


def _landmark(folder: Folder, noun: str, unit: str | None) -> list[str]:
    """Survival at the last marked time that enough of every group reach. Medians rest on fewer."""
    at_risk = folder.table("at_risk").pivot(index="time", columns="cluster", values="at_risk")
    enough = (at_risk >= (at_risk.iloc[0] / 10).clip(lower=FEWEST_AT_RISK)).all(axis=1)
    if not (time := at_risk.index[enough].max()) > 0:
        return []
    curves = folder.table("survival_curves")
    alive = curves[curves["time"] <= time].groupby("cluster")["survival"].last()
    ends = (
        f"{percent(alive[group])} in {noun} {group}" for group in (alive.idxmin(), alive.idxmax())
    )
    when = f"{number(time)} {unit}" if unit else f"time {number(time)}"
    return [f"At {when}, survival ranges from {' to '.join(ends)}."]


def _add_adjustment(finding: Finding, folder: Folder) -> None:
    rows = folder.rows("hazard_ratios", model="adjusted")
    own = next((row for row in rows if row["variable"] == "cluster"), None)
    others = joined(dict.fromkeys(row["variable"] for row in rows if row["variable"] != "cluster"))
    if own is None:
        finding.caveats.append("It is not adjusted for clinical factors such as age or stage.")
    elif own["p_variable"] is None:
        finding.caveats.append("The model that adjusts for other factors could not be fitted.")
    elif own["p_variable"] < ALPHA:
        finding.details.append(
            f"The difference remains after adjusting for {others} (Cox model, "
            f"{p_phrase(own['p_variable'])})."
        )
    else:
        finding.caveats.append(
            f"After adjusting for {others}, the clusters add no clear information (Cox model, "
            f"{p_phrase(own['p_variable'])})."
        )


def risk(results: Results) -> Iterator[Finding]:
    """Whether the views predict survival in samples that the model did not see."""
    folder = results.top / "risk"
    models = {row["model"]: row for row in folder.rows("concordance")}
    if (views := models.get("views")) is None:
        return
    if views["p_permutation"] is None:
        yield Finding("risk", "nothing", "Risk could not be predicted.", [sentence(views["note"])])
        return
    found = views["p_permutation"] <= ALPHA
    verdict = "predict survival" if found else "predict survival no better than chance"
    lead = (
        f"The measurements {verdict} (concordance {decimal(views['concordance'])}, permutation "
        f"{permutation_p(views)})."
    )
    finding = Finding("risk", "found" if found else "nothing", lead)
    finding.details.append(
        "Concordance is how often, of two held-out patients, the one with the higher score has the "
        "earlier event; 0.50 is chance."
    )
    alone, both = (models.get(name, {}).get("concordance") for name in ("clinical", "both"))
    if alone is not None and both is not None:
        (finding.details if both > alone else finding.caveats).append(
            f"Clinical variables alone reach {decimal(alone)}, and {decimal(both)} with the "
            "measurements added."
        )
    if found:
        finding.details += _landmark(folder, "risk group", results.unit)
        finding.caveats.append("The score is validated only within this cohort.")
    else:
        finding.caveats.append("Do not use the risk groups.")
    yield finding
