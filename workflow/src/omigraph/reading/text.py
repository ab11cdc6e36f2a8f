"""A file's lines, whether it is plain, compressed or a workbook."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xopen import xopen

from omigraph.core.errors import InputError, listing, suggestion
from omigraph.reading.foreign import refuse_foreign

MAX_FILE_BYTES = 20e9

Line = tuple[int, str]


def require_file(path: str) -> None:
    """Refuse a path that is no file, is empty or is past the size limit."""
    file = Path(path)
    if file.is_dir():
        refuse_foreign(path)
        raise InputError(
            f"{path} is a folder. Name a file in it, or one per sample as in {path}/{{sample}}.tsv."
        )
    if not file.exists():
        beside = sorted(p.name for p in file.parent.iterdir()) if file.parent.is_dir() else []
        hint = suggestion(file.name, beside, otherwise="Check the path.")
        start = "" if file.is_absolute() else f" Relative paths start at {Path.cwd()}."
        raise InputError(f"{path}: no such file. {hint}{start}")
    if not os.access(file, os.R_OK):
        raise InputError(f"{path}: you may not read this file. Change its permissions.")
    if not 0 < (size := file.stat().st_size) <= MAX_FILE_BYTES:
        raise InputError(
            f"{path} has {size / 1e9:,.0f} GB, and the limit is {MAX_FILE_BYTES / 1e9:.0f} GB. "
            "Keep fewer features or samples."
            if size
            else f"{path} is empty. Copy or export it again."
        )


@contextmanager
def reading(path: str, what: str) -> Iterator[None]:
    """Turns a library's failure to read the file as `what` into an error that says so."""
    require_file(path)
    try:
        yield
    except (InputError, ImportError, MemoryError):
        raise
    except UnicodeDecodeError:
        refuse_foreign(path, binary=True)
        raise InputError(
            f"{path} is not UTF-8 text. Save it again with that encoding (in Excel: CSV UTF-8, "
            "or .xlsx). If it is not a text file, set `format`."
        ) from None
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as {what} ({error}). It may be damaged, cut short or in "
            "another format: copy or export it again."
        ) from None


def lines(path: str, sheet: str | None = None) -> Iterator[Line]:
    """Each line that is not blank, with its number. A worksheet comes as tab-separated text."""
    workbook = path.lower().endswith((".xlsx", ".xlsm"))
    with reading(path, "a workbook" if workbook else "a table"):
        if workbook:
            from omigraph.reading.workbooks import worksheet_lines  # slow to import
        for number, line in enumerate(worksheet_lines(path, sheet) if workbook else _text(path), 1):
            if line.strip('\t\n ,;"\x1a\xa0'):
                yield number, line.rstrip("\r\n")


def _text(path: str) -> Iterator[str]:
    if not path.lower().endswith(".zip"):
        with xopen(path, encoding="utf-8-sig", threads=0) as file:
            yield from file
        return
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise InputError(f"{path} holds {listing(names)}. Unpack it, and name one file.")
        yield from io.TextIOWrapper(archive.open(names[0]), encoding="utf-8-sig")
