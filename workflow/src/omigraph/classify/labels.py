"""From users' labels to class numbers, refusing what only looks like classes."""

from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing

# More distinct numbers than this are a measurement, unless they count up from 0 or 1.
MOST_LEVELS = 12


def check_labels(labels: pd.Series, place: str) -> None:
    """Refuse codes for "no label", one class in two spellings, and a measurement such as age."""
    names = pd.Series(labels.dropna().unique()).astype(str)
    numbers = pd.to_numeric(names, errors="coerce")
    if (names.str.strip() == "").any() or (numbers == -1).any():
        code = "-1" if (numbers == -1).any() else "empty text"
        raise InputError(
            f"{place} has {code} as a label, which often stands for an unlabelled sample. If it "
            "does, make it missing (NaN, or an empty cell). If it is a class, rename it."
        )
    if (alike := names.str.strip().str.casefold().duplicated(keep=False)).any():
        raise InputError(
            f"{place} has the labels {listing(names[alike])}. Spell each class one way."
        )
    counting = (numbers % 1 == 0).all() and 0 <= numbers.min() <= 1
    counting = counting and numbers.max() < 2 * len(numbers)
    if np.isinf(numbers).any() or (numbers.count() > MOST_LEVELS and not counting):
        raise InputError(
            f"{place} has {numbers.count():,} different numbers, from {numbers.min():g} to "
            f"{numbers.max():g}, so it looks continuous. Cut it into a few classes or, if the "
            "numbers are classes, name them with text."
        )


def numbered(labels: pd.Series, samples: np.ndarray) -> tuple[np.ndarray, list[Any]]:
    """Class numbers for `samples` from labels by id, and the classes in the order of their text."""
    own = labels.astype(object).reindex(samples)
    classes = sorted(own.dropna().unique().tolist(), key=str)
    return pd.Index(classes, dtype=object).get_indexer(own), classes
