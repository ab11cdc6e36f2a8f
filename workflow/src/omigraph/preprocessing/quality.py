"""Quality control: what each view holds, which samples are kept, and why the others are not."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from omigraph.data.view import MISSING_GENOTYPE, View
from omigraph.preprocessing.filters import MAX_MISSING
from omigraph.preprocessing.prepare import screened
from omigraph.reading.cohort import aligned_samples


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
        rows.append({
            "view": view.name,
            "kind": view.kind,
            "samples_in": entry["samples_in"],
            "samples": len(view.samples),
            "features": len(view.features),
            "samples_kept": samples.sum(),
            "features_kept": features.sum(),
            **_values(view),
            "transform": settings.get("transform") or ("as in training" if new else "none"),
            "path": view.source,
            "note": " ".join(entry["notes"]),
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


def overview(dataset: str, views: pd.DataFrame, samples: pd.DataFrame) -> str:
    """The two tables in brief, for the terminal."""
    shown = views.assign(missing=views["missing"].map("{:.1%}".format))
    shown = shown.drop(columns=["path", "note"]).to_string(
        index=False, float_format="{:.4g}".format
    )
    notes = [f"{row.view}: {row.note}" for row in views.itertuples() if row.note]
    counts = samples.loc[~samples["kept"], "reason"].str.split(", TCGA").str[0].value_counts()
    lost = [f"{count:,} left out: {reason}" for reason, count in counts.items()]
    return "\n".join([f"{dataset}: {samples['kept'].sum():,} samples", shown, *notes, *lost, ""])


def _values(view: View) -> dict[str, float]:
    values = np.asarray(view.values.data if view.kind == "similarity" else view.values)
    known = values != MISSING_GENOTYPE if view.kind == "genotype" else ~np.isnan(values)
    first = values.flat[known.argmax()] if values.size else np.nan
    return {
        "missing": 1 - known.mean(),
        "minimum": values.min(where=known, initial=first),
        "maximum": values.max(where=known, initial=first),
    }
