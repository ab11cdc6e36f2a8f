"""Finding subtypes, and their stability."""

import pandas as pd

from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.analysis import analyse
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.structure import structure_test


def structure(views: list[str], draws: int, seed: int) -> dict[str, pd.DataFrame]:
    return {"structure": structure_test(load_views(views), seed, draws)}


def subtype(
    views: list[str], method: str, settings: SubtypeSettings, seed: int
) -> dict[str, pd.DataFrame]:
    return analyse(method, load_views(views), settings, seed)
