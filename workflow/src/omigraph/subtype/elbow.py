"""The elbow of a falling curve."""

from collections.abc import Callable

from omigraph.core.parallel import thread_map

NAME = "second difference"


def elbow(curve: Callable[[int], float], places: range) -> tuple[int, dict[int, float]]:
    """The first of `places` with the largest second difference, and that difference at each.

    `curve` is also asked for the value before the first place and after the last.
    """
    wider = range(places.start - 1, places.stop + 1)
    v = dict(zip(wider, thread_map(curve, wider), strict=True))
    bends = {i: float(v[i + 1] + v[i - 1] - 2 * v[i]) for i in places}
    return max(bends, key=bends.__getitem__), bends
