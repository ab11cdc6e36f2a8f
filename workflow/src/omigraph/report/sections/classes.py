"""Classification: how good it is, and what it says of unlabelled and of new samples."""

from omigraph.report.blocks import (
    Block,
    Cell,
    Column,
    Section,
    bar,
    coloured,
    p_column,
    pictures,
    ranged,
    shown,
    table,
)
from omigraph.report.results import Folder, Results, Row
from omigraph.report.sections.outcomes import clinical_blocks, survival_blocks
from omigraph.report.sections.quality import cohort
from omigraph.report.words import percent, points

CURVES = {
    "learning_curve": "Accuracy with fewer labels, and its 95% interval.",
    "permutation": "The whole procedure, repeated on shuffled labels.",
}


def classification(results: Results, folder: Folder) -> Section:
    curves = pictures(
        (folder.figure("roc"), "ROC curves: each class against the rest."),
        (folder.figure("calibration"), "Calibration. On the diagonal, confidence is as stated."),
    )
    analyses = pictures(
        *(
            (own.figure(name), f"{own.title}. {caption}")
            for own in results.classifiers
            for name, caption in CURVES.items()
        )
    )
    doubts = table(
        "Given labels that the model doubts",
        folder.rows("doubts"),
        {
            "Sample": "sample",
            "Given": coloured("label", results.class_colours),
            "Predicted": coloured("predicted", results.class_colours),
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
    blocks = [_scores(results), _confusion(results, folder), curves, analyses, doubts, left_out]
    files = folder.paths("scores", "cv_predictions", "class_scores", "confusion", "doubts")
    return Section("classification", "Classification", blocks, files)


def _scores(results: Results) -> Block:
    rows = []
    for folder in results.classifiers:
        scores = {row["metric"]: row for row in folder.rows("scores")}
        row = results.top.row("classify/comparisons", method=folder.method) or {}
        values = {metric: score["value"] for metric, score in scores.items()}
        rows.append({**row, **values, **scores["balanced_accuracy"], "title": folder.title})
    return table(
        "Scores on samples whose labels were hidden",
        rows,
        {
            "Method": "title",
            "Balanced accuracy (95% interval)": ranged(
                ["value", "low", "high"], reference="chance"
            ),
            "Accuracy": shown("accuracy", percent),
            "Macro F1": shown("macro_f1"),
            "AUC": shown("auc"),
            "Points from the first": shown("difference", points),
            "p": p_column("p_adjusted", marked=True),
        },
        "The thin line marks chance. All methods share the same splits.",
    )


def _confusion(results: Results, folder: Folder) -> Block:
    shares = {(row["label"], row["predicted"]): row["share"] for row in folder.rows("confusion")}

    def share(predicted: str) -> Column:
        def cell(row: Row) -> Cell:
            value, right = shares[row["class"], predicted], row["class"] == predicted
            return Cell(
                percent(value), shade=-value if right else value, strong=right, numeric=True
            )

        return cell

    columns: list[tuple[str, Column | str]] = [
        ("Given class", coloured("class", results.class_colours)),
        ("Samples", "samples"),
        *((f"as {name}", share(name)) for name in folder.counts("confusion", "predicted")),
        ("AUC", shown("auc")),
    ]
    return table(f"What {folder.title} calls each class", folder.rows("class_scores"), columns)


def predictions(results: Results, folder: Folder) -> Section:
    blocks = [_calls(results, folder, "Predictions for the unlabelled samples")]
    return Section("predictions", "Predictions", blocks, folder.paths("predictions"))


def _calls(results: Results, folder: Folder, caption: str) -> Block:
    def predicted(row: Row) -> Cell:
        return Cell(row["predicted"] or "", swatch=results.class_colours.get(row["predicted"]))

    rows = sorted(folder.rows("predictions"), key=lambda row: row["confidence"] or 0)
    columns: dict[str, Column | str] = {
        "Sample": "sample",
        "Predicted": predicted,
        "Confidence": bar("confidence"),
        "Note": "note",
    }
    return table(f"{caption}, the least certain first", rows, columns, folded=len(rows) > 15)


def new_samples(results: Results) -> Section:
    top, new = results.top, results.top / "new_samples"
    blocks = cohort(new / "qc") if new.paths("qc/samples") else []
    files = [*top.paths("predictions"), *new.paths("classify/predictions")]
    blocks += [_calls(results, folder, "Predictions") for folder in (top, new / "classify")]
    for folder in results.assigned()[:1]:
        blocks += [*survival_blocks(results, folder), *clinical_blocks(results, folder)]
        files += folder.paths("clusters", "tests")
    return Section("new", "New samples", blocks, files)
