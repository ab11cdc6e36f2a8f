"""Each brain region alone, the best 14, and what they add.

As in the paper, 100 of 184 subjects choose the regions. The models are trained on those too and
scored on the rest, which neither the choice nor a fit has seen.
"""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.analyses.regions import regions
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import summary
from omigraph.core.randomness import generator
from omigraph.paper.claims import Claim
from omigraph.paper.gssl import region_figures
from omigraph.paper.gssl.cohort import Cohort
from omigraph.paper.gssl.toys import DEFAULT, PUBLISHED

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
    region_figures.draw(table, cohort, folder)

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
    experiment = Experiment(method, views, ClassifySettings(best_regions=BEST), study)
    tables = regions(experiment)
    models = tables["region_models"].set_index("model")
    scores = {**models["balanced_accuracy"], **models["high"].add_suffix(" high")}
    scores["fmri"] = summary(experiment.held_out_by([[fmri]])[0], study)["balanced_accuracy"]
    table = tables["regions"].assign(chosen=lambda t: t.pop("selection_frequency") > 0)
    table["balanced_accuracy"] *= 100
    return table, {model: 100 * score for model, score in scores.items()}
