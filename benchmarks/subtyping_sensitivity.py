"""How far the default's subtypes move with each of its constants."""

from collections.abc import Iterator
from dataclasses import fields
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.cohorts import TCGA, prepared_views
from benchmarks.subtyping_known import CONFIRMING, tasks
from omigraph import FHClust
from omigraph.subtype.agreement import adjusted_rand
from omigraph.subtype.fhclust.parameters import TreeParameters

FACTORS = (2 / 3, 3 / 2)
INNER = {
    "scores": ("CLIP", "CORROBORATION"),
    "consensus": ("EIGENVECTORS", "FADE"),
    "gaps": ("MERGES", "ROUNDS"),
    "projection": ("DIMENSIONS", "RIDGE", "TUBE", "THIN"),
    "valley": ("DEPTH",),
    "growth": ("DOMINANT", "SMALLEST_SHARE"),
    "level": ("DETAIL",),
}


def _scaled(value: Any, factor: float) -> Any:
    return type(value)(value * factor)


def _variants() -> Iterator[tuple[str, Any, FHClust]]:
    """Each model is to be used before the next is drawn."""
    yield "default", "", FHClust()
    for key in fields(TreeParameters):
        for factor in FACTORS:
            value = _scaled(key.default, factor)
            yield key.name, value, FHClust(parameters=TreeParameters(**{key.name: value}))
    for name, constants in INNER.items():
        module = import_module(f"omigraph.subtype.fhclust.{name}")
        for constant, factor in product(constants, FACTORS):
            value = _scaled(getattr(module, constant), factor)
            with patch.object(module, constant, value):
                yield constant, value, FHClust()


def sensitivity(data: Path, seed: int) -> pd.DataFrame:
    """Mean ARI with the 17 tasks' classes, and with the default on the confirming TCGA cohorts."""
    known = [task for _, task in tasks(data, seed)]
    cohorts = [prepared_views(data, name) for name in TCGA if name in CONFIRMING]
    usual, rows = [FHClust().partition(views).labels for views in cohorts], []
    for name, value, model in _variants():
        found = [model.partition(views).labels for views in cohorts]
        classes = [adjusted_rand(model.partition(views).labels, truth) for views, truth in known]
        same, k = list(map(adjusted_rand, found, usual)), list(map(max, found))
        rows.append((name, value, np.mean(classes), np.mean(same), np.mean(k)))
    return pd.DataFrame(rows, columns=["constant", "value", "classes", "same", "k"])
