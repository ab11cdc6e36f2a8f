import warnings

import pytest

from omigraph.classify.baselines import forest


@pytest.fixture
def small_forests(monkeypatch):
    """The same procedure with fewer trees, for tests that fit hundreds of forests."""
    monkeypatch.setattr(forest, "CANDIDATES", forest.CANDIDATES[:2])
    monkeypatch.setattr(forest, "TRIAL_TREES", 10)
    monkeypatch.setattr(forest, "TREES", 20)
    warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
