"""Findings about classification: how good it is, and what it says of unlabelled samples."""

from collections.abc import Iterator

from omigraph.report.findings.base import ALPHA, Finding, design_of
from omigraph.report.groups import Groups
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, joined, named, p_phrase, percent

UNSURE = 0.7
MISCALIBRATED = 0.1
PRIORS = {
    "balanced": "every class is equally likely beforehand",
    "observed": "the classes are as common as among the labelled samples",
}


def informative(folder: Folder) -> bool:
    """Whether the measurements predict beyond chance, and beyond what the design alone tells."""
    return bool(folder.rows("verdict")[0]["informative"])


def accuracy(results: Results, folder: Folder) -> Finding:
    """The first classifier's held-out score, against chance, the design and the other methods."""
    score, label = folder.rows("scores", metric="balanced_accuracy")[0], results.label
    verdict, classes = folder.rows("verdict")[0], folder.rows("class_scores")
    value, chance = percent(score["value"]), percent(score["chance"])
    design, alone = design_of(verdict["design"]), percent(verdict["design_only"])
    finding = Finding("found", "", column="Prediction")
    if verdict["informative"]:
        against = f"the study's design alone gives {alone}" if design else f"chance is {chance}"
        finding.lead = (
            f"{folder.title} predicts {label} with {value} balanced accuracy ({against})."
        )
        baseline = f"design alone {alone}" if design else f"chance {chance}"
        finding.brief = f"{label}: {value}", f"balanced accuracy; {baseline}"
    elif verdict["reason"] == "design":
        finding.tone = "warning"
        finding.lead = (
            f"The measurements were not shown to tell {label} beyond the study's design "
            f"({design}), which alone gives {alone} balanced accuracy."
        )
        finding.brief = f"{label}: design only", f"{alone} from {design}"
        finding.caveats.append(f"The {value} of {folder.title} is no credit to the measurements.")
    else:
        finding.tone = "nothing"
        finding.lead = (
            f"{folder.title} was not shown to tell {label} better than chance (balanced accuracy "
            f"{value}, chance {chance})."
        )
        finding.brief = f"{label}: not shown", f"{value}; chance is {chance}"
    fixed = results.top.row("classify/design", scheme="fixed split")
    how = "on a test set" if fixed else "by cross-validation"
    finding.details.append(
        "Balanced accuracy is the share of a class that is recognised, averaged over the "
        f"{counted(len(classes), 'class', 'classes')}. It is {value} (95% interval "
        f"{percent(score['low'])} to {percent(score['high'])}), measured {how} on "
        f"{counted(sum(row['samples'] for row in classes), 'sample')} whose labels were hidden "
        "from the model."
    )
    if design and verdict["informative"]:
        finding.details.append(f"Knowing only {design} gives {alone}.")
    if shuffled := folder.row("permutation"):
        bound = shuffled["p"] < 1.5 / len(folder.table("permutation"))
        finding.details.append(f"Against shuffled labels, {p_phrase(shuffled['p'], bound)}.")
    if verdict["informative"]:
        _add_baselines(finding, results)
        _add_weaknesses(finding, results, folder)
    return finding


def stratification(results: Results) -> Iterator[Finding]:
    """A warning for each view of genotypes in which the classes differ in ancestry."""
    for row in results.top.rows("classify/stratification", flagged=True):
        yield Finding(
            "warning",
            f"The classes differ in ancestry, which {row['view']} can reveal without any bearing "
            f"on {results.label}.",
            [
                f"Ancestry explains {percent(row['variance_explained'])} of the label "
                f"({p_phrase(row['p'])})."
            ],
            ["The accuracy and the top variants may reflect ancestry. Adjust with `ancestry: 10`."],
            "Prediction",
            ("Classes differ in ancestry", "not adjusted for"),
        )


