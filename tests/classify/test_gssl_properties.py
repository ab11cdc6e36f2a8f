"""The default GSSL answers any cohort, with no crash and no NaN."""

import pytest
from benchmarks.classification_properties import check


@pytest.mark.filterwarnings("ignore:Unlike the training")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_any_cohort_gets_finite_probabilities_that_agree_with_the_calls(seed):
    check(seed)
