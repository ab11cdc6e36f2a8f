"""A cohort's labels, and how classifiers are validated on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from omigraph.classify.base import UNLABELLED
from omigraph.classify.splits import Split, cross_validation, fixed_split
from omigraph.core.errors import InputError, listing
from omigraph.reading.annotations import load_sheet


@dataclass(frozen=True)
class Study:
    """`y` numbers each of the sorted `samples` by `classes`, or is UNLABELLED.

    `groups` numbers the sets of samples that stay on one side of every split. `sides` holds the
    masks of a fixed training and test set, which replace cross-validation.
    """

    samples: np.ndarray
    classes: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None = None
    sides: tuple[np.ndarray, np.ndarray] | None = None
    folds: int = 10
    repeats: int = 3
    min_class_size: int = 2
    seed: int = 0

    @classmethod
    def of(
        cls,
        labels: pd.Series,
        groups: pd.Series | None = None,
        split: pd.Series | None = None,
        **design: int,
    ) -> "Study":
        """From columns indexed by sample id. `labels` has every sample, with NaN if unlabelled.

        `split` holds "train" and "test". A sample with no group is a group of its own.
        """
        labels = labels.sort_index()
        y, classes = pd.factorize(labels.astype(object), sort=True)
        numbers = sides = None
        if groups is not None:
            numbers = pd.factorize(groups.reindex(labels.index))[0]
            numbers = np.where(numbers < 0, len(y) + np.arange(len(y)), numbers)
        if split is not None:
            side = split.reindex(labels.index)
            sides = side.isin(["train"]).to_numpy(), side.isin(["test"]).to_numpy()
        return cls(labels.index.to_numpy(str), classes.to_numpy(str), y, numbers, sides, **design)

    def scored_labels(self) -> np.ndarray:
        """`y` without the classes that are too small to validate."""
        sizes = np.bincount(self.y + 1)[self.y + 1]
        return np.where(sizes >= self.min_class_size, self.y, UNLABELLED)

    def training_labels(self) -> np.ndarray:
        """What the final fit sees: every label, or those of the fixed training set."""
        return self.y if self.sides is None else np.where(self.sides[0], self.y, UNLABELLED)

    def splits(self) -> list[Split]:
        """The training and test sets that all methods share."""
        y = self.scored_labels()
        if self.sides is not None:
            return [fixed_split(y, *self.sides)]
        return cross_validation(y, self.folds, range(1, self.repeats + 1), self.seed, self.groups)

    def check(self, place: str) -> None:
        """Refuse a design on which no score would mean anything."""
        y = self.scored_labels()
        if len(np.unique(y[y >= 0])) < 2:
            sizes = np.bincount(self.y + 1)[1:]
            found = listing(map("{} ({})".format, self.classes, sizes)) or "none"
            raise InputError(
                f"{place}: validation needs two classes with {self.min_class_size} or more "
                f"labelled samples that have data, but the classes are: {found}. Label more "
                "samples, or lower `classify.min_class_size`."
            )
        splits = self.splits()
        if not any(len(s.test) and len(np.unique(y[s.train])) > 1 for s in splits):
            raise InputError(
                f"{place}: no split has two classes to train on and a labelled sample to test. "
                "Check the columns that `split` and `group` name."
            )
        if self.groups is not None:
            train, test = splits[0].train, splits[0].test
            if len(shared := test[np.isin(self.groups[test], self.groups[train])]):
                raise InputError(
                    f"{place}: the test samples {listing(self.samples[shared])} share a `group` "
                    "with training samples, which would flatter the scores. Put each group on one "
                    "side of `split`."
                )


def load_study(sheet: str, design: Mapping[str, Any], samples: np.ndarray) -> Study:
    """The checked study of `samples`. `design` names the columns, and sets the validation."""
    table, numbers = load_sheet(sheet).reindex(samples), dict(design)
    label, group, split = (table.get(numbers.pop(key, None)) for key in ("label", "group", "split"))
    study = Study.of(label, group, split, **numbers)
    study.check(f"The label {design['label']!r}")
    return study
