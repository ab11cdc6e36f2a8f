"""Patterns for names of files, rows and columns: `*` is any text, and `{sample}` a sample's id."""

import glob
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

SAMPLE = "{sample}"
_WILD = re.compile(r"(\{sample\}|\*)")


def expression(pattern: str) -> re.Pattern[str]:
    """Its one group is what the first `{sample}` stands for, or else the first `*`."""
    parts = _WILD.split(pattern)
    first = parts.index(SAMPLE) if SAMPLE in parts else 1
    wild = {SAMPLE: r"(?:\1)", "*": ".*"}
    group = "(.+)" if SAMPLE in parts else "(.*)"
    pieces = (group if n == first else wild.get(p, re.escape(p)) for n, p in enumerate(parts))
    return re.compile("".join(pieces))


def matching(patterns: Iterable[object], names: Sequence[str]) -> set[str]:
    """The names that the patterns stand for. One that is itself a name stands for no other."""
    found: set[str] = set()
    known = set(names) if patterns else found
    for pattern in map(str, patterns):
        found |= (
            {pattern} if pattern in known else set(filter(expression(pattern).fullmatch, known))
        )
    return found


def is_pattern(path: str) -> bool:
    """Whether the path stands for several files."""
    return bool(_WILD.search(path)) and not Path(path).exists()


def matching_files(pattern: str) -> dict[str, str]:
    """Each file, with the text that the pattern's group stands for."""
    parts = _WILD.split(pattern)
    wild = "".join("*" if n % 2 else glob.escape(part) for n, part in enumerate(parts))
    found = map(expression(pattern).fullmatch, sorted(glob.glob(wild)))  # noqa: PTH207 (absolute)
    return {match[0]: match[match.re.groups] for match in found if match}


def config_line(key: str, value: object) -> str:
    """A line for the user to copy into the config. JSON is YAML, and keeps text as text."""
    return f"`{key}: {json.dumps(value, ensure_ascii=False)}`"
