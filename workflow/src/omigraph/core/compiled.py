"""The one way in which loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])


class _CheckedFiles(IndexDataCacheFile):
    """Stored code that says which processor, types and source it was compiled for.

    numba numbers its files, so two jobs that compile at once on a shared disk can take the same
    number, and one would later run the other's code. Here a mismatch means compiling again.
    """

    def save(self, key: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only time.
            super().save(key, (key, self._source_stamp, data))

    def load(self, key: Any) -> Any:
        stored = super().load(key)
        return stored[2] if stored and stored[:2] == (key, self._source_stamp) else None


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile on first use, keep the code on disk, and release the GIL for `thread_map`."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # No folder is writable: compile in each process.
            dispatcher.enable_caching()
            dispatcher._cache._cache_file.__class__ = _CheckedFiles
        return cast(Function, dispatcher)

    return decorate
