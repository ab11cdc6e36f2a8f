"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile on first use, keep the code on disk, and release the GIL for `thread_map`."""
    return cast(Callable[[Function], Function], numba.njit(cache=True, nogil=True, **options))
