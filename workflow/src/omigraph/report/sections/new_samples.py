"""Samples that a model was applied to: a second cohort, or a dataset with a saved model."""

from copy import copy
from dataclasses import replace

from omigraph.plots.classification import calibration_curve
from omigraph.report.blocks import (
    Block,
    Column,
    Section,
    coloured,
    p_column,
    picture,
    ranged,
    shown,
    table,
)
from omigraph.report.findings import second_cohort
from omigraph.report.findings.base import Finding
from omigraph.report.findings.classes import predictions
from omigraph.report.findings.survival import survival
from omigraph.report.results import Folder, Results, Row
from omigraph.report.sections.classes import confusion
from omigraph.report.sections.clinical import clinical_blocks
from omigraph.report.sections.quality import cohort
from omigraph.report.sections.survival import curves, survival_blocks
from omigraph.report.words import number, percent


def new_samples(results: Results) -> Section:
    if not results.settings.get("new_samples"):
        return _saved_model(results)
    new, keys = results.top / "new_samples", {**results.settings, **results.settings["new_samples"]}
    calls = [(new / "classify", "predictions"), *((f, "clusters") for f in results.assigned[:1])]
    tested = (found for own in calls if (found := list(second_cohort.doubts(*own))))
    section = Section("Second cohort", next(tested, []), [], new.paths("qc/overlap"))
    _add_classes(section, results, new / "classify", keys)
    for folder in results.assigned[:1]:
        _add_subtypes(section, results, folder, keys)
    section.findings += second_cohort.comparability(new / "qc")
    section.blocks += [_overlap(new / "qc"), *cohort(results, new / "qc")]
    return _with_headlines(section, "Second cohort")


def _saved_model(results: Results) -> Section:
    found = list(predictions(results.top, "predictions", results.classes, "sample"))
    for finding in found:
        finding.caveats.append("The calls come from a saved model, which this run did not test.")
    found += second_cohort.doubts(results.top, "predictions")
    section = Section("New samples", found, [], results.top.paths("predictions"))
    return _with_headlines(section, "Prediction")


def _with_headlines(section: Section, column: str) -> Section:
    for finding in section.findings:
        finding.column = column if finding.brief[0] else ""
    return section


def _add_classes(section: Section, results: Results, folder: Folder, keys: dict) -> None:
    saved = next((own for own in results.classifiers if own.method == "gssl"), None)
    scored = list(second_cohort.external_accuracy(results, folder, keys))
    called = list(predictions(folder, "predictions", results.classes, "new sample", saved))
    section.findings += _merged(scored, called, "Classes")
    section.files += folder.paths("predictions", "scores", "class_scores", "group_scores")
    if not scored:
        return
    caption = "In the second cohort. On the diagonal, a call is right as often as it says."
    by_group = table(
        f"Accuracy by {keys.get('group')} in the second cohort",
        folder.rows("group_scores") if results.sample_ids else [],  # A group may be a patient.
        {
            "Group": "group",
            "Seen in training": lambda row: "no" if row["unseen"] else "yes",
            "Samples": "samples",
            "Accuracy (95% interval)": ranged(["accuracy", "low", "high"]),
        },
        folded=True,
    )
    calibration = folder.figure("calibration"), caption, calibration_curve
    section.blocks += [
        confusion(results, folder, "What each class of the second cohort is called"),
        [picture(*calibration, folder.table("calibration"))],
        by_group,
    ]


def _add_subtypes(section: Section, results: Results, folder: Folder, keys: dict) -> None:
    groups, own = results.subtypes(folder), copy(results)
    own.unit = (keys.get("survival") or {}).get("unit")
    called = list(predictions(folder, "clusters", groups, "new sample"))
    section.findings += _merged([second_cohort.reproduction(folder, groups)], called, "Subtypes")
    for finding in survival(folder, groups, "Survival in the second cohort"):
        finding.brief = f"Survival: {finding.brief[0].lower()}", finding.brief[1]
        section.findings.append(finding)
    evidence = table(
        "Whether each subtype exists in the second cohort",
        folder.rows("reproducibility"),
        {
            "Subtype": coloured("cluster", groups),
            "Verdict": "verdict",
            "Samples": "samples",
            "Share (before)": _beside("share", "share_training"),
            "In-group (chance)": _beside("in_group_proportion", "expected"),
            "Corrected p": p_column("p", marked=True),
            "Profile correlation": shown("centroid_correlation"),
            "Markers that agree": shown("marker_agreement", percent),
        },
        "The share in brackets is that of the first cohort. "
        "The in-group proportion is how many of a subtype's samples have their most similar sample "
        "in the same subtype. The profiles are the subtype's mean values in the two cohorts. By "
        "chance, half of the markers would agree.",
    )
    first = curves(
        results, results.top / "subtype" / folder.method, groups, "First cohort: survival"
    )
    second = curves(own, folder, groups, "Second cohort: survival")
    beside = (
        replace(first, name=folder.figure("survival-first-cohort")) if first and second else None
    )
    section.blocks += [evidence, [beside, second], *survival_blocks(own, folder, groups)[1:]]
    section.blocks += clinical_blocks(folder, groups)
    section.files += folder.paths("clusters", "reproducibility", "tests")


def _merged(judged: list[Finding], called: list[Finding], subject: str) -> list[Finding]:
    """Where there is a verdict, only the calls' caveats join it: its table has the counts."""
    if not (judged and called) or called[0].tone == "warning":
        return [*called, *judged]
    judged[0].caveats += [f"{subject}: {caveat}" for caveat in called[0].caveats]
    return judged


def _beside(key: str, other: str) -> Column:
    return lambda row: f"{percent(row[key])} ({percent(row[other])})" if row["samples"] else None


def _overlap(qc: Folder) -> Block:
    def scale(ending: str) -> Column:
        def text(row: Row) -> str:
            centre, spread = (number(row[key + ending]) for key in ("centre", "spread"))
            return f"{centre} ± {spread} ({row['transform' + ending]})"

        return text

    return table(
        "The two cohorts' measurements",
        qc.rows("overlap"),
        {
            "View": "view",
            "Features in the first": "features_training",
            "In the second": "features",
            "Shared": "shared",
            "Alleles flipped": lambda row: row["flipped"] or None,
            "Typical feature in the first": scale("_training"),
            "In the second cohort": scale(""),
            "Filled in": shown("imputed", percent),
        },
        "A typical feature's mean and standard deviation follow the transform in brackets.",
    )
