import warnings
from dataclasses import replace

import pytest

from omigraph import RandomForest


@pytest.fixture
def small_forests(monkeypatch):
    """The same procedure with fewer trees, for tests that fit hundreds of forests."""

    def smaller(forest):
        return replace(forest, candidates=forest.candidates[:2], trial_trees=10, trees=20)

    monkeypatch.setattr(RandomForest, "_parameters", smaller)
    warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
