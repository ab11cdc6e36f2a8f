"""A cohort's labels, and how classifiers are validated on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from omigraph.classify.base import UNLABELLED
from omigraph.classify.splits import Split, cross_validation, fixed_split
from omigraph.classify.validation.design import Design, numbered
from omigraph.core.errors import InputError, listing
from omigraph.preprocessing.adjustment import refitted
from omigraph.preprocessing.prepared import Prepared


@dataclass(frozen=True)
class Study:
    """`y` numbers each of the sorted `samples` by `classes`, or is UNLABELLED.

    `groups` numbers the sets of samples that stay in one fold: the user's, which `group_names`
    names, merged with the ties of the `design`. `sides` holds the masks of a fixed training and
    test set, which replace cross-validation.
    """

    samples: np.ndarray
    classes: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None = None
    sides: tuple[np.ndarray, np.ndarray] | None = None
    group_names: pd.Series | None = None
    design: Design | None = None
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
        design: Design | None = None,
        **numbers: int,
    ) -> "Study":
        """From columns indexed by sample id. `labels` has every sample, with NaN if unlabelled.

        `split` holds "train" and "test". A sample with no group is a group of its own.
        """
        labels = labels.sort_index()
        y, classes = pd.factorize(labels.astype(object), sort=True)
        blocks = sides = None
        if groups is not None:
            groups = groups.reindex(labels.index)
            blocks = numbered(groups)
        if split is not None:
            side = split.reindex(labels.index)
            sides = side.isin(["train"]).to_numpy(), side.isin(["test"]).to_numpy()
        blocks = blocks if design is None else design.blocks
        samples = labels.index.to_numpy(str)
        return cls(samples, classes.to_numpy(str), y, blocks, sides, groups, design, **numbers)

    @property
    def strata(self) -> np.ndarray:
        """Numbers that are equal for samples between which the design does not distinguish."""
        return np.zeros(len(self.y), int) if self.design is None else self.design.strata

    def scored_labels(self) -> np.ndarray:
        """`y` without the classes that are too small to validate."""
        sizes = np.bincount(self.y + 1)[self.y + 1]
        return np.where(sizes >= self.min_class_size, self.y, UNLABELLED)

    def training_labels(self) -> np.ndarray:
        """What the final fit sees: every label, or those of the fixed training set."""
        return self.y if self.sides is None else np.where(self.sides[0], self.y, UNLABELLED)

    def adjusted(self, views: Sequence[Prepared], train: np.ndarray) -> Sequence[Prepared]:
        """The views, with their adjustment learned from the samples at the positions `train`."""
        if self.design is None:
            return views
        ids = self.samples[train], self.samples[self.y < 0]
        return [refitted(view, self.design.covariates, *ids) for view in views]

    def splits(self) -> list[Split]:
        """The training and test sets that all methods share."""
        return self._splits

    @cached_property
    def _splits(self) -> list[Split]:
        y, repeats = self.scored_labels(), range(1, self.repeats + 1)
        if self.sides is None:
            splits = cross_validation(y, self.folds, repeats, self.seed, self.groups, self.strata)
        else:
            splits = [fixed_split(y, *self.sides)]
        if self.design is None:
            return splits
        # A fixed split, or folds of whole sites, can still part samples that are tied.
        return [replace(s, train=self.design.untied(s.train, s.test)) for s in splits]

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
        if self.sides is not None and self.group_names is not None:
            groups, split = numbered(self.group_names), fixed_split(y, *self.sides)
            if len(shared := split.test[np.isin(groups[split.test], groups[split.train])]):
                raise InputError(
                    f"{place}: the test samples {listing(self.samples[shared])} share a `group` "
                    "with training samples, which would flatter the scores. Put each group on one "
                    "side of `split`."
                )
        if not any(len(s.test) and len(np.unique(y[s.train])) > 1 for s in self.splits()):
            ties = listing(self.design.ties) if self.design else ""
            raise InputError(
                f"{place}: no split has two classes to train on and a labelled sample to test. "
                "Check the columns that `split` and `group` name."
                + f" Samples that are tied by {ties} are never on both sides."
                * bool(ties)
            )
