"""Fetches, checks and unpacks the archives of the TCGA benchmark."""

import hashlib
import http.client
import logging
import shutil
import tempfile
import time
import urllib.request
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from omigraph.core.errors import InputError, listing

TIMEOUT_SECONDS = 60
PAUSE_SECONDS = 2


def obtain(archive: Path, settings: Mapping[str, Any]) -> str:
    """The SHA-256 of the checked archive. One that is already there is used, and never replaced."""
    expected = settings["sha256"].get(archive.stem)
    if archive.exists():
        try:
            return _checked(archive, expected)
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{archive}: {error}. Replace it, or delete it to download it."
            ) from None
    address = f"{settings['base_url'].rstrip('/')}/{archive.name}"
    archive.parent.mkdir(parents=True, exist_ok=True)
    for attempt in range(settings["attempts"]):
        time.sleep(PAUSE_SECONDS * (2**attempt - 1))
        try:
            with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".") as scratch:
                part = Path(scratch, "part")
                response = urllib.request.urlopen(address, timeout=TIMEOUT_SECONDS)
                with response, part.open("wb") as file:
                    shutil.copyfileobj(response, file)
                digest = _checked(part, expected)
                part.rename(archive)
                return digest
        except (OSError, http.client.HTTPException, zipfile.BadZipFile) as error:
            cause = str(error)
            logging.getLogger("omigraph").info("attempt %d failed: %s", attempt + 1, cause)
    raise InputError(
        f"{address} could not be downloaded ({cause}). Set `downloads.base_url` to a copy, or "
        f"fetch the archive yourself and save it as {archive}."
    )


def unpack(archive: Path, target: Path) -> None:
    """Write the member that has the target's name, in whichever of the archive's folders."""
    with zipfile.ZipFile(archive) as members:
        names = [name for name in members.namelist() if not name.endswith("/")]
        found = [name for name in names if PurePosixPath(name).name == target.name]
        if len(found) != 1:
            raise InputError(
                f"{archive} should hold one file called {target.name!r}, but holds "
                f"{listing(names)}. Check the archive, and the path in the config."
            )
        with members.open(found[0]) as source, target.open("wb") as file:
            shutil.copyfileobj(source, file)


def _checked(path: Path, expected: str | None) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if expected and digest != expected.lower():
        raise zipfile.BadZipFile(f"its SHA-256 is {digest}, not the one in `downloads.sha256`")
    with zipfile.ZipFile(path) as members:
        if damaged := members.testzip():
            raise zipfile.BadZipFile(f"its member {damaged!r} is damaged")
    return digest
