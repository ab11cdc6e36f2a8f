"""What `check` prints: what was understood of a cohort's files."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from omigraph.reading.annotations import endpoints, survival

WIDTH = 100
MOST_LEVELS = 12


def overview(
    name: str,
    views: pd.DataFrame,
    samples: pd.DataFrame,
    sheet: pd.DataFrame,
    settings: Mapping[str, Any],
) -> str:
    """From the two tables of `quality`, the sample sheet, and the dataset's keys."""
    kept = samples.loc[samples["kept"], "sample"]
    lines = [f"{name}: {len(kept):,} samples"]
    for _, view in views.iterrows():
        title, *details = _view(view, len(views) > 1)
        lines += [f"  {title}", *(_wrapped(detail, "    ") for detail in details)]
    lines += [_wrapped(line, "  ") for line in _columns(sheet.reindex(kept), settings)]
    counts = samples.loc[~samples["kept"], "reason"].str.split(", TCGA").str[0].value_counts()
    lines += [f"  {count:,} left out: {reason}" for reason, count in counts.items()]
    return "\n".join([*lines, ""])


def _view(view: pd.Series, several: bool) -> Iterator[str]:
    yield f"{view['view']}: {view['path']}, {view['kind']}, transform {view['transform']}"
    overlap = f"; {view['in_another_view']:,} in another view, {view['in_every_view']:,} in all"
    yield (
        f"{view['samples']:,} samples in {view['samples_in']} ({view['first_samples']}): "
        f"{view['samples_kept']:,} kept{overlap if several else ''}"
    )
    features = f"{view['features']:,} features ({view['first_features']})"
    if "features_used" in view and view["kind"] != "similarity":
        features += (
            f": {view['features_used']:,} used to classify, "
            f"{view['features_clustered']:,} to find subtypes"
        )
    yield features
    yield (
        f"values from {view['minimum']:.4g} to {view['maximum']:.4g}; "
        f"{view['missing']:.1%} missing, {view['zeros']:.1%} zeros"
    )
    yield from filter(None, [view["note"]])


def _columns(sheet: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    for key in ("label", "known_labels", "split", "group"):
        names = settings.get(key) or []
        for name in filter(sheet.__contains__, [names] if isinstance(names, str) else names):
            yield f"{key} {name}: {_levels(sheet[name])}"
    for name in endpoints(sheet):
        outcome = survival(sheet, name)
        assert outcome is not None
        events = outcome["event"]
        yield (
            f"{name}: {(events == 1).sum():,} events, {(events == 0).sum():,} censored, "
            f"{events.isna().sum():,} unknown; times from {outcome['time'].min():g} to "
            f"{outcome['time'].max():g}"
        )
    for key in ("clinical", "regress_out"):
        for name in filter(sheet.__contains__, settings.get(key) or []):
            yield f"{key} {name}: {_levels(sheet[name])}"


def _levels(cells: pd.Series) -> str:
    counts, missing = cells.value_counts().sort_index(), cells.isna().sum()
    if cells.dtype.kind == "f" and len(counts):
        found = f"numbers from {cells.min():g} to {cells.max():g}"
    elif len(counts) > MOST_LEVELS:
        found = f"{len(counts):,} levels, of {counts.min():,} to {counts.max():,} samples"
    else:
        found = ", ".join(f"{level} ({count:,})" for level, count in counts.items()) or "nothing"
    return found + (f"; {missing:,} missing" if missing else "")


def _wrapped(text: str, indent: str) -> str:
    """A line for the config stays whole, so that it can be copied."""
    text = re.sub(r"`.*?`", lambda code: code[0].replace(" ", "\0"), text)
    wrapper = textwrap.TextWrapper(WIDTH, break_long_words=False, break_on_hyphens=False)
    wrapper.initial_indent, wrapper.subsequent_indent = indent, indent + "  "
    return wrapper.fill(text).replace("\0", " ")
