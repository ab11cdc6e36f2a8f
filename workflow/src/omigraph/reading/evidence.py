"""Which names along a plain table's axis of samples are samples.

A sample table vouches for a name, and so does another view. Any other name is judged by its words,
by whether it belongs to a numbered family such as S1, S2, and by its values beside the samples'.
Where words and values agree that it is no sample, it is left out. Where only one of them says so,
the file is refused with the line that settles it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from omigraph.core.errors import InputError, listing
from omigraph.reading.axes import Axes
from omigraph.reading.columns import DESCRIBES, TEXT
from omigraph.reading.likeness import Reference
from omigraph.reading.measures import paired_samples
from omigraph.reading.patterns import SAMPLE, matching
from omigraph.reading.words import DESCRIPTIVE, POSITIONAL, quantities

EDGE = 30  # Where names follow no rule, so many are judged from either end.
LONG_ID = 10
_SUMMARIES = {"mean", "median", "average", "avg", "sd", "std", "stdev", "cv"}
_DOUBT, _UNUSUAL = "in doubt", "a sample with an unusual name"


def non_samples(
    view: Axes, side: str, listed: Sequence[bool], shared: Sequence[bool], hint: str = ""
) -> tuple[dict[int, str], list[str]]:
    """The reason for each position that is no sample, and notes for QC.

    `listed` and `shared` say for each name whether a sample table has it, and another view. `hint`
    ends a refusal.
    """
    everything, include = view.names(side), view.settings.get("include", [])
    aside = {
        at: DESCRIBES
        for at, name in enumerate(everything)
        if not listed[at] and name not in include
        if DESCRIPTIVE.fullmatch(name) or POSITIONAL.fullmatch(name)
    }
    names = {at: name for at, name in enumerate(everything) if at not in aside}
    included = matching(include, everything)
    unlisted = {at: name for at, name in names.items() if not listed[at] and name not in included}
    telling, families = _telling(unlisted, len(names)), _families(names)
    unknown = {at: name for at, name in unlisted.items() if at in telling or not shared[at]}

    def values() -> np.ndarray:
        return view.values() if side == "rows" else view.values().T

    if side == "columns":
        _require_numbers(view, [names[at] for at in families])
        telling -= paired_samples(view, names, unknown, values)
    trusted, numbered = _trusted(
        names, [at for at in names if at not in unknown], families, telling
    )
    if not trusted or (not numbered and unknown == names and 2 * len(telling) > len(names)):
        raise InputError(
            f"{view.source}: its {side} {listing(everything, 8)} name quantities, and not samples. "
            f"If this is one sample's file, write the view's `path` with {SAMPLE} and set "
            "`value_column`. If it has a row per sample and feature, set `long`. If they are "
            f"samples after all, list them under the view's `include`.{hint}"
        )
    groups = _outside(unknown, families, trusted)
    if len(trusted) < 2:
        verdicts = {at: _DOUBT for group in groups for at in group if at in telling}
    elif groups:
        in_table = sum(listed) >= max(3, len(trusted) / 2)
        judge = _Judge(names, telling, Reference(values(), trusted), numbered, in_table)
        verdicts = {at: found for group in groups if (found := judge(group)) for at in group}
    else:
        return aside, []
    if doubtful := [names[at] for at in sorted(verdicts) if verdicts[at] == _DOUBT]:
        raise _doubt(view, side, doubtful, names[min(trusted, key=verdicts.__contains__)], hint)
    odd = listing(names[at] for at, verdict in verdicts.items() if verdict == _UNUSUAL)
    notes = [f"Named unlike the other samples, but with values like theirs: {odd}."] if odd else []
    return aside | {at: verdict for at, verdict in verdicts.items() if verdict != _UNUSUAL}, notes


@dataclass
class _Judge:
    """`numbered` says whether most samples are, and `in_table` whether a table lists them."""

    names: Mapping[int, str]
    telling: set[int]
    reference: Reference
    numbered: bool
    in_table: bool

    def __call__(self, group: list[int]) -> str:
        """The reason to leave out one name or a family, or a doubt; nothing for a plain sample."""
        at, reference = group[0], self.reference
        if len(group) > 1:
            summary = at in self.telling and _SUMMARIES & quantities(self.names[at])
            return _DOUBT if summary or reference.unlike(group, at not in self.telling) else ""
        if not (self.numbered or at in self.telling or at in self._odd_ends):
            return ""
        if reference.empty(at):
            return "empty"
        if at in self.telling:
            return DESCRIBES if reference.unlike(group) else _DOUBT
        if reference.unlike(group, deep=not self.in_table):
            return _DOUBT
        if re.search(r"\d", self.names[at]):
            return ""
        # A name without a number needs the values' support, if the table lists the others.
        follows = reference.follows(at)
        return _UNUSUAL if follows or (follows is None and not self.in_table) else _DOUBT

    @cached_property
    def _odd_ends(self) -> set[int]:
        """The runs of odd values at either end, which is where annotations stand."""

        def is_odd(at: int) -> bool:
            return at in self.telling or self.reference.empty(at) or self.reference.unlike([at])

        positions = list(self.names)
        return {at for run in (positions, positions[::-1]) for at in takewhile(is_odd, run[:EDGE])}


def _outside(
    unknown: Iterable[int], families: Mapping[int, str], trusted: list[int]
) -> list[list[int]]:
    """The names outside the trusted samples' families: each by itself, or with its own family."""
    groups: dict[object, list[int]] = defaultdict(list)
    usual = {families[at] for at in trusted if at in families}
    for at in unknown:
        if families.get(at) not in usual:
            groups[families.get(at, at)].append(at)
    return list(groups.values())


