"""Sample ids: TCGA barcodes, and ids that two files spell differently."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from omigraph.core.errors import InputError, listing

_BARCODE = re.compile(r"TCGA[-._](\w\w)[-._]([^\W_]{4})(?:[-._](\d\d)(.*))?", re.IGNORECASE)
PRIMARY_TUMOURS = (1, 3, 9)


@dataclass(frozen=True)
class Naming:
    """How a dataset's ids are matched. Under `tcga`, a barcode stands for its patient."""

    tcga: bool = False
    sample_types: tuple[int, ...] = ()

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Naming":
        types = settings.get("sample_types", PRIMARY_TUMOURS)
        return cls(settings.get("ids") == "tcga", tuple(map(int, types)))

    def key(self, name: str) -> str:
        """The id under which a sample is matched and reported."""
        match = self.tcga and _BARCODE.fullmatch(name)
        return f"TCGA-{match[1]}-{match[2]}".upper() if match else name

    def rank(self, name: str) -> tuple[int, str] | None:
        """Orders one patient's barcodes by sample type, then vial. None for an unwanted type."""
        match = self.tcga and _BARCODE.fullmatch(name)
        if not match or not match[3]:
            return len(self.sample_types), ""
        if int(match[3]) not in self.sample_types:
            return None
        return self.sample_types.index(int(match[3])), match[4].upper().replace(".", "-")


def sample_type(name: str) -> int | None:
    """The number in a TCGA barcode that tells tumours (1-9) from normal tissue (10-19)."""
    match = _BARCODE.fullmatch(name)
    return int(match[3]) if match and match[3] else None


def loose(name: str) -> str:
    """The id less what programs change: case, punctuation, leading zeros, and R's leading X."""
    if match := _BARCODE.fullmatch(name):
        return f"tcga {match[1]} {match[2]}".lower()
    name = unicodedata.normalize("NFKC", name)
    return re.sub(r"[\W_]+", " ", re.sub(r"^X?0*(?=\d)|(?<=\d)\.0$", "", name)).casefold()


def require_same_spelling(
    first: tuple[str, Iterable[str]], second: tuple[str, Iterable[str]]
) -> None:
    """Refuse two files, each a place and its ids, if they seem to spell one sample two ways."""
    (place, ids), (other_place, other_ids) = first, second
    ours, theirs = set(ids), set(other_ids)
    if not ours - theirs or not theirs - ours:
        return
    matched = {loose(name) for name in ours & theirs}
    unmatched = {loose(name): name for name in sorted(theirs - ours)}
    for name in sorted(ours - theirs):
        other = unmatched.get(loose(name))
        types = {sample_type(name), sample_type(other or "")} - {None}
        if other and loose(name) not in matched and len(types) < 2:
            barcodes = "Set `ids: tcga`, which matches barcodes by patient."
            raise InputError(
                f"{place} has the sample {name!r}, and {other_place} has {other!r}, which looks "
                "like the same one. "
                + (barcodes if _BARCODE.fullmatch(name) else "Spell the ids alike in both files.")
            )


def no_overlap(
    place: str, ids: Iterable[str], other_place: str, others: Iterable[str]
) -> InputError:
    """The error for a file whose samples are found nowhere else."""
    ids, others = sorted(ids), sorted(others)
    barcodes = any(map(_BARCODE.fullmatch, ids[:20]))
    return InputError(
        f"{place} shares no sample with {other_place}: it has {listing(ids, 3)}, against "
        f"{listing(others, 3)}. Use the same ids in each file"
        + (", or set `ids: tcga` to match barcodes by patient." if barcodes else ".")
    )
