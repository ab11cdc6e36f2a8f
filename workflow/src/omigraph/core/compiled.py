"""The one way in which loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# The releases of numba against which `_check_stored_code` is tested. Others use the plain cache.
TESTED_VERSIONS = ((0, 68),)


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile on first use, keep the code on disk, and release the GIL for `thread_map`."""

    def decorate(function: Function) -> Function:
        with suppress(RuntimeError):  # No folder is writable: compile in each process.
            cached = numba.njit(nogil=True, cache=True, **options)(function)
            # With NUMBA_DISABLE_JIT, numba hands the function back.
            if numba.version_info.short in TESTED_VERSIONS and cached is not function:
                _check_stored_code(cached)
            return cast(Function, cached)
        return cast(Function, numba.njit(nogil=True, **options)(function))

    return decorate


def _check_stored_code(dispatcher: Any) -> None:
    """Make stored code say which processor, types and source it was compiled for.

    numba numbers its files, so two jobs that compile at once on a shared disk can take the same
    number, and one would later run the other's code. Here a mismatch means compiling again. numba
    has no public hook for this.
    """
    files = dispatcher._cache._cache_file
    save, load, stamp = files.save, files.load, files._source_stamp

    def checked_save(key: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only time.
            save(key, (key, stamp, data))

    def checked_load(key: Any) -> Any:
        stored = load(key)
        return stored[2] if stored and stored[:2] == (key, stamp) else None

    files.save, files.load = checked_save, checked_load