def _telling(names: Mapping[int, str], total: int) -> set[int]:
    """The names with a word for a quantity, other than one that most have, as in `liver_tpm`."""
    found = {at: quantities(name) for at, name in names.items()}
    counts = Counter(word for words in found.values() for word in words)
    common = {word for word, count in counts.items() if count >= max(0.75 * total, 2)}
    return {at for at, words in found.items() if words - common}


def _families(names: Mapping[int, str]) -> dict[int, str]:
    """For names with a digit, the letters that they start with, if others do too."""
    numbered = {at: name for at, name in names.items() if re.search(r"\d", name)}
    lengths = Counter(map(len, numbered.values()))
    stems = {
        at: ""  # random ids of one length
        if len(name) >= LONG_ID and 2 * lengths[len(name)] > len(names)
        else re.split(r"[\W\d_]", name.casefold(), maxsplit=1)[0]
        for at, name in numbered.items()
    }
    sizes = Counter(stems.values())
    return {at: stem for at, stem in stems.items() if sizes[stem] > 1}


def _trusted(
    names: Mapping[int, str], known: list[int], families: Mapping[int, str], telling: set[int]
) -> tuple[list[int], bool]:
    """The samples that the others are compared with, and whether most of them are numbered."""
    if len(known) >= 3:
        return known, 2 * sum(at in families for at in known) > len(known)
    plausible = [at for at in names if at not in telling]
    numbered = [at for at in plausible if at in families]
    if not numbered and len(families) > len(plausible):  # such as `Area 1`, `Area 2`
        numbered = list(families)
    if not numbered or 3 * len(numbered) < len(plausible):
        return plausible, False
    largest = Counter(families[at] for at in numbered).most_common(1)[0][0]
    return [at for at in numbered if families[at] == largest], True


def _require_numbers(view: Axes, numbered: list[str]) -> None:
    """A column of text that is named like the samples is a sample with faulty cells."""
    shapes = {re.sub(r"\d+", "0", name) for name in numbered} if view.set_aside else set()
    for name, reason in view.set_aside.items():
        if reason == TEXT and re.sub(r"\d+", "0", name) in shapes:
            raise text_for_numbers(view, name)


def text_for_numbers(view: Axes, name: str) -> InputError:
    """The error for a sample or feature that was set aside as a column of text."""
    return InputError(
        f"{view.source}: column {name!r} holds text, where numbers should be. Correct it, or list "
        "the text under `missing` if it means that. To leave the column out, set "
        f"{view.line('ignore_columns', [name])}; if it holds the ids, name it as `id_column`. "
        "Categories need a view of their own, with `kind: categorical`."
    )


def _doubt(view: Axes, side: str, names: list[str], example: str, hint: str) -> InputError:
    return InputError(
        f"{view.source}: the {side} {listing(names, 12)} may not be samples, for their names or "
        f"values are unlike those of {example!r} and its like. If they are not, set "
        f"{view.line(f'ignore_{side}', names)} in the view. If they are, set "
        f"{view.line('include', names)}.{hint}"
    )
