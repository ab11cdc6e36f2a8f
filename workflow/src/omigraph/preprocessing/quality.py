"""Quality control: what each view holds, which samples are kept, and why the others are not."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.core.errors import InputError, listing
from omigraph.core.parallel import blocks
from omigraph.data.view import MISSING_GENOTYPE, View
from omigraph.preprocessing.defaults import top_variance
from omigraph.preprocessing.filters import MAX_MISSING, MIN_CALL_RATE, MIN_MAF
from omigraph.preprocessing.prepare import screened
from omigraph.preprocessing.scaling import Source
from omigraph.reading.cohort import aligned_samples

BLOCK_CELLS = 1_000_000
# Counts and most measurements come close to 0. If nothing lies below this, 0 is probably a code.
GAP_ABOVE_ZERO = 5
CODES = (-9, -99, -999, -9999, -99999, 99, 999, 9999, 99999)


def quality(
    views: Iterable[View],
    alignment: Mapping[str, Any],
    options: Mapping[str, Mapping[str, Any]],
    new: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table of the samples, and one of the views. `new` samples are filtered by their model."""
    left_out = alignment["left_out"]
    ids = pd.Index(sorted({*aligned_samples(alignment).tolist(), *left_out}))
    reasons = {sample: [reason] for sample, reason in left_out.items()}
    rows, used = [], {}
    for view in views:
        settings, entry = options[view.name], alignment["views"][view.name]
        everything = np.ones(len(view.samples), bool), np.ones(len(view.features), bool)
        samples, features = everything if new else screened(view, settings)
        used[view.name] = ids.isin(view.samples[samples])
        limit = settings.get("max_missing", MAX_MISSING)
        cause = "has no link" if view.kind == "similarity" else f"is over {limit:.0%} missing"
        for sample in view.samples[~samples]:
            reasons.setdefault(sample, []).append(f"{cause} in view {view.name!r}")
        values, notes = _values(view)
        rows.append({
            "view": view.name,
            "kind": view.kind,
            "samples_in": entry["samples_in"],
            "samples": len(view.samples),
            "features": len(view.features),
            "samples_kept": samples.sum(),
            "features_kept": features.sum(),
            **({} if new else _features_used(view, samples, features, settings)),
            **values,
            "transform": settings.get("transform") or ("as in training" if new else "none"),
            "filters": "" if new else _filters(view, settings),
            "regressed": ", ".join(settings.get("regress_out", [])),
            "first_samples": listing(view.samples[:3]),
            "first_features": listing(view.features[:3]),
            "path": view.source,
            "note": " ".join([*entry["notes"], *notes]),
        })  # fmt: skip
    present = pd.DataFrame(used)
    table = pd.DataFrame(rows)
    for name, least in (("in_another_view", 2), ("in_every_view", len(used))):
        shared = present[present.sum(axis=1) >= least].sum()
        table.insert(table.columns.get_loc("missing"), name, shared.to_numpy())
    verdicts = {"kept": present.any(axis=1), "reason": ["; ".join(reasons.get(i, [])) for i in ids]}
    return pd.concat(
        [pd.Series(ids, name="sample"), present, pd.DataFrame(verdicts)], axis=1
    ), table


def _features_used(
    view: View, samples: np.ndarray, features: np.ndarray, settings: Mapping[str, Any]
) -> dict[str, int]:
    """How many the default classifier sees, and how many subtyping does. None is constant."""
    count = features.sum()
    if settings.get("transform") == "log_cpm":
        source = Source(view.values, np.flatnonzero(samples), np.flatnonzero(features))
        count = source.logged("log_cpm").expressed().sum()
    elif view.kind != "similarity" and settings.get("transform") != "clr":
        count = 0
        for columns in blocks(len(features), BLOCK_CELLS // len(samples)):
            block = _floats(view.values[samples, columns])
            count += (features[columns] & (np.fmax.reduce(block) > np.fmin.reduce(block))).sum()
    if not count:
        raise InputError(
            f"{view.place}: none of its features varies between the samples. Check that the right "
            "columns are read, or remove the view."
        )
    tops = {
        "features_used": top_variance(settings, view.kind, off=True),
        "features_clustered": top_variance(settings, view.kind),
    }
    whole = view.kind == "similarity"
    return {key: count if whole else min(count, top or count) for key, top in tops.items()}


def _filters(view: View, settings: Mapping[str, Any]) -> str:
    if view.kind == "similarity":
        return ""
    rules = [f"at most {100 * settings.get('max_missing', MAX_MISSING):g}% missing"]
    if view.kind == "genotype":
        rules.append(f"call rate at least {100 * settings.get('min_call_rate', MIN_CALL_RATE):g}%")
        rules.append(f"minor allele frequency at least {100 * settings.get('min_maf', MIN_MAF):g}%")
    return ", ".join(rules)


def _values(view: View) -> tuple[dict[str, float], list[str]]:
    """The shares of missing values and of zeros, the range, and a note if zeros look like gaps."""
    values = np.asarray(view.values.data)[:, None] if view.kind == "similarity" else view.values
    missing = zeros = 0
    low = high = least_positive = np.nan
    for rows in blocks(len(values), BLOCK_CELLS // values.shape[1]):
        block = _floats(values[rows]).ravel()
        missing, zeros = missing + np.isnan(block).sum(), zeros + (block == 0).sum()
        low, high = np.fmin.reduce(block, initial=low), np.fmax.reduce(block, initial=high)
        if not least_positive < GAP_ABOVE_ZERO:
            least_positive = np.fmin.reduce(block[block > 0], initial=least_positive)
    size, notes = max(values.size, 1), []
    if zeros and low == 0 and least_positive >= GAP_ABOVE_ZERO and view.kind == "continuous":
        notes.append(
            f"{zeros:,} of {size:,} values are 0, and the next smallest is {least_positive:,.6g}. "
            "If 0 stands for not measured, set `missing: [0]`."
        )
    for code in (end for end in (low, high) if end in CODES and view.kind == "continuous"):
        notes += _code_notes(values, code)
    return {
        "missing": missing / size,
        "zeros": zeros / size,
        "minimum": low,
        "maximum": high,
    }, notes


def _code_notes(values: np.ndarray, code: float) -> list[str]:
    """A note if an extreme such as -999 is over twice as far out as any other value."""
    count = 0
    for rows in blocks(len(values), BLOCK_CELLS // values.shape[1]):
        block = values[rows]
        if ((block != code) & (block / code > 0.5)).any():
            return []
        count += (block == code).sum()
    return [
        f"{code:.0f} lies far from all other values, and occurs in {count:,} of {values.size:,}. "
        f"If it stands for not measured, set `missing: [{code:.0f}]`."
    ]


def _floats(block: np.ndarray) -> np.ndarray:
    if block.dtype == np.int8:
        return np.where(block == MISSING_GENOTYPE, np.float32(np.nan), block)
    return block
