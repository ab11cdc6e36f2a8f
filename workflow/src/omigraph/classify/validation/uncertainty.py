"""95% intervals and paired tests for held-out predictions.

Folds share training samples and repeats share test samples, so neither are independent. Nadeau and
Bengio (2003) correct the variance of the mean of J folds from 1/J to 1/J + n_test/n_train.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from omigraph.classify.base import sample_weights
from omigraph.classify.validation.design import numbered
from omigraph.classify.validation.study import Study

QUANTILE = 0.975


def summary(
    held: pd.DataFrame, study: Study, metric: str = "balanced_accuracy"
) -> dict[str, float]:
    """The count of samples, and `accuracy` or `balanced_accuracy` with its interval."""
    value = float(np.average(held["label"] == held["predicted"], weights=_weights(held, metric)))
    low, high = wilson(value, effective_size(held, study, metric))
    return {"samples": held["sample"].nunique(), metric: value, "low": low, "high": high}


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's interval, which keeps its width at 0 and 1."""
    spread = ndtri(QUANTILE) ** 2 / size
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = np.clip((share + spread / 2 + np.array([-half, half])) / (1 + spread), 0, 1)
    return float(low), float(high)


def effective_size(held: pd.DataFrame, study: Study, metric: str) -> float:
    """How many independent test samples would measure the metric as precisely.

    It is less than the count where classes are weighted, where the samples of a group are right
    or wrong together, and where folds overlap.
    """
    weights, samples = _weights(held, metric), held["sample"].to_numpy()
    weights = weights / weights.sum()
    # At chance, an AUC has 4/3 of the variance of a balanced accuracy.
    size = (0.75 if metric == "auc" else 1) / _sum_of_squares(samples, weights)
    if study.groups is not None:
        correct = (held["label"] == held["predicted"]).to_numpy()
        residuals = weights * (correct - np.average(correct, weights=weights))
        groups = study.groups
        if not np.ptp(correct.astype(int)):
            # No call differs from another, so assume that a group of one class is one sample.
            mixed = pd.Series(study.y).mask(study.y < 0).groupby(groups).transform("nunique") > 1
            residuals, groups = weights, numbered(pd.Series(groups).mask(mixed))
        size /= design_effect(residuals, samples, groups)
    return size / overlap_effect(study, held["repeat"].nunique())


def design_effect(residuals: np.ndarray, samples: np.ndarray, groups: np.ndarray) -> float:
    """How many times the variance of a sum grows because a group's samples vary together."""
    together, apart = (_sum_of_squares(by, residuals) for by in (groups[samples], samples))
    return max(together / max(apart, 1e-300), 1)


def overlap_effect(study: Study, repeats: int) -> float:
    """How many times the variance of a pooled score grows because folds share training samples."""
    return 1 if study.sides is not None else 1 / repeats + 1 + 1 / (_fold_count(study) - 1)


def paired(
    held: pd.DataFrame, reference: pd.DataFrame, study: Study, metric: str = "balanced_accuracy"
) -> dict[str, float]:
    """The `summary` of `held`, and a t-test of its lead over `reference` on the shared samples.

    The units are the folds, or with a fixed split the test samples or their groups.
    """
    both = held.merge(reference, on=["repeat", "fold", "sample", "label"], suffixes=("", " other"))
    right, other = (both[name] == both["label"] for name in ("predicted", "predicted other"))
    if study.sides is None:
        units = both.groupby(["repeat", "fold"]).ngroup().to_numpy()
        overlap = 1 / (_fold_count(study) - 1)
    else:
        samples, overlap = both["sample"].to_numpy(), 0
        units = pd.factorize(samples if study.groups is None else study.groups[samples])[0]
    difference = half = p = np.nan
    if (count := len(np.unique(units))) > 1:
        gains = _weights(both, metric) * (right.to_numpy(float) - other.to_numpy(float))
        leads = np.bincount(units, gains) * count / len(both)
        difference = round(leads.mean(), 12)
        error = np.sqrt((1 / count + overlap) * leads.var(ddof=1))
        half = stdtrit(count - 1, QUANTILE) * error
        p = 2 * stdtr(count - 1, -abs(difference) / max(error, 1e-12))
    return summary(held, study, metric) | {
        "difference": difference,
        "difference_low": difference - half,
        "difference_high": difference + half,
        "p": p,
    }


def _weights(held: pd.DataFrame, metric: str) -> np.ndarray:
    y = held["label"].to_numpy()
    return sample_weights(y, "observed" if metric == "accuracy" else "balanced")


def _sum_of_squares(units: np.ndarray, values: np.ndarray) -> float:
    return float(np.sum(np.bincount(units, values) ** 2))


def _fold_count(study: Study) -> int:
    return max(2, *(split.fold for split in study.splits()))
