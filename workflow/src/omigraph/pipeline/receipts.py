"""Receipts: the record of which job wrote which files, and at what cost.

A receipt is named by a hash of all that its job read, directly or through other jobs. The workflow
asks for the receipts of the present config, so a result is kept only if a fresh run would make it.
"""

import json
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

VOID = ".void"


def write_receipt(path: Path, record: Mapping[str, Any]) -> None:
    """`record` lists the job's `outputs`, and the `further` files that it copied to folders."""
    part = path.with_suffix(".part")
    part.write_text(json.dumps(record), encoding="utf-8")
    part.rename(path)


def read_receipts(paths: Iterable[Path]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Those that exist, with their records. Another job may void one meanwhile."""
    for path in paths:
        with suppress(FileNotFoundError):
            yield path, json.loads(path.read_text(encoding="utf-8"))


def void_receipts(folder: Path, outputs: Collection[str]) -> None:
    """Before `outputs` are written again, withdraw every receipt that vouches for one of them."""
    for path, record in read_receipts(folder.glob("*.json")):
        if not set(record["outputs"]).isdisjoint(outputs):
            with suppress(FileNotFoundError):
                path.rename(path.with_suffix(VOID))


def set_aside(root: Path, current: Collection[str], needed: Collection[str]) -> None:
    """Move what earlier jobs left under `root`, and no job of this config makes, to `superseded`.

    `current` are the present config's receipts, and `needed` the paths that its jobs read or write.
    Files that no receipt names are the user's, and stay. Outdated caches are deleted.
    """
    folder = root / "work" / "receipts"
    found = dict(read_receipts([*folder.glob("*.json"), *folder.glob(f"*{VOID}")]))
    standing = [
        path
        for path, record in found.items()
        if str(path) in current or (path.suffix != VOID and set(record["outputs"]) <= set(needed))
    ]
    kept = {*needed, *(name for path in standing for name in _files(found.pop(path)))}
    shelf = root / "superseded" / time.strftime("%Y-%m-%dT%H%M%S")
    for receipt, record in found.items():
        for file in filter(Path.is_file, map(Path, _files(record) - kept)):
            _shelve(file, root, shelf)
        receipt.unlink()


def _files(record: Mapping[str, Any]) -> set[str]:
    return {*record["outputs"], *record["further"]}


def _shelve(file: Path, root: Path, shelf: Path) -> None:
    place = file.relative_to(root)
    if "work" in place.parts[:2]:
        file.unlink()
    else:
        (shelf / place).parent.mkdir(parents=True, exist_ok=True)
        file.rename(shelf / place)
    with suppress(OSError):  # Only an empty folder goes.
        file.parent.rmdir()
