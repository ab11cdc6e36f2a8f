"""GSSL as published, 10 x 10-fold with in-fold t-tests, on a simulated cohort of the paper's size.

Both sides start from the matrices as read, so filters and scaling are part of the work. The plain
side runs PLAIN_FOLDS of the folds, and their time is scaled up to all.
"""

import time

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks import plain_gssl
from benchmarks.speed.case import Case, Timed
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.study import Study
from omigraph.core.parallel import blocks
from omigraph.core.randomness import generator
from omigraph.data.view import View
from omigraph.preprocessing.filters import MIN_MAF
from omigraph.preprocessing.prepare import prepare

PLAIN_FOLDS = 4

Cohort = tuple[list[View], Study]


def simulated() -> Cohort:
    """104 controls and 80 cases, who differ in a hundredth of the continuous features."""
    rng, cases = generator(0, "paper's size"), np.arange(184) >= 104
    samples = np.array([f"s{number:03}" for number in range(len(cases))])
    genotypes = np.empty((len(cases), 722_177), np.int8)
    frequencies = rng.uniform(0.05, 0.5, genotypes.shape[1]).astype(np.float32)
    for rows in blocks(len(cases), 8):
        draws = rng.random((2, *genotypes[rows].shape), np.float32)
        genotypes[rows] = (draws < frequencies).sum(axis=0, dtype=np.int8)
    matrices: dict[str, np.ndarray] = {"snp": genotypes}
    for name, width in (("fmri", 41_236), ("methylation", 27_508)):
        shift = 0.6 * np.outer(cases, np.arange(width) % 100 == 0)
        matrices[name] = rng.standard_normal(shift.shape) + shift
    views = [
        View(
            name,
            samples,
            np.char.mod("f%06d", np.arange(values.shape[1])),
            values,
            "genotype" if name == "snp" else "continuous",
        )
        for name, values in sorted(matrices.items())
    ]
    return views, Study.of(pd.Series(np.where(cases, "case", "control"), samples), repeats=10)


def ours(cohort: Cohort) -> np.ndarray:
    views, study = cohort
    prepared = [prepare(view, all_features=True) for view in views]
    return (
        Experiment("gssl_paper", prepared, ClassifySettings(), study)
        .held_out()["predicted"]
        .to_numpy()
    )


def plain(cohort: Cohort) -> Timed:
    views, study = cohort
    started, matrices = time.perf_counter(), []
    for view in views:
        values = view.values
        if view.kind == "genotype":
            values = values[:, np.abs(values.mean(axis=0) / 2 - 0.5) <= 0.5 - MIN_MAF]
        matrices.append(stats.zscore(values.astype(np.float32)))
    prepared, splits, predicted = time.perf_counter(), study.splits(), []
    for split in splits[:PLAIN_FOLDS]:
        y = split.labelling(study.y)
        graphs = [plain_gssl.graph(values, y) for values in matrices]
        predicted.append(plain_gssl.decide(plain_gssl.fit(graphs, y, 2, study.seed)[0])[split.test])
    folds = (time.perf_counter() - prepared) * len(splits) / PLAIN_FOLDS
    return Timed(np.concatenate(predicted), prepared - started + folds)


def agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Rounding can move a feature across p = 0.05, and with it an edge of a graph."""
    return bool(np.mean(ours[: len(theirs)] == theirs) >= 0.95)


CASES = [
    Case(
        "gssl_paper, 10 x 10-fold, 184 x (722,177 + 41,236 + 27,508)",
        "plain SciPy, fold by fold",
        10,
        simulated,
        ours,
        plain,
        agree,
    )
]
