"""Finding subtypes, and their stability."""

import numpy as np
import pandas as pd

from omigraph.core.storage import load_arrays
from omigraph.preprocessing.prepared import load_views
from omigraph.subtype.analysis import analyse
from omigraph.subtype.settings import SubtypeSettings
from omigraph.subtype.stability import resample
from omigraph.subtype.tree_tables import structure_table


def subtype(
    views: list[str], chunks: list[str], method: str, settings: SubtypeSettings, seed: int
) -> dict[str, pd.DataFrame]:
    drawn = [again for path in chunks for again in load_arrays(path)]
    return analyse(method, load_views(views), settings, seed, drawn if chunks else None)


def resamples(
    views: list[str], numbers: list[int], method: str, settings: SubtypeSettings, seed: int
) -> dict[str, list[np.ndarray]]:
    return {
        "resamples": resample(settings.subtyper(method, seed).start(load_views(views)), numbers)
    }


def structure(
    views: list[str], method: str, settings: SubtypeSettings, seed: int
) -> dict[str, pd.DataFrame]:
    return {
        "structure": structure_table(settings.subtyper(method, seed).cluster(load_views(views)))
    }
