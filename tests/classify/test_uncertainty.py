import numpy as np
import pandas as pd
import pytest
from benchmarks import intervals
from scipy import stats

from labelled_views import study_of
from omigraph.classify.validation.uncertainty import paired, summary


def predictions(study, right):
    """A table in which `right(samples)` marks the correct calls among two classes."""
    parts = [
        pd.DataFrame({"repeat": split.repeat, "fold": split.fold, "sample": split.test})
        for split in study.splits()
    ]
    table = pd.concat(parts, ignore_index=True)
    label = study.y[table["sample"]]
    return table.assign(label=label, predicted=np.where(right(table["sample"]), label, 1 - label))


def by_chance(study, rate, seed):
    return predictions(study, lambda rows: np.random.default_rng(seed).random(len(rows)) < rate)


def test_folds_are_compared_by_the_corrected_resampled_t_test():
    study = study_of(np.arange(100) < 30)
    first, second = by_chance(study, 0.8, 1), by_chance(study, 0.7, 2)

    def by_fold(held):
        right = (held["label"] == held["predicted"]).groupby([held.repeat, held.fold, held.label])
        return right.mean().groupby(level=[0, 1]).mean()

    leads = by_fold(first) - by_fold(second)
    t = leads.mean() / np.sqrt((1 / 30 + 10 / 90) * leads.var())
    found = paired(first, second, study)
    assert found["difference"] == pytest.approx(leads.mean())
    assert found["p"] == pytest.approx(2 * stats.t.sf(abs(t), 29))


def test_a_fixed_split_gets_the_textbook_interval_and_test():
    study = study_of(np.arange(100) % 2, split=["train"] * 40 + ["test"] * 60)
    first, second = by_chance(study, 0.8, 1), by_chance(study, 0.6, 2)
    right = [1.0 * (held["label"] == held["predicted"]) for held in (first, second)]
    found = paired(first, second, study, "accuracy")
    wilson = stats.binomtest(int(right[0].sum()), 60).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(wilson)
    assert found["p"] == pytest.approx(stats.ttest_rel(*right).pvalue)


@pytest.mark.parametrize("wrong", [0, 8])
def test_copies_within_a_group_do_not_narrow_the_interval(wrong):
    def interval(copies):
        subjects = np.repeat(np.arange(40), copies)
        study = study_of(subjects % 2, subjects)
        found = summary(predictions(study, lambda rows: subjects[rows] >= wrong), study)
        return found["low"], found["high"]

    assert interval(5) == pytest.approx(interval(1))
    assert interval(1)[0] < 0.9


@pytest.mark.parametrize("shift", [0, 0.7])
def test_intervals_cover_the_score_on_new_samples(shift):
    found = intervals.rates(shift, 40)
    assert found.drop("false_findings").min() >= 0.85
    assert found["false_findings"] <= 0.15
