import os
from pathlib import Path

import pytest

from projects import Workflow


@pytest.fixture(scope="session")
def real():
    """The folder that holds data/ and reference/, for the tests on real cohorts."""
    folder = os.environ.get("OMIGRAPH_REAL_DATA")
    if not folder:
        pytest.skip("OMIGRAPH_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def workflow(tmp_path):
    return Workflow(tmp_path)
