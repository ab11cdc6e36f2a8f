import numpy as np
from benchmarks.assignment_agreement import assignment_agreement
from benchmarks.classification_cohorts import breast_score


def test_the_five_pam50_classes_are_told_apart(real):
    assert breast_score(real / "data") >= 0.78


def test_half_of_the_patients_may_keep_only_one_view(real):
    assert breast_score(real / "data", mask=0) >= 0.7


def test_new_patients_join_the_subtypes_of_the_whole_cohort(real):
    assert np.mean(assignment_agreement(real / "data")) >= 0.7
