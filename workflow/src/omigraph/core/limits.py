"""A quick refusal, where a method would otherwise run out of memory after a long wait."""

import os

from omigraph.core.errors import InputError

GIB = 2**30


def require_memory(what: str, n_bytes: float) -> None:
    """Refuse work that needs more memory than this machine has."""
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if n_bytes > total:
        raise InputError(
            f"{what} needs about {n_bytes / GIB:,.0f} GiB of memory, and this machine has "
            f"{total / GIB:,.0f} GiB. Use the default methods, which are built for large cohorts, "
            "or fewer samples, or a larger machine."
        )
