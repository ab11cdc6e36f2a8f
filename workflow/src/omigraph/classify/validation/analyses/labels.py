"""What happens with fewer labels, and with labels that mean nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omigraph.classify.splits import thinned
from omigraph.classify.validation.folds import Experiment, held_out
from omigraph.classify.validation.study import Study
from omigraph.classify.validation.uncertainty import summary
from omigraph.core.parallel import progress
from omigraph.core.randomness import generator


def learning_curve(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The same test sets, with a share of the training labels. The rest stay in, unlabelled."""
    study, classifier, rows = experiment.study, experiment.classifier(), []
    for share in sorted(experiment.settings.label_shares):
        splits = [thinned(s, study.y, share, study.seed, study.groups) for s in study.splits()]
        labelled = np.mean([len(split.train) for split in splits])
        held = held_out(classifier, study, splits)
        rows.append({"share": share, "labelled": labelled, **summary(held, study)})
    return {"learning_curve": pd.DataFrame(rows)}


def permutation(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """The whole procedure, folds and selection and tuning included, on shuffled labels."""
    classifier, count = experiment.classifier(), experiment.settings.permutations

    def score(number: int) -> float:
        study = shuffled(experiment.study, number) if number else experiment.study
        return summary(held_out(classifier, study, study.splits()), study)["balanced_accuracy"]

    scores = np.array(list(progress(map(score, range(count + 1)), count + 1, "permutations")))
    table = pd.DataFrame({"permutation": range(count + 1), "balanced_accuracy": scores})
    table.loc[0, "p"] = np.mean(scores >= scores[0] - 1e-12)
    return {"permutation": table}


def shuffled(study: Study, number: int) -> Study:
    """The study with exchangeable labels exchanged.

    Groups with one label swap it as wholes, and a group with several shuffles its own. The sides
    of a fixed split keep their labels.
    """
    rng, y = generator(study.seed, "permutation", number), study.scored_labels()
    groups = np.arange(len(y)) if study.groups is None else study.groups
    for side in study.sides or (True,):
        used = np.flatnonzero(side & (y >= 0))
        _, first, group_of = np.unique(groups[used], return_index=True, return_inverse=True)
        labels = y[used][first]
        pure = np.bincount(group_of, y[used] != labels[group_of]) == 0
        labels[pure] = rng.permutation(labels[pure])
        mixed = used[~pure[group_of]]
        within = y[mixed[np.lexsort((rng.random(len(mixed)), groups[mixed]))]]
        y[used] = labels[group_of]
        y[mixed[np.argsort(groups[mixed], kind="stable")]] = within
    return replace(study, y=y)