def _add_baselines(finding: Finding, results: Results) -> None:
    verdicts: dict[str, list[str]] = {"better": [], "worse": [], "alike": []}
    for folder in results.classifiers[1:]:
        for row in results.top.rows("classify/comparisons", method=folder.method):
            clear = row["p_adjusted"] is not None and row["p_adjusted"] < ALPHA
            verdict = ("better" if row["difference"] > 0 else "worse") if clear else "alike"
            verdicts[verdict].append(f"{folder.title} ({percent(row['balanced_accuracy'])})")
    if verdicts["worse"]:
        finding.details.append(f"It did better than {joined(verdicts['worse'])}.")
    if verdicts["alike"]:
        finding.details.append(f"It did not clearly differ from {joined(verdicts['alike'])}.")
    if verdicts["better"]:
        finding.caveats.append(f"{joined(verdicts['better'])} did better.")


def _add_weaknesses(finding: Finding, results: Results, folder: Folder) -> None:
    missed = [row for row in folder.rows("class_scores") if row["recall"] < 0.5]
    if missed:
        each = (f"{r['class']} ({percent(r['recall'])} of {r['samples']:,} found)" for r in missed)
        finding.caveats.append(f"It misses most samples of {named('class', each, 'classes')}.")
    if left_out := len(folder.table("left_out")):
        finding.caveats.append(f"The score leaves out {counted(left_out, 'sample')}.")
    if linked := [row["variable"] for row in results.top.rows("qc/associations", significant=True)]:
        finding.caveats.append(
            f"The classes also differ in {joined(linked, 5)}, which may account for part of the "
            "accuracy."
        )
    if doubts := len(folder.table("doubts")):
        finding.caveats.append(
            f"It confidently contradicts {counted(doubts, 'given label')}, worth a second look."
        )
    finding.caveats.append("Accuracy is often lower in another cohort or laboratory.")


def predictions(
    folder: Folder, table: str, groups: Groups, noun: str, validated: Folder | None = None
) -> Iterator[Finding]:
    """What the samples of a table of predictions or assignments were called.

    `validated` holds the scores of the classifier behind them, if this run has them.
    """
    calls = folder.table(table)
    if not len(calls):
        return
    column, kind = ("cluster", "subtype") if table == "clusters" else ("predicted", "class")
    counts = folder.counts(table, column)
    called = sum(counts.values())
    lead = f"{counted(called, noun)} {'was' if called == 1 else 'were'} assigned to a {kind}."
    finding = Finding("described", lead, brief=(f"{called:,} assigned", f"to a {kind}"))
    if counts:
        each = (f"{count:,} to {groups.name(group)}" for group, count in counts.items())
        finding.details.append(f"Of the {noun}s, it assigns {joined(each)}.")
    if validated and not informative(validated):
        finding.tone, finding.brief = "warning", ("Unreliable calls", "the classifier failed")
        finding.lead = f"Do not rely on the predictions for the {counted(called, noun)}."
    elif validated and _calibration_error(validated) > MISCALIBRATED:
        finding.caveats.append("In validation, the stated confidence was a poor guide.")
    faults = {
        f"assigned with a confidence under {percent(UNSURE)}": (calls["confidence"] < UNSURE).sum(),
        "unlike the training data, and so unreliable": sum(calls.get("unlike_training", [])),
        "not assigned": len(calls) - called,
    }
    finding.caveats += [
        f"{counted(count, noun)} {'is' if count == 1 else 'are'} {fault}."
        for fault, count in faults.items()
        if count
    ]
    yield finding


def prior(results: Results, folder: Folder) -> str:
    """The assumption behind a method's calls and probabilities, if it has one."""
    if "priors" not in folder.entry.settings:
        return ""
    assumed = PRIORS[results.top.rows("classify/design")[0]["prior"]]
    return f"The call is the most probable class, assuming that {assumed}."


def _calibration_error(folder: Folder) -> float:
    return folder.rows("scores", metric="calibration_error")[0]["value"] or 0
