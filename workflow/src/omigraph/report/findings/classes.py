"""Findings about classification: how good it is, and what it says of unlabelled samples."""

from collections.abc import Iterator

from omigraph.report.descriptions import describe
from omigraph.report.findings.base import ALPHA, Finding
from omigraph.report.results import Folder, Results
from omigraph.report.words import counted, joined, named, p_phrase, percent

UNSURE = 0.7
MISCALIBRATED = 0.1


def beats_chance(folder: Folder) -> bool:
    """Its interval lies above chance, and any test on shuffled labels agrees."""
    score = folder.rows("scores", metric="balanced_accuracy")[0]
    shuffled = folder.row("permutation")
    return score["low"] > score["chance"] and (shuffled is None or shuffled["p"] <= ALPHA)


def accuracy(results: Results, folder: Folder) -> Finding:
    """The first classifier's held-out score, against chance and against the other methods."""
    score, label = folder.rows("scores", metric="balanced_accuracy")[0], results.settings["label"]
    classes, useful = folder.rows("class_scores"), beats_chance(folder)
    value, chance = percent(score["value"]), percent(score["chance"])
    lead = f"{folder.title} predicts {label} with {value} balanced accuracy (chance is {chance})."
    if not useful:
        lead = (
            f"{folder.title} predicts {label} no better than chance (balanced accuracy {value}, "
            f"chance {chance})."
        )
    finding = Finding("classification", "found" if useful else "warning", lead)
    how = "on a test set" if results.settings.get("split") else "by cross-validation"
    finding.details += [
        f"That is the share of a class that is recognised, averaged over "
        f"{counted(len(classes), 'class', 'classes')} (95% interval {percent(score['low'])} to "
        f"{percent(score['high'])}). It was measured {how}, on "
        f"{counted(sum(row['samples'] for row in classes), 'sample')} whose labels were hidden "
        f"from the model. The method is {describe(folder.method).origin}."
    ]
    if shuffled := folder.row("permutation"):
        bound = shuffled["p"] < 1.5 / len(folder.table("permutation"))
        finding.details.append(f"Against shuffled labels, {p_phrase(shuffled['p'], bound)}.")
    _add_rivals(finding, results)
    if useful:
        _add_weaknesses(finding, results, folder)
    return finding


def _add_rivals(finding: Finding, results: Results) -> None:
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
        each = (f"{row['class']} ({percent(row['recall'])} recognised)" for row in missed)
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
    folder: Folder, table: str, section: str, noun: str, validated: Folder | None
) -> Iterator[Finding]:
    """What the samples of a table of predictions or assignments were called.

    `validated` holds the scores of the classifier behind them, if this run has them.
    """
    calls = folder.table(table)
    if not len(calls):
        return
    column, kind = ("cluster", "cluster") if table == "clusters" else ("predicted", "class")
    counts = folder.counts(table, column)
    called = sum(counts.values())
    lead = f"{counted(called, noun)} {'was' if called == 1 else 'were'} assigned to a {kind}."
    finding = Finding(section, "found", lead)
    if counts:
        each = (
            f"{count:,} to {f'cluster {name:.0f}' if kind == 'cluster' else name}"
            for name, count in counts.items()
        )
        finding.details.append(f"{joined(each)}.")
    if validated and not beats_chance(validated):
        finding.tone = "warning"
        finding.lead = f"Do not rely on the predictions for the {counted(called, noun)}."
        finding.caveats.append("The classifier behind them did no better than chance.")
    elif validated and _calibration_error(validated) > MISCALIBRATED:
        finding.caveats.append("In validation, the stated confidence was a poor guide.")
    faults = {
        f"assigned with a confidence under {percent(UNSURE)}": (calls["confidence"] < UNSURE).sum(),
        "unlike the training data, and so unreliable": sum(calls.get("unlike_training", [])),
        "not assigned": len(calls) - called,
    }
    finding.caveats += [
        f"{count:,} {'is' if count == 1 else 'are'} {fault}."
        for fault, count in faults.items()
        if count
    ]
    yield finding


def _calibration_error(folder: Folder) -> float:
    return folder.rows("scores", metric="calibration_error")[0]["value"] or 0
