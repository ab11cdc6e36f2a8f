"""The features that differ most between the classes: tables for people, which no fit reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.special import chdtrc, chdtri, fdtrc
from scipy.stats import false_discovery_control

from omigraph.classify.validation.design import DUPLICATES
from omigraph.classify.validation.study import Study
from omigraph.core.parallel import blocks, thread_map
from omigraph.preprocessing.adjustment import terms_of
from omigraph.preprocessing.ancestry import MEDIAN_CHI_SQUARE
from omigraph.preprocessing.covariates import design
from omigraph.preprocessing.defaults import TOP_VARIANCE
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.selection import BLOCK_CELLS, RESOLUTION, f_statistics, strongest

STRATIFIED = 0.01


def feature_table(views: Sequence[Prepared], study: Study, top: int) -> pd.DataFrame:
    """Each view's best features by an F-test on the training labels; q is over the whole view.

    The test allows for the view's covariates and ancestry, and counts duplicates once.
    `selection_frequency` is the share of training folds in which a feature is among the `top`.
    """
    return pd.concat([_view_table(view, study, top) for view in views])


def stratification(views: Sequence[Prepared], study: Study) -> pd.DataFrame:
    """For each genotype view, whether the ancestry that is still in it differs between classes.

    `p` is Pillai's test of the components, and `inflation` the genomic inflation factor.
    """
    rows = []
    for view in (view for view in views if study.design and view.name in study.design.structure):
        y, terms, components = _model(view, study)
        classes = _residual_basis(np.eye(len(study.classes))[y] * (y >= 0)[:, None], terms)
        shared = np.sum((classes.T @ _residual_basis(components * terms[:, :1], terms)) ** 2)
        freedom = max(classes.shape[1], 1)
        spare = np.count_nonzero(y >= 0) - np.linalg.matrix_rank(terms)
        p = chdtrc(freedom * components.shape[1], spare * shared) if components.size else 1.0
        median = np.median(_f_tests(view.values, y, terms)[1])
        found = components.shape[1], shared / freedom, p, chdtri(1, median) / MEDIAN_CHI_SQUARE
        rows.append((view.name, *found, bool(terms_of(view)), p < STRATIFIED))
    columns = ["view", "components", "variance_explained", "p", "inflation", "adjusted", "flagged"]
    return pd.DataFrame(rows, columns=columns)


def _view_table(view: Prepared, study: Study, top: int) -> pd.DataFrame:
    y, terms, components = _model(view, study)
    overall, p = _f_tests(view.values, y, np.hstack([terms, components * terms[:, :1]]))
    rows = np.searchsorted(study.samples, view.samples)
    by_fold = f_statistics(view.values, [s.labelling(study.y)[rows] for s in study.splits()])
    times = np.zeros(len(overall))
    for statistics in by_fold:
        best = strongest(statistics, top)
        times[best] += statistics[best] > 0
    shown = strongest(overall, max(top, TOP_VARIANCE))
    members = y == np.arange(len(study.classes))[:, None]
    sizes = members.sum(axis=1, keepdims=True)
    means = members.astype(np.float32) @ view.values[:, shown] / np.maximum(sizes, 1)
    highest = study.classes[np.where(sizes, means, -np.inf).argmax(axis=0)]
    return pd.DataFrame(
        {
            "view": view.name,
            "feature": view.features[shown],
            "rank": np.arange(1, len(shown) + 1),
            "statistic": overall[shown],
            "p": p[shown],
            "q": false_discovery_control(p)[shown],
            "higher_in": np.where(overall[shown] > 0, highest, ""),
            "selection_frequency": times[shown] / len(by_fold),
        }
    )


def _model(view: Prepared, study: Study) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the view's rows: the labels to test, an intercept with the covariates, and the ancestry.

    The second is 0 in the rows that are not tested.
    """
    rows = np.searchsorted(study.samples, view.samples)
    y = np.minimum(study.training_labels(), study.scored_labels())[rows]
    terms, components = np.ones((len(y), 1)), np.empty((len(y), 0))
    if known := study.design:
        if DUPLICATES in known.ties:
            y = np.where(pd.DataFrame({0: known.ties[DUPLICATES][rows], 1: y}).duplicated(), -1, y)
        terms = np.hstack([terms, design(known.covariates, terms_of(view), view.samples)])
        if view.name in known.structure:
            components = known.structure[view.name][rows]
    return y, terms * (y >= 0)[:, None], components


def _residual_basis(columns: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span what `terms` leave of `columns`."""
    basis = linalg.orth(terms)
    vectors, singular, _ = np.linalg.svd(columns - basis @ (basis.T @ columns), False)
    return np.asarray(vectors[:, singular > 1e-6])


def _f_tests(values: np.ndarray, y: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's F for the classes given `terms`, and its p; 0 and 1 if there is no test."""
    labelled, basis = (y >= 0).astype(np.float32), linalg.orth(terms).astype(np.float32)
    indicators = y[:, None] == np.arange(max(y.max(), 0) + 1)
    classes = _residual_basis(indicators.astype(float), terms).astype(np.float32)
    freedom = classes.shape[1], int(labelled.sum()) - classes.shape[1] - basis.shape[1]
    if min(freedom) < 1:
        return np.zeros(values.shape[1]), np.ones(values.shape[1])

    def ratios(span: slice) -> np.ndarray:
        block = values[:, span]
        squares, between = labelled @ block**2, np.sum((classes.T @ block) ** 2, axis=0)
        total, floor = (
            squares - np.sum((basis.T @ block) ** 2, axis=0),
            RESOLUTION * squares + 1e-30,
        )
        return np.asarray((total > floor) * between / np.maximum(total - between, floor), float)

    spans = blocks(values.shape[1], max(BLOCK_CELLS // len(values), 64))
    statistics = np.concatenate(thread_map(ratios, spans)) * freedom[1] / freedom[0]
    return statistics, fdtrc(*freedom, statistics)
