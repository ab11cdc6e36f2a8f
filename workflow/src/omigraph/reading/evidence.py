"""Which names along a plain table's axis of samples are samples.

A sample table vouches for a name, and so does another view. Any other name is judged by its words,
by whether it belongs to a numbered family such as S1, S2, and by its values beside the samples'.
Where words and values agree that it is no sample, it is left out. Where only one of them says so,
the file is refused with the line that settles it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from omigraph.core.errors import InputError, listing
from omigraph.reading.axes import Axes
from omigraph.reading.columns import DESCRIBES, TEXT
from omigraph.reading.likeness import Reference
from omigraph.reading.measures import require_one_measure
from omigraph.reading.patterns import SAMPLE, matching
from omigraph.reading.words import DESCRIPTIVE, POSITIONAL, quantities

EDGE = 30  # Where names follow no rule, so many are judged from either end.
LONG_ID = 10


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
    open_ = {at: name for at, name in names.items() if not listed[at] and name not in included}
    telling = _telling(open_, len(names))
    open_ = {at: name for at, name in open_.items() if at in telling or not shared[at]}
    families = _families(names)
    _require_numbers(view, side, families, names)

    def values() -> np.ndarray:
        return view.values() if side == "rows" else view.values().T

    if side == "columns" and open_:
        require_one_measure(view, open_, values)
    known = [at for at in names if at not in open_]
    trusted, numbered = _trusted(names, known, families, telling)
    groups: dict[object, list[int]] = defaultdict(list)
    usual = {families[at] for at in trusted if at in families}
    for at in open_:
        if at not in families or families[at] not in usual:
            groups[families.get(at, at)].append(at)
    if not names or not trusted or (not numbered and not known and 2 * len(telling) > len(names)):
        raise InputError(
            f"{view.source}: its {side} {listing(everything, 8)} name quantities, and not samples. "
            f"If this is one sample's file, write the view's `path` with {SAMPLE} and set "
            "`value_column`. If it has a row per sample and feature, set `long`. If they are "
            f"samples after all, list them under the view's `include`.{hint}"
        )
    if not groups or (len(trusted) < 2 and not telling):
        return aside, []
    reference = Reference(values(), trusted) if len(trusted) > 1 else None
    in_table = sum(map(bool, listed)) >= max(3, len(trusted) / 2)
    doubtful: list[int] = []
    unusual: list[int] = []
    ends = set() if numbered or reference is None else _odd_ends(list(names), reference, telling)
    for members in groups.values():
        at = members[0]
        if reference is None:
            doubtful += [member for member in members if member in telling]
        elif at in families:
            doubtful += members * reference.unlike(members, gross=at not in telling)
        elif (numbered or at in ends | telling) and reference.empty(at):
            aside[at] = "empty"
        elif at in telling and reference.unlike(members):
            aside[at] = DESCRIBES
        elif at in telling or at in ends:
            doubtful.append(at)
        elif numbered:
            # A name without a number needs the values' support, if the table lists the others.
            follows = bool(re.search(r"\d", names[at])) or reference.follows(at)
            supported = follows or (follows is None and not in_table)
            (unusual if supported and not reference.unlike(members) else doubtful).append(at)
    if doubtful:
        example = names[min(trusted, key=doubtful.__contains__)]
        raise _doubt(view, side, [names[at] for at in sorted(doubtful)], example, hint)
    odd = listing([names[at] for at in unusual if not re.search(r"\d", names[at])])
    return aside, [f"Named unlike the other samples, but with values like theirs: {odd}."] * bool(
        odd
    )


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


def _odd_ends(positions: list[int], reference: Reference, telling: set[int]) -> set[int]:
    """The runs of names with unusual values at either end, which is where annotations stand."""
    found = set()
    for run in (positions[:EDGE], positions[: -EDGE - 1 : -1]):
        for at in run:
            if not (at in telling or reference.empty(at) or reference.unlike([at])):
                break
            found.add(at)
    return found


def _require_numbers(
    view: Axes, side: str, families: Mapping[int, str], names: Mapping[int, str]
) -> None:
    """A column of text that is named like the samples is a sample with faulty cells."""
    shapes = {re.sub(r"\d+", "0", names[at]) for at in families} if view.set_aside else set()
    for name, reason in view.set_aside.items() if side == "columns" else ():
        if reason == TEXT and re.sub(r"\d+", "0", name) in shapes:
            raise text_for_numbers(view, name)


def text_for_numbers(view: Axes, name: str) -> InputError:
    """The error for a sample or feature that was set aside as a column of text."""
    return InputError(
        f"{view.source}: column {name!r} holds text, where numbers should be. Correct it, or list "
        "the text under `missing` if it means that. To leave the column out, set "
        f"{view.line('ignore_columns', [name])}. Categories need a view of their own, with "
        "`kind: categorical`."
    )


def _doubt(view: Axes, side: str, names: list[str], example: str, hint: str) -> InputError:
    return InputError(
        f"{view.source}: the {side} {listing(names, 12)} may not be samples, for their names or "
        f"values are unlike those of {example!r} and its like. If they are not, set "
        f"{view.line(f'ignore_{side}', names)} in the view. If they are, set "
        f"{view.line('include', names)}.{hint}"
    )
