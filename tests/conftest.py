import os
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from projects import Workflow


def pytest_configure():
    """One BLAS thread, as in a job: more would round differently, and crowd the other workers."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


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
