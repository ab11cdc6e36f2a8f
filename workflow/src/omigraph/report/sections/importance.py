"""What a classifier draws on: views, features and regions."""

from omigraph.report.blocks import (
    Block,
    Column,
    Section,
    bar,
    coloured,
    p_column,
    ranged,
    shown,
    table,
)
from omigraph.report.results import Folder, Results
from omigraph.report.sections.clinical import table_one
from omigraph.report.sections.described import Described
from omigraph.report.sections.markers import marker_blocks
from omigraph.report.words import percent, points

FEATURES_PER_VIEW = 5
SHOWN_REGIONS = 10
ANALYSES = ("view_ablation", "view_subsets", "graph_types", "regions", "region_models")
_SCORE = ranged(["balanced_accuracy", "low", "high"])


def importance(results: Results, folder: Folder) -> Section:
    described = Described.classes(results)
    features = table(
        "How steadily the best features are chosen",
        [
            row
            for row in results.top.rows("classify/features")
            if row["rank"] <= FEATURES_PER_VIEW and row["higher_in"] and row["selection_frequency"]
        ],
        {
            "View": "view",
            "Feature": "feature",
            "Highest in": coloured("higher_in", results.classes),
            "Among the best in": bar("selection_frequency", lambda f: f"{percent(f)} of folds"),
        },
        "By analysis of variance within each training set, one feature at a time.",
        folded=True,
    )
    blocks = [block for own in results.classifiers for block in _analyses(own)]
    files = [*folder.paths("view_weights"), *results.top.paths("classify/features")]
    files += [path for own in results.classifiers for path in own.paths(*ANALYSES)]
    files += described.folder.paths("markers", "table1")
    summary = f"The views and features that tell the classes of {results.label} apart."
    one = table_one(described.folder, [], results.top.rows("qc/associations"), results.classes)
    blocks = [_weights(folder), *blocks, *marker_blocks(described), features, one]
    return Section("Class markers", [], blocks, files, summary)


def _weights(folder: Folder) -> Block:
    rows = folder.rows("view_weights")
    weight = ranged(["weight", "fold_low", "fold_high"])
    columns: dict[str, Column | str] = {"View": "view", "Weight (middle 90% of folds)": weight}
    return table(f"View weights of {folder.title}", rows if len(rows) > 1 else [], columns)


def _analyses(folder: Folder) -> list[Block]:
    loss = ranged(["loss", "loss_low", "loss_high"], points, lambda value: 0.3 + 2 * value, 0)
    difference = {"Difference in % points": shown("difference", points), "p": p_column("p")}
    return [
        table(
            f"Balanced accuracy that {folder.title} loses without a view",
            folder.rows("view_ablation"),
            {"View left out": "view", "% points lost (95% interval)": loss, "p": p_column("p")},
            "A useful view may cost nothing, if another holds the same information.",
        ),
        table(
            f"{folder.title} on single views and pairs, against all views",
            folder.rows("view_subsets"),
            {"Views": "views", "Balanced accuracy": _SCORE, **difference},
        ),
        table(
            f"{folder.title} on disconnected and on connected graphs",
            folder.rows("graph_types"),
            {
                "Views": "views",
                "Disconnected": _SCORE,
                "Connected": shown("connected", percent),
                **difference,
            },
        ),
        table(
            f"The best regions for {folder.title}",
            folder.rows("regions")[:SHOWN_REGIONS],
            {
                "View": "view",
                "Region": "region",
                "Features": "features",
                "Balanced accuracy": shown("balanced_accuracy", percent),
                "Chosen in": bar("selection_frequency", lambda f: f"{percent(f)} of folds"),
            },
            "Scored within the training samples. The best of many scores is optimistic.",
        ),
        table(
            "Models of the best regions, on samples that their choice never saw",
            folder.rows("region_models"),
            {"Model": "model", "Balanced accuracy": _SCORE, **difference},
        ),
    ]
