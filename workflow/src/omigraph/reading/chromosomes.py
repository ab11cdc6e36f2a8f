"""One spelling for each chromosome."""

import re
from collections.abc import Sequence

import numpy as np

# PLINK's numbers for the human genome. XY and PAR are the parts that X shares with Y.
_NUMBERED = {"23": "X", "24": "Y", "25": "X", "26": "MT"}
_NAMED = {"X": "X", "Y": "Y", "XY": "X", "PAR1": "X", "PAR2": "X", "M": "MT", "MT": "MT"}


def chromosome(name: object) -> str:
    """Without `chr`, and with X, Y and MT in capitals."""
    text = re.sub(r"^chr", "", str(name), flags=re.IGNORECASE).removesuffix(".0")
    return _NAMED.get(text.upper(), text)


def chromosomes(names: Sequence[object] | np.ndarray) -> np.ndarray:
    """Also X, Y and MT for 23, 24 and 26, unless the names show a genome with more autosomes."""
    levels, codes = np.unique(np.asarray(names, str), return_inverse=True)
    plain = [chromosome(level) for level in levels]
    human = not any(name in ("X", "Z") or (name.isdigit() and int(name) > 26) for name in plain)
    return np.array([_NUMBERED.get(name, name) if human else name for name in plain], str)[codes]
