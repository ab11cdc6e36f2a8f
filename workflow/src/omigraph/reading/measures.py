"""Column names that hold a sample's id amid other text, such as `LFQ intensity S1`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

import numpy as np

from omigraph.core.errors import InputError, listing
from omigraph.reading.axes import Axes
from omigraph.reading.ids import sample_type
from omigraph.reading.likeness import Reference
from omigraph.reading.patterns import SAMPLE, config_line
from omigraph.reading.words import quantities

_BOUNDARY = re.compile(r"[ _.:|(\[-]+")
# The quantity that a refusal proposes, the likeliest first.
_WANTED = (
    "maxlfq", "lfq", "intensity", "abundance", "quantity", "area", "beta", "signal", "count",
    "counts", "num", "reads", "tpm",
)  # fmt: skip
_ALSO_OF_SAMPLES = {"start", "end", "total", "min"}  # a visit, a fraction of the cell, minutes
MOST_TRIED = 3


def paired_samples(
    view: Axes,
    names: Mapping[int, str],
    unknown: Collection[int],
    values: Callable[[], np.ndarray],
) -> set[int]:
    """Refuse columns that give several quantities for each sample, and return those that do not.

    `P1_pre` and `P1_post` are built like `S1_count` and `S1_pval`, but are two samples: their words
    name no quantities, and their values are alike. No other file vouches for the `unknown` columns.
    """
    samples: set[int] = set()
    for found in _twins(names) if unknown else []:
        known = [p for p, columns in found.items() if not any(at in unknown for at in columns)]
        best = min(known or found, key=_preference)
        others = sorted(found.keys() - {best, *known}, key=_preference)
        inside = {at for columns in found.values() for at in columns}
        rest = [name for at, name in names.items() if at not in inside and not quantities(name)]
        if not others or (best != SAMPLE and len(rest) > 2 * len(found[best])):
            continue  # They are only a few summaries beside the samples.
        named = {frozenset(quantities(pattern) - _ALSO_OF_SAMPLES) for pattern in found}
        sure = len(named - {frozenset()}) >= (1 if best == SAMPLE else 2)
        if not sure and not (best == SAMPLE and known):
            reference = Reference(values(), found[best])
            if not any(reference.unlike(found[p], gross=len(named) < 2) for p in others[:10]):
                samples |= inside
                continue
        line = config_line("sample_columns", best)
        raise InputError(
            f"{view.source} has several columns for each sample, named "
            f"{listing([best, *others], 12)}. Choose the quantity to read, as with "
            f"{view.line('ignore_columns', others) if best == SAMPLE else line}. If each column "
            f"is a sample of its own, set {view.line('include', list(found))}."
        )
    return samples


def _twins(names: Mapping[int, str]) -> list[dict[str, list[int]]]:
    """The largest sets of patterns that the same ids fill, each pattern with its columns."""
    columns: dict[str, dict[str, int]] = defaultdict(dict)
    for at, name in names.items():
        columns[name][SAMPLE] = at
        for gap in _BOUNDARY.finditer(name):
            columns[name[: gap.start()]][SAMPLE + name[gap.start() :]] = at
            columns[name[gap.end() :]][name[: gap.end()] + SAMPLE] = at
    twins: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for sample, own in columns.items():
        if len(own) > 1 and sample and not quantities(sample):
            twins[tuple(sorted(own))].append(sample)
    repeated = [patterns for patterns, samples in twins.items() if len(samples) > 1]
    return [
        {pattern: [columns[sample][pattern] for sample in twins[patterns]] for pattern in patterns}
        for patterns in sorted(repeated, key=lambda p: -len(p) * len(twins[p]))[:MOST_TRIED]
    ]


def _preference(pattern: str) -> tuple[bool, int, int]:
    ranks = [_WANTED.index(word) for word in quantities(pattern) if word in _WANTED]
    return pattern != SAMPLE, min(ranks, default=len(_WANTED)), len(pattern)


def refuse_decorated(view: Axes, ids: Collection[str]) -> None:
    """For a view whose columns match none of the `ids`: show the pattern, if they hold them."""
    patterns: Counter[str] = Counter()
    for name in view.names("columns")[:200]:
        words = list(re.finditer(r"[^\W_]+", name))
        spans = [(a.start(), b.end()) for n, a in enumerate(words) for b in words[n:]]
        found = [(end - start, start) for start, end in spans if name[start:end] in ids]
        if found and not sample_type(name):  # `ids: tcga` is the mend for barcodes
            length, start = max(found)
            patterns[name[:start] + SAMPLE + name[start + length :]] += 1
    if len(patterns) > patterns.total() / 2:  # such as `[1] S1.raw` and `[2] S2.raw`
        patterns = Counter(re.sub(r"\d+", "*", pattern) for pattern in patterns.elements())
    if usable := sorted((p for p, count in patterns.items() if count > 1), key=_preference):
        pattern = view.settings.get("sample_columns", SAMPLE).replace(SAMPLE, usable[0])
        raise InputError(
            f"{view.source} shares no sample with the other files, which have "
            f"{listing(sorted(ids), 3)}. Its columns hold those ids amid other text "
            f"({listing(usable)}): set {config_line('sample_columns', pattern)} in the view."
        )
