"""Threads that cannot change a result.

BLAS splits its sums by thread count, so its rounding depends on the machine. Here BLAS keeps to
one thread, and work is cut into blocks of a fixed size that a pool of threads shares out.
"""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

PROGRESS_SECONDS = 15

# A pool's workers see the default, so that nested maps run in turn.
_threads: ContextVar[int] = ContextVar("threads", default=1)


@contextmanager
def threads(count: int | None) -> Iterator[None]:
    """Let `thread_map` use `count` threads; None or -1 means every core that we may use."""
    if count is None or count < 1:
        count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    token = _threads.set(count or 1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        _threads.reset(token)


def thread_count() -> int:
    """How many threads `thread_map` would use here."""
    return _threads.get()


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], what: str = ""
) -> list[Result]:
    """`function` of each item, in order. It gains where the function releases the GIL.

    With `what`, a plural such as "folds", a long map logs its progress.
    """
    items = list(items)
    if thread_count() == 1 or len(items) < 2:
        return list(progress(map(function, items), len(items), what))
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(progress(pool.map(function, items), len(items), what))


def thread_stream(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`thread_map` for items too many to hold: this thread makes them while the others work."""
    if thread_count() == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > 2 * thread_count():
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def progress(results: Iterable[Result], total: int, what: str) -> Iterator[Result]:
    """Pass the results on, and every PROGRESS_SECONDS log how many of `what` are done."""
    started = reported = time.monotonic()
    for done, result in enumerate(results, 1):
        now = time.monotonic()
        if what and done < total and now - reported > PROGRESS_SECONDS:
            reported, left = now, (now - started) * (total - done) / done
            logging.getLogger("omigraph").info("%d of %d %s, %.0f s to go", done, total, what, left)
        yield result


def blocks(total: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover range(total)."""
    size = max(size, 1)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left @ right on the allowed threads, with the same bits on any number of them."""
    product = np.empty((len(left), *right.shape[1:]), np.result_type(left, right))
    thread_map(lambda rows: np.matmul(left[rows], right, out=product[rows]), blocks(len(left), 512))
    return product
