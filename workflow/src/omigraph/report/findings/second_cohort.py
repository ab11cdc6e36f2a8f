"""Findings about a second cohort: what it shares with the first, and what holds up in it."""

from collections.abc import Iterator

from omigraph.report.findings.base import Finding
from omigraph.report.findings.classes import MISCALIBRATED
from omigraph.report.groups import Groups
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, joined, percent, share
from omigraph.statistics.reproducibility import NO, PARTLY, TOO_FEW, YES

NOTED_IMPUTATION = 0.05
SITE_SAMPLES = 10  # A smaller group is more likely one patient than a site.
_NOT_TESTED = {
    "label": "the calls could not be scored",
    "survival": "survival was not tested there",
    "clinical": "the subtypes were not tested against that",
    "group": "its samples count as independent",
}


def comparability(qc: Folder) -> Iterator[Finding]:
    """What the two cohorts share, and what the second lacks."""
    views = qc.rows("overlap")
    shared = [
        f"{v['shared']:,.0f} of the {v['features_training']:,} features of {v['view']}"
        for v in views
        if v["shared"]
    ]
    finding = Finding("described", "The models were trained on what both cohorts measured.")
    if shared:
        finding.details.append(f"The second cohort has {joined(shared)}.")
    if views[0]["rescaled"]:
        finding.caveats.append(
            "Each cohort was scaled by its own statistics, which assumes a like mix of patients."
        )
    if repeated := max(view["shared_ids"] for view in views):
        finding.caveats.append(
            f"{counted(repeated, 'sample id')} occur in both cohorts. If those are the same "
            "patients, the second cohort is no independent test."
        )
    yield finding
    for role, consequence in _NOT_TESTED.items():
        if absent := [row["variable"] for row in qc.rows("columns", role=role, present=False)]:
            yield Finding(
                "described", f"The second cohort lacks {joined(absent, 6)}, so {consequence}."
            )


def doubts(folder: Folder, table: str) -> Iterator[Finding]:
    """Warnings about the values behind a table of calls."""
    calls = folder.table(table)
    if not len(calls):
        return
    if seen := int(calls["note"].fillna("").str.contains("also a training sample").sum()):
        yield Finding(
            "warning",
            f"{share(seen, len(calls))} new samples are training samples, and so no independent "
            "test.",
            caveats=["They count in neither the accuracy nor the subtypes' reproduction."],
            brief=("Not independent", f"{seen:,} were in training"),
        )
    if other := int(calls["note"].fillna("").str.contains("other units").sum()):
        yield Finding(
            "warning",
            f"{share(other, len(calls))} new samples seem to be in other units than the training "
            "samples: do not rely on their calls.",
            caveats=["Give the view its own `transform`, or set `rescale: true`."],
            brief=("Other units?", f"in {counted(other, 'sample')}")
            if 2 * other > len(calls)
            else ("", ""),
        )
    if (imputed := calls["imputed"].mean()) >= NOTED_IMPUTATION:
        yield Finding(
            "warning",
            f"{percent(imputed)} of the new samples' values were not measured, but filled in from "
            "the training samples.",
            ["Where a sample lacks over a fifth of them, its confidence is lowered to match."],
        )


def external_accuracy(results: Results, folder: Folder, keys: dict) -> Iterator[Finding]:
    """The calls against the second cohort's own labels."""
    scores = {row["metric"]: row for row in folder.rows("scores")}
    if not scores:
        return
    classes = folder.rows("class_scores")
    # With one class there is nothing to balance, and no guess to beat.
    score, single = scores["balanced_accuracy"], len(classes) == 1
    value, interval = (
        percent(score["value"]),
        f"{percent(score['low'])} to {percent(score['high'])}",
    )
    samples = counted(sum(row["samples"] for row in classes), "sample")
    finding = Finding(
        "found",
        f"In the second cohort, the calls match {keys['label']} with {value} balanced accuracy "
        f"(95% interval {interval}; chance is {percent(score['chance'])}).",
        [
            f"The calls were scored on {samples} whose labels no model saw; "
            f"{percent(scores['accuracy']['value'])} of them were called rightly."
        ],
        brief=(f"{results.label}: {value}", "balanced accuracy there"),
    )
    if single:
        finding.tone, finding.brief = "described", (f"{value} found", "of a single class")
        finding.lead = f"The second cohort has only {classes[0]['class']}; {value} were called so."
    elif score["low"] <= score["chance"]:
        finding.tone, finding.brief = "nothing", (f"{results.label}: not shown", f"{value} there")
        finding.lead = (
            f"In the second cohort, the calls were not shown to match {keys['label']} better than "
            f"chance (balanced accuracy {value}, {interval}; chance {percent(score['chance'])})."
        )
    unseen = folder.rows("group_scores", unseen=True)
    if len(sites := [row["accuracy"] for row in unseen if row["samples"] >= SITE_SAMPLES]) > 1:
        finding.details.append(
            f"In the {len(sites)} groups by {keys['group']} that training never saw and that are "
            f"large enough to score, the accuracy runs from {percent(min(sites))} to "
            f"{percent(max(sites))}."
        )
    if unknown := [row["class"] for row in classes if row["class"] not in results.classes.colours]:
        finding.lead += f" The model has no class {joined(unknown)}: those count as errors."
    if (scores["calibration_error"]["value"] or 0) > MISCALIBRATED:
        finding.caveats.append("In this cohort, the stated confidence was a poor guide.")
    yield finding


def reproduction(folder: Folder, groups: Groups) -> Finding:
    """Which subtypes exist in the second cohort."""
    rows = folder.rows("reproducibility")
    by_verdict = {
        v: [r["cluster"] for r in rows if r["verdict"] == v] for v in (YES, PARTLY, NO, TOO_FEW)
    }
    whole, partly = len(by_verdict[YES]), len(by_verdict[PARTLY])
    lead = f"{whole} of {counted(len(rows), 'subtype')} reproduce{'s' * (whole == 1)}"
    in_part = f"{partly} in part" if partly else ""
    finding = Finding(
        "found" if whole else "nothing",
        f"{lead} in the second cohort{in_part and f', and {in_part}'}.",
        brief=(lead, in_part),
    )
    wording = {
        YES: "found again, with the same markers",
        PARTLY: "the markers go together again, but less distinctly than in the first cohort",
        NO: "not found again, though some samples may be assigned to it",
        TOO_FEW: "too few samples in it, or outside it, to judge",
    }
    finding.details += [
        f"{groups.listed(clusters)}: {wording[verdict]}."
        for verdict, clusters in by_verdict.items()
        if clusters
    ]
    return finding
