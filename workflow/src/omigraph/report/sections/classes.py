"""Classification: how good it is, and what it says of unlabelled samples."""

from omigraph.plots import classification as plots
from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Picture,
    Section,
    bar,
    coloured,
    p_column,
    picture,
    ranged,
    shown,
    table,
)
from omigraph.report.findings.classes import accuracy, predictions, prior, stratification
from omigraph.report.results import Folder, Results, Row
from omigraph.report.words import percent, points


def classification(results: Results, folder: Folder) -> Section:
    classes = results.classes
    found = [
        accuracy(results, folder),
        *stratification(results),
        *predictions(folder, "predictions", classes, "unlabelled sample", folder),
    ]
    roc, calibration = (
        "ROC curves: each class against the rest.",
        "On the diagonal, a call is right as often as its confidence says.",
    )
    curves = [
        picture(folder.figure("roc"), roc, plots.roc_curves, folder.table("roc"), classes.colours),
        picture(
            folder.figure("calibration"),
            calibration,
            plots.calibration_curve,
            folder.table("calibration"),
        ),
        *(figure for own in results.classifiers for figure in _analyses(own)),
    ]
    groups = table(
        f"Accuracy in each unseen {results.settings.get('group')}",
        folder.rows("group_scores") if results.sample_ids else [],  # A group may be a patient.
        {
            "Group": "group",
            "Samples": "samples",
            "Accuracy (95% interval)": ranged(["accuracy", "low", "high"]),
        },
        folded=True,
    )
    doubts = table(
        "Given labels that the model doubts",
        folder.rows("doubts"),
        {
            "Sample": "sample",
            "Given": coloured("label", classes),
            "Predicted": coloured("predicted", classes),
            "Confidence": bar("confidence"),
        },
        folded=True,
    )
    left_out = table(
        "Samples that the score leaves out",
        folder.rows("left_out"),
        {"Sample": "sample", "Label": "label", "Reason": "reason"},
        folded=True,
    )
    called = confusion(results, folder, f"What {folder.title} calls each class")
    blocks = [_scores(results), called, curves, groups, doubts, left_out]
    files = folder.paths("predictions", "scores", "verdict", "cv_predictions", "class_scores")
    return Section("Classification", found, list(blocks), files, open=not results.clusterings)


def _analyses(folder: Folder) -> list[Picture | None]:
    chance = folder.rows("scores", metric="balanced_accuracy")[0]["chance"]
    drawn: dict[str, tuple] = {
        "learning_curve": ("with fewer labels, and its 95% interval", plots.learning_curve, chance),
        "permutation": ("on shuffled labels", plots.shuffled_scores),
    }
    return [
        picture(folder.figure(name), f"{folder.title} {about}.", plot, folder.table(name), *more)
        for name, (about, plot, *more) in drawn.items()
    ]


def _scores(results: Results) -> Block:
    rows = []
    for folder in results.classifiers:
        scores = {row["metric"]: row for row in folder.rows("scores")}
        row = results.top.row("classify/comparisons", method=folder.method) or {}
        values = {metric: score["value"] for metric, score in scores.items()}
        rows.append({**row, **values, **scores["balanced_accuracy"], "title": folder.title})
    balanced = ranged(["value", "low", "high"], reference="chance")
    return table(
        "Scores on samples whose labels were hidden",
        rows,
        {
            "Method": "title",
            "Balanced accuracy (95% interval)": balanced,
            "Accuracy": shown("accuracy", percent),
            "AUC": shown("auc"),
            f"Difference from {rows[0]['title']}, in % points": shown("difference", points),
            "p": p_column("p_adjusted", marked=True),
        },
    )


def confusion(results: Results, folder: Folder, caption: str) -> Block:
    """Of a method's folder, or of a second cohort's, whose calls are the default method's."""
    method = folder if folder in results.classifiers else results.top / "classify/gssl"
    cells = {(row["label"], row["predicted"]): row for row in folder.rows("confusion")}

    def called(predicted: str) -> Column:
        def cell(row: Row) -> Cell:
            own, right = cells[row["class"], predicted], row["class"] == predicted
            shade = -own["share"] if right else own["share"]
            return Cell(percent(own["share"]), shade=shade, strong=right, numeric=True)

        return cell

    columns: list[tuple[str, Column | str]] = [
        ("Given class", coloured("class", results.classes)),
        ("Samples", "samples"),
        *((f"Called {name}", called(name)) for name in folder.counts("confusion", "predicted")),
        ("Precision", shown("precision", percent)),
        ("AUC", shown("auc")),
    ]
    note = (
        "Shares are of the row's samples, and the bold one is the sensitivity. Precision is how "
        f"often a call of that class is right in this cohort. {prior(results, method)}"
    )
    return table(caption, folder.rows("class_scores"), columns, note)
