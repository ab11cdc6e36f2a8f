"""Numbers and lists as a reader expects them. A missing value is a dash."""

import math
import re
from collections.abc import Iterable

import numpy as np

MISSING = "\N{EN DASH}"
_COLLECTION = "^(HALLMARK|KEGG|REACTOME|BIOCARTA|GOBP|GOCC|GOMF|WP|PID)_"
_WORD = "[A-Z]{5,}|ACID|AND|BETA|BILE|BY|CELL|HEME|IN|LATE|OF|THE|TO|UP|VIA"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def p_value(p: float | None, bound: bool = False) -> str:
    """Two digits, or as many as it takes not to round to 0.05. A bound gets its sign."""
    if p is None:
        return MISSING
    if p < 1e-300:
        return f"< {p_value(1e-300)}"
    if p < 9.9e-7:
        digit, exponent = f"{p:.0e}".split("e")
        text = f"{digit} \N{MULTIPLICATION SIGN} 10{str(int(exponent)).translate(_RAISED)}"
    else:
        digits = next((n for n in range(2, 6) if _significant(p, n) != "0.05"), 2)
        text = _significant(p, digits)
    return f"≤ {text}" if bound and p < 1 else text


def p_phrase(p: float, bound: bool = False) -> str:
    """Such as `p = 0.03` or `p ≤ 0.001`, kept on one line."""
    text = p_value(p, bound)
    return f"p {text if text[0] in '<≤' else f'= {text}'}".replace(" ", "\N{NO-BREAK SPACE}")


def percent(share: float | None) -> str:
    """Whole per cent, but 100% and 0% only if they are exact."""
    if share is None:
        return MISSING
    if 0.995 <= share < 1:
        return f"{math.floor(share * 1000) / 10}%"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def share(count: float, total: float) -> str:
    """Such as `56 of 65 (86%)`."""
    return f"{count:,.0f} of {total:,.0f} ({percent(count / total if total else None)})"


def number(value: float | None) -> str:
    """A count in full, and any other number to three digits."""
    if value is None:
        return MISSING
    return f"{value:,.0f}" if abs(value) >= 100 else _significant(value, 3)


def decimal(value: float | None, places: int = 2) -> str:
    """A fixed number of places."""
    return MISSING if value is None else f"{value:z,.{places}f}"


def points(difference: float | None) -> str:
    """A difference of two shares, in percentage points with a sign."""
    return MISSING if difference is None else f"{100 * difference:+z.1f}"


def counted(count: float, noun: str, plural: str = "") -> str:
    """Such as `1 class` or `1,200 samples`."""
    return f"{count:,.0f} {noun if count == 1 else plural or f'{noun}s'}"


def joined(items: Iterable[object], most: int = 15) -> str:
    """Such as `a, b and c`. Past `most`, the rest are counted."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(noun: str, items: Iterable[object], plural: str = "") -> str:
    """Such as `cluster 2` or `clusters 2 and 5`."""
    listed = list(items)
    return f"{noun if len(listed) == 1 else plural or f'{noun}s'} {joined(listed)}"


def gene_set(name: str) -> str:
    """`HALLMARK_MYC_TARGETS_V1` as `MYC targets V1`. A name in any other style stays."""
    if not re.fullmatch(r"[A-Z\d]+(_[A-Z\d]+)+( \(.*\))?", name):
        return name
    own, bracket, view = re.sub(_COLLECTION, "", name).partition(" (")
    words = (word.lower() if re.fullmatch(_WORD, word) else word for word in own.split("_"))
    return " ".join(words) + bracket + view


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def _significant(value: float, digits: int) -> str:
    return np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")
