"""Findings about survival: between subtypes, and between risk groups."""

from collections.abc import Iterator

from omigraph.report.findings.base import ALPHA, Finding, design_of, permutation_p
from omigraph.report.groups import RISK_GROUPS, Groups
from omigraph.report.results import Folder, Row
from omigraph.report.words import counted, decimal, p_phrase, percent, sentence

FEW_EVENTS = 30


def survival(folder: Folder, groups: Groups, outcome: str = "Survival") -> Iterator[Finding]:
    """The log-rank test between the subtypes, which leads with its permutation p."""
    if (test := folder.row("tests", test="logrank")) is None:
        return
    if test["p_permutation"] is None:
        lead = f"{outcome} could not be compared between the subtypes."
        yield Finding("nothing", lead, [sentence(test["note"])], brief=("Not testable", ""))
        return
    differs, p = test["p_permutation"] < ALPHA, permutation_p(test)
    events = counted(test["events"], "event")
    verdict = "differs" if differs else "was not shown to differ"
    finding = Finding(
        "found" if differs else "nothing",
        f"{outcome} {verdict} between the subtypes ({p}).",
        brief=("Differs" if differs else "No difference shown", f"{p}, {events}"),
    )
    finding.details += _at_fixed_time(folder, groups) if differs else []
    finding.details.append(f"The test rests on {basis(test)}.")
    if differs:
        _add_adjustment(finding, folder)
        finding.caveats.append("This is an association in one cohort, and shows no cause.")
    if test["events"] < FEW_EVENTS:
        finding.caveats.append("With so few events, the comparison is imprecise.")
    elif not differs:
        finding.caveats.append("A test that finds no difference does not show equal outcomes.")
    if test["p_asymptotic"] < ALPHA and not differs:
        finding.caveats.append(
            f"The textbook log-rank formula gives {p_phrase(test['p_asymptotic'])}, but it "
            "overstates the evidence when groups are small."
        )
    if test["repeats"]:
        further = counted(test["repeats"], "further sample")
        finding.details.append(f"Each patient counts once, which leaves out {further}.")
    if test["missing"]:
        finding.caveats.append(f"The outcome is unknown for {counted(test['missing'], 'patient')}.")
    yield finding
    for model in folder.rows("cox_models", loss_follows_clusters=True):
        lead = "The adjusted model leaves out more of some subtypes than of others."
        yield Finding("warning", lead, caveats=[model["note"]])


def over_levels(folder: Folder, reported: Finding) -> Iterator[Finding]:
    """Adds the test of the whole tree to the `reported` level's. If only it differs, it says so."""
    tests = [r for r in folder.rows("level_tests", test="logrank") if r["p_adjusted"] is not None]
    if len(tests) < 2:
        return
    best = min(tests, key=lambda row: row["p_adjusted"])
    p = f"{permutation_p(best, 'p_any_level')}, allowing for a search of all {len(tests)} levels"
    own = folder.rows("tests", test="logrank")[0]["p_permutation"]
    if best["p_any_level"] >= ALPHA:
        reported.details.append(f"Searching the whole tree adds no evidence ({p}).")
    elif own is None or own >= ALPHA:
        yield Finding("described", f"It does differ at the level of {best['k']} subtypes ({p}).")
    else:
        strongest = f"the evidence is strongest with {best['k']} subtypes"
        reported.details.append(f"In the whole tree, {strongest} ({p}).")
    run = folder.rows("run")[0]
    for row in (row for row in tests if run["k_given"] and row["k"] == run["k"]):
        fair = permutation_p(row, "p_adjusted")
        reported.caveats.append(f"If this level was picked for its survival, quote {fair}.")


def basis(model: Row) -> str:
    """What a model or a test rests on."""
    return f"{counted(model['events'], 'event')} in {counted(model['samples'], 'patient')}"


def _at_fixed_time(folder: Folder, groups: Groups) -> list[str]:
    """The worst and the best group at a time that all reach. Medians rest on fewer patients."""
    rows = [row for row in folder.rows("survival_at", lead=True) if row["survival"] is not None]
    rows.sort(key=lambda row: row["survival"])
    ends = [f"{percent(row['survival'])} ({groups.name(row['cluster'])})" for row in rows]
    if len(rows) < 2:
        return []
    return [f"At {rows[0]['label']}, survival ranges from {ends[0]} to {ends[-1]}."]


def _add_adjustment(finding: Finding, folder: Folder) -> None:
    if (model := folder.row("cox_models", model="adjusted")) is None:
        finding.caveats.append("It is not adjusted for clinical factors such as age or stage.")
        return
    if model["p"] is None:
        finding.caveats.append(f"It could not be adjusted for {model['covariates']}.")
        return
    adjusted = f"fter adjusting for {model['covariates']}"
    cox = f"(Cox model of {basis(model)}, {p_phrase(model['p'])})"
    if model["p"] < ALPHA:
        finding.details.append(f"The difference remains a{adjusted} {cox}.")
    else:
        finding.caveats.append(f"A{adjusted}, the subtypes add no clear information {cox}.")


def risk(folder: Folder) -> Iterator[Finding]:
    """Whether the measurements predict survival in patients whom the model did not see."""
    models = {row["model"]: row for row in folder.rows("concordance")}
    if (views := models.get("views")) is None:
        return
    finding = Finding("nothing", "Risk could not be predicted.", column="Survival")
    if views["p_permutation"] is None:
        finding.details, finding.brief = [sentence(views["note"])], ("No risk score", "")
        yield finding
        return
    score = f"concordance {decimal(views['concordance'])}, {permutation_p(views)}"
    finding.details.append(
        "Concordance is how often, of two patients whom the model did not see, the one with the "
        f"higher risk has the earlier event; 0.50 is chance. It rests on {basis(views)}."
    )
    design = models.get("design")
    if views["informative"]:
        finding.tone, finding.brief = "found", ("Risk can be predicted", score)
        finding.lead = f"The measurements predict survival ({score})."
        finding.details += _at_fixed_time(folder, RISK_GROUPS)
        finding.caveats.append("The score is validated only within this cohort.")
    else:
        beyond = f"beyond {design_of(design['variables'])}" if design else "better than chance"
        finding.lead = f"The measurements were not shown to predict survival {beyond} ({score})."
        finding.brief = "No risk score shown", score
        finding.caveats.append("Do not use the risk groups.")
    if design and design["concordance"] is not None:
        given = decimal(design["concordance"])
        finding.details.append(
            f"The study's design alone ({design_of(design['variables'])}) gives {given}."
        )
    alone, both = (models.get(name, {}).get("concordance") for name in ("clinical", "both"))
    if alone is not None and both is not None:
        (finding.details if both > alone else finding.caveats).append(
            f"A model of {models['clinical']['variables']} alone reaches {decimal(alone)}, and "
            f"{decimal(both)} with the measurements added."
        )
    yield finding
