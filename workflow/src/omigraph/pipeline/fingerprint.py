"""A hash of the library code that a job depends on, so that an edit reruns just its users."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

# Only these statements are parsed: whole files would slow every start.
_IMPORT = re.compile(r"^[ \t]*(import [\w., ]+|from [\w.]+ import (?:\([^)]*\)|[\w, *]+))", re.M)


def fingerprint(library: Path, modules: Iterable[str]) -> str:
    """Hash `modules`, which lie in the folder `library`, and all there that they import."""
    pending = [path for module in modules for path in _files(library, module)]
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
    own = (line for line in found if "omigraph" in line or line.startswith("from ."))
    package = path.relative_to(library).parent.parts
    modules = {module for line in own for module in _named(ast.parse(line).body[0], package)}
    return [file for module in modules for file in _files(library, module)]


def _named(statement: ast.stmt, package: tuple[str, ...]) -> Iterator[str]:
    """What an import statement in `package` may load."""
    if isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom):
        above = package[: len(package) + 1 - statement.level] if statement.level else ()
        parent = ".".join([*above, *filter(None, [statement.module])])
        yield from (parent, *(f"{parent}.{alias.name}" for alias in statement.names))


@cache
def _files(library: Path, module: str) -> list[Path]:
    """The module's file, a package's __init__.py, or all that a folder of data holds."""
    base = library.joinpath(*module.split("."))
    if not module.startswith("omigraph"):
        return []
    for file in (base.with_suffix(".py"), base / "__init__.py"):
        if file.is_file():
            return [file]
    return [file for file in base.glob("*") if file.is_file()]
