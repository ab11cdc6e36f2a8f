"""Transforms that bring counts, proportions and skewed values to an additive scale."""

import numpy as np
from scipy.special import ndtri

from omigraph.core.errors import InputError, suggestion
from omigraph.data.view import View

LOG_TRANSFORMS = ("log1p", "log_cpm", "logit", "clr")
TRANSFORMS = ("none", *LOG_TRANSFORMS, "rank_normal")

# `log_cpm` keeps a feature that reaches this count, at the median depth, in this share of samples.
MIN_COUNT = 10
MIN_EXPRESSED = 0.1
PRIOR_COUNT = 2
LOGIT_MARGIN = 1e-3
LARGEST_LOG = 30


def check_transform(view: View, transform: str | None) -> None:
    """Refuse a transform that does not suit the values, and raw counts without one."""
    if transform not in (None, *TRANSFORMS):
        known = suggestion(str(transform), TRANSFORMS)
        raise InputError(f"{view.place}: there is no transform {transform!r}. {known}")
    if view.kind != "continuous":
        if transform not in (None, "none"):
            raise InputError(
                f"{view.place}: a {view.kind} view takes no transform. "
                f"Remove `transform: {transform}`."
            )
        return
    values = view.values
    if transform is None and _looks_like_counts(values):
        raise _untransformed(view)
    if transform in LOG_TRANSFORMS:
        mend = f"The values are probably transformed already: replace `{transform}` with `none`."
        _refuse(view, values < 0, f"is negative, which `{transform}` cannot take. {mend}")
    if transform == "logit":
        _refuse(view, values > 1, "is above 1, and `logit` takes proportions between 0 and 1.")
    if transform in ("log_cpm", "clr"):
        empty = np.fmax.reduce(values, axis=1) == 0
        if empty.any():
            raise InputError(
                f"{view.place}: sample {str(view.samples[empty.argmax()])!r} has only zeros, so "
                f"`{transform}` has no total to divide by. Remove it from this view."
            )


def _untransformed(view: View) -> InputError:
    """Only whole numbers are taken for counts: volumes and intensities have no depth."""
    largest = f"{np.nanmax(view.values):,.0f}"
    first = "log1p" if (view.values[:50] % 1 > 0).mean() > 0.1 else "log_cpm"
    cause = {
        "log_cpm": f"look like raw counts (up to {largest}), in which sequencing depth and a few "
        "large features would decide the result. Set `transform: log_cpm`; or `log1p` if depth is "
        "normalised already, or they are volumes or intensities",
        "log1p": f"span orders of magnitude (up to {largest}), as volumes, intensities and TPM do, "
        "so a few large features would decide the result. Set `transform: log1p`; or `log_cpm` if "
        "they are estimated counts of reads",
    }[first]
    python = f" In Python: Dataset(..., options={{{view.name!r}: {{'transform': {first!r}}}}})."
    return InputError(
        f"{view.place}: the values {cause}; or `none` to use them as they are."
        + ("" if view.source else python)
    )


def check_inherited(view: View, transform: str) -> None:
    """Refuse to take a model's `log_cpm` of values that are logs already."""
    values = view.values
    if transform == "log_cpm" and np.nanmax(values) < LARGEST_LOG and np.nanmax(values % 1) > 0:
        raise InputError(
            f"{view.place}: the model was trained on counts (`log_cpm`), but these values reach "
            f"only {np.nanmax(values):.3g}. If they are logs, give this view `transform: none`, "
            "and set `rescale`."
        )


def _refuse(view: View, wrong: np.ndarray, cause: str) -> None:
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise InputError(
            f"{view.place}: the value {view.values[row, column]:g} at sample "
            f"{str(view.samples[row])!r}, feature {str(view.features[column])!r} {cause}"
        )


def _looks_like_counts(values: np.ndarray) -> bool:
    """Many non-negative features: whole numbers that are skewed or Poisson, or a very long tail."""
    part = values[:: max(len(values) // 200, 1), :: max(values.shape[1] // 5000, 1)]
    part = part[:, np.isfinite(part).any(axis=0)].astype(float)
    seen = part[np.isfinite(part)]
    if part.shape[1] < 10 or seen.min() < 0 or seen.max() < LARGEST_LOG or seen.min() == seen.max():
        return False
    # Past a million, a float32 has hardly any fraction left to show.
    if np.mean((seen == np.round(seen)) & (seen < 1e6)) < 0.99:
        return bool(part.shape[1] >= 50 and seen.max() > 1e4 and seen.mean() > 3 * np.median(seen))
    skewness = np.mean((seen - seen.mean()) ** 3) / seen.std() ** 3
    dispersion = np.median(np.nanvar(part, axis=0) / np.maximum(np.nanmean(part, axis=0), 1e-9))
    return bool(skewness > 0.7 or dispersion < 2.5)


def log_transform(
    block: np.ndarray, transform: str, offset: float, totals: np.ndarray | None
) -> np.ndarray:
    """A float64 block under one of LOG_TRANSFORMS, which may overwrite it; others leave it as is.

    `totals` holds each sample's depth for `log_cpm`, and its mean log for `clr`.
    """
    if transform == "log1p":
        return np.log1p(block, out=block)
    if transform == "logit":
        np.clip(block, LOGIT_MARGIN, 1 - LOGIT_MARGIN, out=block)
        return np.log(block / (1 - block), out=block)
    if transform == "log_cpm":
        assert totals is not None
        return np.log2(block * (1e6 / np.maximum(totals, 1e-300)) + offset)
    if transform == "clr":
        return np.log(np.maximum(block, offset)) - totals
    return block


def rank_normal(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The normal quantile of rank / (n + 1) among each column of `reference`; ties share a rank.

    `reference` is sorted down its columns, NaN last.
    """
    quantiles = np.empty(values.shape)
    for column, (new, known) in enumerate(zip(values.T, reference.T, strict=True)):
        known = known[~np.isnan(known)]
        rank = (known.searchsorted(new, "left") + known.searchsorted(new, "right") + 1) / 2
        quantiles[:, column] = rank / (len(known) + 1)
    return np.where(np.isnan(values), np.nan, ndtri(quantiles))
