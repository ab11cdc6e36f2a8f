"""Figs. S3 and 7: each brain region alone, the best 14, and what they add.

As in the paper, 100 of 184 subjects choose the regions. The models are trained on those too and
scored on the rest, which neither the choice nor a fit has seen.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from omigraph.classify.analyses.regions import regions
from omigraph.classify.study import Study
from omigraph.classify.uncertainty import summary
from omigraph.classify.validation import Experiment
from omigraph.paper.claims import Claim
from omigraph.paper.figures import publish
from omigraph.paper.gssl.cohort import Cohort
from omigraph.paper.gssl.drawing import OUR_DEFAULT
from omigraph.paper.gssl.toys import DEFAULT, PUBLISHED
from omigraph.plots.style import INK, PALE, PALETTE, short
from omigraph.preprocessing.prepared import Prepared
from omigraph.randomness import generator

BEST = 14
# The paper's regions, as AAL names them. It does not say which parts of the cerebellum.
REPORTED = re.compile(
    r"(Frontal_Sup(_2)?|Parietal_Inf|Temporal_(Mid|Inf))_L|(Thalamus|Putamen)_R"
    r"|(Cingul(um|ate)_Post|Temporal_Sup)_[LR]|Cerebel.*"
)
ALONE, WITH_OTHERS = "best regions", "best regions and the other views"


def reproduce(cohort: Cohort, folder: Path, seed: int) -> list[Claim]:
    """Scores are balanced accuracies, in percent."""
    study = _study(cohort.labels, seed)
    study.check(f"Dataset {cohort.name!r}")
    table, ours = _measure(PUBLISHED, cohort, study)
    default_table, default = _measure(DEFAULT, cohort, study)
    table = table.join(default_table["balanced_accuracy"].rename("default"))
    if cohort.planted:
        table["planted"] = table["region"].isin(cohort.planted)
    _draw_scores(table, cohort, folder / "figS3")
    _draw_brain(table[table["chosen"]], cohort, folder / "fig7")

    def gain(text: str, model: str, baseline: str) -> Claim:
        wording = "{:.1f}% against {:.1f}%"
        measured, beside = (wording.format(s[model], s[baseline]) for s in (ours, default))
        holds, rule = bool(ours[model] > ours[baseline]), "higher on the test subjects"
        return Claim(text, "higher", measured, cohort.data, holds, beside, rule)

    def level(text: str, model: str, published: float) -> Claim:
        holds, rule = bool(ours[f"{model} high"] >= published), "our 95% interval reaches it"
        measured, beside = f"{ours[model]:.1f}%", f"{default[model]:.1f}%"
        claim = Claim(text, f"{published}%", measured, cohort.data, holds, beside, rule)
        return cohort.about_schizophrenia(claim)

    known, kind = (
        (set(cohort.planted), "planted")
        if cohort.planted
        else (set(filter(REPORTED.fullmatch, table["region"])), "among the paper's")
    )
    found, beside = (t.loc[t["chosen"], "region"].isin(known).sum() for t in (table, default_table))
    which = Claim(
        "The 14 best regions are in the frontal, parietal, cingulate and temporal cortex, "
        "thalamus, putamen and cerebellum (Fig. 7)",
        "14 named regions",
        f"{found} of the {table['chosen'].sum()} chosen are {kind}",
        cohort.data,
        bool(2 * found > BEST) if known else None,
        f"{beside} are {kind}",
        "more than half agree, by their names in the AAL atlas",
    )
    return [
        gain("The 14 best regions beat the whole fMRI", ALONE, "fmri"),
        gain("With the other views too, they beat the whole fMRI", WITH_OTHERS, "all views"),
        level("The accuracy of the 14 best regions", ALONE, 72.5),
        level("The accuracy of those regions with SNPs and methylation", WITH_OTHERS, 86.11),
        cohort.about_schizophrenia(which),
    ]


def _study(labels: pd.Series, seed: int) -> Study:
    """50 of each class train, or five eighths of the smaller class if that is fewer."""
    shuffled = labels.dropna().sample(frac=1, random_state=generator(seed, "region subjects"))
    each = min(50, round(shuffled.value_counts().min() * 5 / 8))
    train = shuffled.groupby(shuffled).cumcount() < each
    return Study.of(labels, None, train.map({True: "train", False: "test"}), seed=seed)


def _measure(method: str, cohort: Cohort, study: Study) -> tuple[pd.DataFrame, dict[str, float]]:
    fmri, pool = cohort.view("fmri"), cohort.filtered if method == DEFAULT else cohort.views
    views = [fmri, *(replace(view, groups={}) for view in pool if view.name != "fmri")]
    experiment = Experiment(method, views, {"best_regions": BEST}, study)
    tables = regions(experiment)
    models = tables["region_models"].set_index("model")
    scores = {**models["balanced_accuracy"], **models["high"].add_suffix(" high")}
    scores["fmri"] = summary(experiment.held_out(views=[fmri]), study)["balanced_accuracy"]
    table = tables["regions"].assign(chosen=lambda t: t.pop("selection_frequency") > 0)
    table["balanced_accuracy"] *= 100
    return table, {model: 100 * score for model, score in scores.items()}


def _draw_scores(table: pd.DataFrame, cohort: Cohort, stem: Path) -> None:
    figure = Figure(figsize=(11, 8))
    thirds = np.array_split(np.arange(len(table)), min(3, len(table)))
    for axes, rows in zip(figure.subplots(1, len(thirds), squeeze=False)[0], thirds, strict=True):
        part = table.iloc[rows]
        axes.barh(rows, part["balanced_accuracy"], color=np.where(part["chosen"], PALETTE[1], PALE))
        dots = axes.scatter(part["default"], rows, s=10, color=INK, zorder=3)
        axes.axvline(50, color=INK, linestyle="--", linewidth=0.8)
        axes.set_yticks(rows, _names(part), fontsize=7)
        axes.set(xlim=(0, 100), ylim=(rows[0] + len(thirds[0]) - 0.3, rows[0] - 0.7))
        axes.set_xlabel("Balanced accuracy (%)")
    handles = [Patch(color=PALETTE[1]), Patch(color=PALE), dots]
    labels = ["GSSL as published: chosen", "not chosen", OUR_DEFAULT]
    heading = "* marks a region with a planted effect" if cohort.planted else None
    figure.legend(handles, labels, loc="outside lower center", ncols=3, title=heading)
    publish(
        figure,
        table,
        stem,
        "Fig. S3. Each region alone, cross-validated on the training subjects",
        cohort.note,
    )


def _draw_brain(chosen: pd.DataFrame, cohort: Cohort, stem: Path) -> None:
    """Three projections of the voxels, whose names are their coordinates."""
    fmri, figure = cohort.view("fmri"), Figure(figsize=(11, 5))
    points = _coordinates(fmri)
    if points is None:
        figure.text(
            0.5, 0.55, "The fMRI features are not voxels, so they have no place.", ha="center"
        )
    else:
        planes = {"From above": (0, 1), "From behind": (0, 2), "From the right": (1, 2)}
        directions = ("Left to right (mm)", "Back to front (mm)", "Bottom to top (mm)")
        for axes, (heading, (across, up)) in zip(
            figure.subplots(1, 3), planes.items(), strict=True
        ):
            edges = [_edges(points[:, axis]) for axis in (across, up)]
            layers = [(slice(None), PALE)]
            layers += zip((fmri.groups[name] for name in chosen["region"]), PALETTE, strict=False)
            for rows, colour in [layers[0], *layers[:0:-1]]:
                filled = np.histogram2d(points[rows, across], points[rows, up], edges)[0].T > 0
                axes.pcolormesh(
                    *edges,
                    np.ma.masked_equal(filled, 0),
                    cmap=ListedColormap([colour]),
                    rasterized=True,
                )
            axes.set(
                title=heading, xlabel=directions[across], ylabel=directions[up], aspect="equal"
            )
    handles = [Patch(color=colour) for colour in PALETTE[: len(chosen)]]
    heading = "* marks a region with a planted effect" if cohort.planted else None
    figure.legend(handles, _names(chosen), loc="outside lower center", ncols=5, title=heading)
    publish(figure, chosen, stem, f"Fig. 7. The {len(chosen)} best regions", cohort.note)


def _coordinates(view: Prepared) -> np.ndarray | None:
    found = [re.findall(r"-?\d+(?:\.\d+)?", feature) for feature in view.features]
    return np.array(found, float) if all(len(numbers) == 3 for numbers in found) else None


def _edges(positions: np.ndarray) -> np.ndarray:
    """The borders between the grid's planes."""
    planes = np.unique(positions)
    step = np.diff(planes).min() if len(planes) > 1 else 1
    count = min(round(np.ptp(planes) / step) + 1, 200)
    return np.linspace(planes[0] - step / 2, planes[-1] + step / 2, count + 1)


def _names(table: pd.DataFrame) -> list[str]:
    planted = table.get("planted", [False] * len(table))
    return [short(name) + " *" * mark for name, mark in zip(table["region"], planted, strict=True)]
