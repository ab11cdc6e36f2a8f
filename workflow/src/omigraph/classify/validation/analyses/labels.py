"""What happens with fewer labels, and with labels that mean nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.classify.splits import shuffled_rows, thinned
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import summary
from omigraph.core.parallel import progress
from omigraph.core.randomness import generator


def learning_curve(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The same test sets, with a share of the training labels. The rest stay in, unlabelled."""
    study, rows = experiment.study, []
    for share in sorted(experiment.settings.label_shares):
        splits = [thinned(s, study.y, share, study.seed, study.groups) for s in study.splits()]
        labelled = np.mean([len(split.train) for split in splits])
        held = experiment.held_out(splits)
        rows.append({"share": share, "labelled": labelled, **summary(held, study)})
    return {"learning_curve": pd.DataFrame(rows)}


def permutation(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The whole procedure, folds and selection and tuning included, on shuffled labels."""
    count = experiment.settings.permutations

    def score(number: int) -> float:
        study = shuffled(experiment.study, number) if number else experiment.study
        held = experiment.held_out(study.splits() if number else None, study.y)
        return summary(held, study)["balanced_accuracy"]

    scores = np.array(list(progress(map(score, range(count + 1)), count + 1, "permutations")))
    table = pd.DataFrame({"permutation": range(count + 1), "balanced_accuracy": scores})
    table.loc[0, "p"] = np.mean(scores >= scores[0] - 1e-12)
    return {"permutation": table}


def shuffled(study: Study, number: int) -> Study:
    """The study with exchangeable labels exchanged: within sites, and other strata of the design.

    Groups with one label swap it as wholes, and a group with several shuffles its own. The sides
    of a fixed split keep their labels.
    """
    rng, y = generator(study.seed, "permutation", number), study.scored_labels()
    groups = np.arange(len(y)) if study.groups is None else study.groups
    for side in study.sides or (True,):
        used = np.flatnonzero(side & (y >= 0))
        _, first, group_of = np.unique(groups[used], return_index=True, return_inverse=True)
        own, strata = y[used], study.strata[used]
        pure = np.bincount(group_of, own != own[first][group_of]) == 0
        swapped = own[first][shuffled_rows(rng, None, 2 * strata[first] + pure)]
        cells = np.unique([group_of, strata], axis=1, return_inverse=True)[1]
        y[used] = np.where(pure[group_of], swapped[group_of], own[shuffled_rows(rng, None, cells)])
    return replace(study, y=y)
