"""A hash of the library code that a script depends on, so that an edit reruns just its users."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r"^\s*from (omigraph[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def fingerprint(library: Path, script: Path, modules: Iterable[str] = ()) -> str:
    """Hash `modules`, the library modules that `script` imports, and all that those import."""
    pending = [*_imports(library, script), *(p for m in modules for p in _files(library, m))]
    seen: set[Path] = set()
    while pending:
        if (path := pending.pop()) not in seen:
            seen.add(path)
            pending += _imports(library, path)
    return hashlib.sha256(b"".join(sorted(map(_digest, seen)))).hexdigest()[:16]


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _imports(library: Path, path: Path) -> list[Path]:
    found = _IMPORT.findall(path.read_text(encoding="utf-8")) if path.suffix == ".py" else []
    modules = [
        module
        for parent, names in found
        for module in [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    ]
    return [file for module in modules for file in _files(library, module)]


@cache
def _files(library: Path, module: str) -> list[Path]:
    """The module's file, a package's __init__.py, or all that a folder of data holds."""
    base = library.joinpath(*module.split("."))
    for file in (base.with_suffix(".py"), base / "__init__.py"):
        if file.is_file():
            return [file]
    return [file for file in base.glob("*") if file.is_file()]
