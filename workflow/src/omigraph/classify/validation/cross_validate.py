"""Cross-validation that a study's design cannot fool, for the workflow and for a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.labels import check_labels
from omigraph.classify.methods import ANALYSES, METHODS
from omigraph.classify.settings import ClassifySettings
from omigraph.classify.signature.search import signature_tables
from omigraph.classify.validation.design import Design
from omigraph.classify.validation.folds import Experiment
from omigraph.classify.validation.results import method_tables
from omigraph.classify.validation.study import Study
from omigraph.core.errors import InputError, listing, suggestion
from omigraph.core.estimator import check_fields
from omigraph.core.parallel import threads
from omigraph.core.settings import from_config
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.prepared import Prepared
from omigraph.preprocessing.preprocessor import Preprocessor

# With this many labels, another draw of the folds hardly moves a signature's score.
ENOUGH_FOR_ONE_REPEAT = 1000


def cross_validate(
    X: Any,
    y: Any,
    method: str = "gssl",
    *,
    group: Any = None,
    split: Any = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    """Validate a classifier as the workflow does, and call the unlabelled samples.

    Duplicates and matched pairs share a fold, each fold learns its own adjustment, and the table
    `verdict` says whether the measurements tell more than the study's design.

    Parameters
    ----------
    X : A `Dataset`, or whatever makes one. Its views' options say what to regress out.
    y, group, split : Each a column of the sample table, a Series by sample or an array by row. A
        group stays in one fold. A split holds "train" and "test", and replaces the folds.
    method : One of the config's `classify.methods`.
    settings : Other keys of the config's `classify` section, such as `folds`. No `analyses` run
        unless they are named.

    Returns
    -------
    The tables of `classify/<method>/` in the workflow's results, by name.

    Examples
    --------
    >>> from omigraph.simulate import cohort
    >>> simulated = cohort()
    >>> tables = cross_validate(simulated.views, simulated.samples["label"], folds=3, repeats=1)
    >>> bool(tables["verdict"]["informative"][0])
    True
    """
    if not isinstance(method, str):
        raise InputError(
            "Give the data, the labels and a method's name: cross_validate(X, y, 'gssl')."
        )
    for kind, names, known in (
        ("method", [method], list(METHODS)),
        ("setting", settings, [key.name for key in fields(ClassifySettings)]),
        ("analysis", settings.get("analyses", ()), list(ANALYSES)),
    ):
        for name in set(names) - set(known):
            raise InputError(f"There is no {kind} {name!r}. {suggestion(str(name), known)}")
    chosen = from_config(ClassifySettings, {"analyses": [], **settings})
    check_fields(chosen)
    data = Dataset.of(X)
    given = {"y": y, "group": group, "split": split}
    labels, groups, sides = (None if c is None else data.align(c, key) for key, c in given.items())
    views = Preprocessor(top_variance=None, n_jobs=n_jobs).fit(data).views_
    with threads(n_jobs):
        study = checked_study(views, data.sheet, labels, groups, sides, chosen, random_state)
        return validate(Experiment(method, views, chosen, study), chosen.analyses)


def checked_study(
    views: Sequence[Prepared],
    covariates: pd.DataFrame | None,
    labels: pd.Series,
    groups: pd.Series | None,
    split: pd.Series | None,
    settings: ClassifySettings,
    seed: int,
    alike: Mapping[str, pd.DataFrame] | None = None,
) -> Study:
    """The study of the views' samples, with its design. Every column is indexed by sample id."""
    place = "y" if labels.name is None else f"The label {labels.name!r}"
    check_labels(labels, place)
    if split is not None and (other := set(split.dropna()) - {"train", "test"}):
        raise InputError(f"`split` has {listing(other)}. It holds train or test, or is missing.")
    design = Design.of(views, covariates, groups, alike)
    numbers = {key: getattr(settings, key) for key in ("folds", "repeats", "min_class_size")}
    study = Study.of(labels.reindex(design.samples), groups, split, design, seed=seed, **numbers)
    study.check(place)
    return study


def validate(experiment: Experiment, analyses: Sequence[str] = ()) -> dict[str, pd.DataFrame]:
    """The method's tables, and those of the `analyses`, which reuse its work."""
    tables, settings = method_tables(experiment), experiment.settings
    if experiment.method == "gssl" and settings.signature_size:
        many = np.count_nonzero(experiment.study.y >= 0) > ENOUGH_FOR_ONE_REPEAT
        part = experiment.first_repeats(1) if many else experiment
        most, full = settings.signature_size, part.held_out()
        tables |= signature_tables(part.views, part.study, most, settings.priors, full)
    for analysis in analyses:
        tables |= analyse(experiment, analysis)
    return tables


def analyse(experiment: Experiment, analysis: str) -> dict[str, pd.DataFrame]:
    """The tables of one of `classify.analyses`."""
    run = getattr(import_module(ANALYSES[analysis].module), analysis)
    return dict(run(experiment.first_repeats(experiment.settings.analysis_repeats)))
